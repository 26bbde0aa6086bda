package plan

import (
	"slices"
	"time"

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
