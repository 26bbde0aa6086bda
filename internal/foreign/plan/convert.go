package plan

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"

	"github.com/crumbs-tracker/crumbs/internal/codec"
	"github.com/crumbs-tracker/crumbs/internal/event"
	"github.com/crumbs-tracker/crumbs/internal/foreign"
	"github.com/crumbs-tracker/crumbs/internal/foreign/yamldoc"
	"github.com/crumbs-tracker/crumbs/internal/index"
	"github.com/crumbs-tracker/crumbs/pkg/crumb"
)

// actor signs the lines that come from plans.
const actor = "import-plan"

// Root is an item at the top of a plan: most often an epic.
type Root struct{ ID, Title string }

// Convert returns the plan as events. An item that the project already has gives the
// same line again, unless it changed.
func (p *Plan) Convert(project foreign.Project) (*foreign.Source, error) {
	ix, now := project.Index, event.At(p.now().Truncate(time.Microsecond))
	src := &foreign.Source{Format: "plan", Path: p.path, Latest: true}
	p.Roots, p.Warnings = nil, slices.Clone(p.warnings)
	for _, e := range p.match(ix) {
		if e.Node.Unfinished() {
			warning := p.warning(0, "%s %.60q is not in the plan now, and was left as it is", e.Node.ID, e.Node.Title)
			warning.Hint = "if it is not wanted: cr delete " + e.Node.ID
			p.Warnings = append(p.Warnings, warning)
		}
	}
	p.name(ix, project.Prefix)
	p.stamp(now)
	p.linkArtifacts()
	for _, it := range p.items {
		if err := it.write(src, p.fileOf(it), now); err != nil {
			return nil, refusal(yamldoc.Place(p.path, it.line) + ": " + err.Error())
		}
		if it.parent == nil {
			root := Root{it.ref.ID, it.fields.Title}
			if it.earlier != nil {
				root.ID = it.earlier.Node.ID
			}
			p.Roots = append(p.Roots, root)
		}
		if it.earlier == nil {
			p.Warnings = append(p.Warnings, p.surprises(ix, it)...)
		} else if it.parent == nil && it.earlier.Title != it.fields.Title {
			warning := p.warning(it.line, "%.60q is a new title for %s, which was %.60q", it.fields.Title, it.earlier.Node.ID, it.earlier.Node.Title)
			warning.Hint = "if it is other work, import the earlier plan from this file again, and then this one from a file of its own"
			p.Warnings = append(p.Warnings, warning)
		}
	}
	return src, nil
}

// surprises are what a user should know of a new issue.
func (p *Plan) surprises(ix *index.Index, it *item) (warnings []crumb.Warning) {
	if bead := it.fields.ExternalRef.Value; ix.Taken(bead) {
		warnings = append(warnings, p.warning(it.line, "%s is a new issue, though its bead %s is here too", it.ref.ID, bead))
	}
	if it.namesake != nil {
		warnings = append(warnings, p.warning(it.line, "%s is new work: it has the title of %s, but little of what that holds", it.ref.ID, it.namesake.Node.ID))
	}
	if it.parent != nil && it.parent.earlier != nil && !it.parent.earlier.Node.Unfinished() {
		parent := it.parent.earlier.Node
		warnings = append(warnings, p.warning(it.line, "%s is new, but its parent %s %.60q has the status %s", it.ref.ID, parent.ID, parent.Title, parent.Status))
	}
	return warnings
}

// event returns the item's import line with the given fields, and the issues that it waits for.
func (it *item) event(fields event.Fields) (issue *event.IssueEvent, blockers []event.Ref) {
	issue = event.NewIssueEvent(event.Import, it.ref)
	issue.Fields = fields
	if it.parent != nil {
		issue.SetParent(it.parent.ref)
	}
	for _, other := range it.blockers {
		blockers = append(blockers, other.ref)
	}
	return issue, blockers
}

func (it *item) write(src *foreign.Source, file string, now event.Time) error {
	issue, blockers := it.event(it.fields)
	if carried := (extra{it.planID, file}); carried != (extra{}) {
		issue.Extra, _ = codec.Marshal(carried) // strings always encode
	}
	issue.Actor, issue.UpdatedAt = actor, now
	if it.earlier == nil {
		return src.Add(issue, blockers, now)
	}
	issue.UpdatedAt = it.earlier.Last
	if !it.earlier.Is(issue) {
		// An edit of the plan is later than all that it has seen, whatever the clocks say.
		issue.UpdatedAt = max(now, it.earlier.Node.LastOrder+event.Microsecond)
	}
	return src.Add(issue, blockers, it.earlier.First)
}

// name gives each item its uid and id. Neither is random, so that two clones
// which import one plan make the same issues. Plans often share titles, so a uid also
// depends on all the words of the new part that the item is in: its epic, or what was added to one.
func (p *Plan) name(ix *index.Index, prefix string) {
	given, lastChild, digests := map[string]bool{}, map[*item]int{}, map[*item]string{}
	for _, it := range p.items {
		if it.earlier != nil {
			it.ref = foreign.HeadOf(it.earlier.line).Issue // a rename in Crumbs is no edit of the plan
			continue
		}
		top := it
		for top.parent != nil && top.parent.earlier == nil {
			top = top.parent
		}
		if digests[top] == "" {
			digests[top] = top.digest()
		}
		seed, under := it.pathHash(), ""
		if top.parent != nil {
			under = top.parent.ref.UID
		}
		it.ref = event.Ref{UID: it.uid(seed, under, digests[top])}
		// An issue that has since been moved or retitled may hold this uid.
		for ix.ByUID(it.ref.UID) != nil || given[it.ref.UID] {
			it.ref.UID = it.uid(it.ref.UID)
		}
		for ; it.ref.ID == "" || given[it.ref.ID] || ix.Taken(it.ref.ID); seed = event.HashUID(seed) {
			if it.parent == nil {
				number, _ := strconv.ParseInt(seed, 16, 64) // 12 hex digits
				it.ref.ID = ix.RootID(prefix, number)
			} else {
				it.ref.ID = nextChildID(ix, it.parent, lastChild)
			}
		}
		given[it.ref.UID], given[it.ref.ID] = true, true
	}
}

// uid hashes the parts, and ends in a tag by which the item finds its issue once the title has been erased there.
func (it *item) uid(parts ...string) string { return event.HashUID(parts...)[:9] + it.titleTag() }

func (it *item) titleTag() string { return event.HashUID(it.fields.Title)[:3] }

// pathHash is a hash of the titles from the epic down to the item.
func (it *item) pathHash() string {
	var path []string
	for ; it != nil; it = it.parent {
		path = slices.Insert(path, 0, it.fields.Title)
	}
	return event.HashUID(slices.Insert(path, 0, "plan")...)
}

// digest is a hash of the words of an item and of all that it holds. Order, priorities and dependencies are no part of it.
func (it *item) digest() string {
	var parts []string
	for _, child := range it.children {
		parts = append(parts, child.digest())
	}
	slices.Sort(parts)
	return event.HashEventID(slices.Concat([]string{it.fields.Title}, it.texts(), parts)...)
}

func nextChildID(ix *index.Index, parent *item, last map[*item]int) string {
	node := index.Draft(parent.ref.ID)
	if parent.earlier != nil {
		node = parent.earlier.Node
	}
	if _, counting := last[parent]; !counting {
		next, _ := strconv.Atoi(strings.TrimPrefix(ix.NextChildID(node), node.ID+"."))
		last[parent] = next - 1
	}
	last[parent]++
	return node.ID + "." + strconv.Itoa(last[parent])
}

// linkArtifacts sets the paths of specs. One that was set before is kept, since
// the file may have been written by now, and no two items get the same.
func (p *Plan) linkArtifacts() {
	used := map[string]bool{}
	for _, it := range p.items {
		it.fields.TestSpec, it.fields.FeatureSpec = event.Opt[string]{}, event.Opt[string]{}
		if it.earlier != nil && it.tdd {
			it.fields.TestSpec = event.IfAny(crumb.ValueOf(it.earlier.Text().TestSpec))
		}
		if it.earlier != nil && it.bdd {
			it.fields.FeatureSpec = event.IfAny(crumb.ValueOf(it.earlier.Text().FeatureSpec))
		}
		used[it.fields.TestSpec.Value], used[it.fields.FeatureSpec.Value] = true, true
	}
	for _, it := range p.items {
		link := func(field *event.Opt[string], wanted bool, folder, extension string) {
			if !wanted || field.Set {
				return
			}
			name := cmp.Or(slug(it.fields.Title), it.ref.ID)
			if used[folder+name+extension] {
				name += "-" + it.ref.ID
			}
			*field, used[folder+name+extension] = event.To(folder+name+extension), true
		}
		link(&it.fields.TestSpec, it.tdd, "tests/specs/", ".md")
		link(&it.fields.FeatureSpec, it.bdd, "tests/features/", ".feature")
	}
}

// slug spells a title as Line Cook does in the names of spec files, short enough for any file system.
func slug(title string) string {
	const maxBytes = 180
	plain := strings.Map(func(r rune) rune {
		switch {
		case unicode.IsLetter(r) || unicode.IsNumber(r):
			return unicode.ToLower(r)
		case unicode.IsSpace(r) || r == '_' || r == '-':
			return ' '
		}
		return -1
	}, title)
	return strings.Join(strings.Fields(strings.ToValidUTF8(plain[:min(len(plain), maxBytes)], "")), "-")
}
