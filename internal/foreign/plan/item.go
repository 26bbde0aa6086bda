package plan

import (
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/agnivade/levenshtein"
	"golang.org/x/text/unicode/norm"

	"github.com/crumbs-tracker/crumbs/internal/event"
	"github.com/crumbs-tracker/crumbs/internal/foreign/yamldoc"
	"github.com/crumbs-tracker/crumbs/pkg/crumb"
)

// item is an epic, a feature or a task.
type item struct {
	line, position int
	parent         *item
	children       []*item
	fields         event.Fields
	planID         string
	tdd, bdd       bool
	// dependsOn and blocks are the names as written, and blockers what they come to.
	dependsOn, blocks []*yamldoc.Value
	blockers          []*item

	ref     event.Ref
	earlier *earlier
	// namesake is a root with its title, from the same file.
	namesake *earlier
}

func (it *item) String() string { return fmt.Sprintf("%.60q (line %d)", it.fields.Title, it.line) }

// tier is the type of the items that a key lists, or "".
func tier(key string) crumb.Type {
	return map[string]crumb.Type{"phases": crumb.Epic, "epics": crumb.Epic, "features": crumb.Feature, "tasks": crumb.Task}[key]
}

// addChildren takes in a list of items, and reports whether the field is one.
func (p *Plan) addChildren(holder *item, f yamldoc.Field) bool {
	kind, parent := tier(f.Name()), holder
	if kind == "" {
		return false
	}
	if holder.fields.Type == "" {
		parent = nil
	}
	for _, v := range f.Value.List() {
		if len(p.items) > maxItems {
			break
		}
		if parent != nil && !parent.fields.Type.Holds(kind) {
			p.fault(f.Line, "the %s %.60q cannot hold %s", parent.fields.Type, parent.fields.Title, f.Name())
			break
		}
		it := &item{line: v.Line, position: len(p.items), parent: parent}
		it.fields = event.Fields{Type: kind, Status: crumb.Open, Priority: event.To(crumb.DefaultPriority)}
		p.items, holder.children = append(p.items, it), append(holder.children, it)
		p.fill(it, v)
	}
	return true
}

// fill reads an item. Plain text in place of its keys is its title.
func (p *Plan) fill(it *item, v *yamldoc.Value) {
	if v.Kind == yamldoc.Scalar {
		p.set(it, yamldoc.Field{Key: "title", Line: v.Line, Value: v})
	}
	var others, lists []yamldoc.Field
	for _, f := range v.Fields {
		if tier(f.Name()) != "" {
			lists = append(lists, f)
		} else if f.Value.Kind != yamldoc.Null && !p.set(it, f) {
			others = append(others, f)
		}
	}
	it.describe(asProse(others))
	if it.fields.Title == "" {
		p.fault(it.line, "this %s has no title", it.fields.Type)
	}
	for _, f := range lists {
		p.addChildren(it, f)
	}
}

// set takes in one key, and reports whether that leaves nothing to keep of it.
func (p *Plan) set(it *item, f yamldoc.Field) bool {
	v, text := f.Value, strings.TrimSpace(f.Value.Prose())
	p.checkCut(v)
	switch f.Name() {
	case "title":
		it.fields.Title = oneLine(text)
		if size := utf8.RuneCountInString(it.fields.Title); size > crumb.MaxTitle {
			p.fault(f.Line, "the title has %d characters, and the limit is %d", size, crumb.MaxTitle)
		}
	case "id":
		it.planID = oneLine(text)
	case "bead":
		it.fields.ExternalRef = event.IfAny(oneLine(text))
	case "priority":
		if err := it.fields.Priority.Value.UnmarshalJSON([]byte(text)); err != nil {
			p.fault(f.Line, "%.200s", err)
		}
	case "description":
		it.fields.Description = event.IfAny(text)
	case "user_story":
		it.fields.UserStory = event.IfAny(text)
	case "acceptance_criteria":
		it.fields.AcceptanceCriteria = extend(it.fields.AcceptanceCriteria, v)
	case "deliverable", "deliverables":
		it.fields.Deliverables = extend(it.fields.Deliverables, v)
	case "depends_on":
		it.dependsOn = v.List()
	case "blocks":
		it.blocks = v.List()
	case "tdd":
		word := strings.ToLower(text)
		it.tdd = slices.Contains([]string{"true", "yes", "on", "1"}, word)
		if !it.tdd && !slices.Contains([]string{"false", "no", "off", "0", ""}, word) {
			p.fault(f.Line, "tdd is %.60q, and must be true or false", text)
		}
	case "bdd_tests":
		it.bdd = text != "" && !strings.EqualFold(text, "false")
		return false
	default:
		p.checkSpelling(f)
		return false
	}
	return true
}

// checkSpelling warns of a slip that would turn a dependency or a list of tasks into prose.
func (p *Plan) checkSpelling(f yamldoc.Field) {
	for _, key := range []string{"phases", "epics", "features", "tasks", "depends_on", "blocks", "priority", "acceptance_criteria", "user_story", "deliverable"} {
		near := len(f.Key) < 2*len(key) && levenshtein.ComputeDistance(f.Name(), key) <= 1+len(key)/8
		if near || key == "depends_on" && slices.Contains([]string{"dependencies", "depends", "deps", "blocked_by"}, f.Name()) {
			p.warn(f.Line, "the key %q is only kept as text; did you mean %s?", f.Key, key)
		}
	}
}

// checkCut warns where YAML has taken the end of "Fix #12 first" for a comment.
func (p *Plan) checkCut(v *yamldoc.Value) {
	for _, text := range v.List() {
		if strings.IndexFunc(text.Comment, unicode.IsDigit) == len("#") {
			p.warn(text.Line, "%.60q is a comment to YAML, so the text is only %.60q; put it in quotes to keep all of it", text.Comment, text.Text)
		}
	}
}

// oneLine spells a title in one way, so that two which look the same are the same.
func oneLine(text string) string { return norm.NFC.String(strings.Join(strings.Fields(text), " ")) }

func extend(list event.Opt[[]string], v *yamldoc.Value) event.Opt[[]string] {
	list.Value = append(list.Value, v.Strings()...)
	list.Set = len(list.Value) > 0
	return list
}

// asProse writes keys out for people: "tracer_strategy" as "Tracer strategy:".
func asProse(fields []yamldoc.Field) string {
	outline := &yamldoc.Value{Kind: yamldoc.Map}
	for _, f := range fields {
		if first, size := utf8.DecodeRuneInString(f.Key); size > 0 {
			f.Key = strings.ToUpper(string(first)) + strings.ReplaceAll(f.Key[size:], "_", " ")
		}
		outline.Fields = append(outline.Fields, f)
	}
	return outline.Prose()
}

// describe adds a paragraph to the description.
func (it *item) describe(paragraph string) {
	it.fields.Description = event.IfAny(strings.TrimSpace(it.fields.Description.Value + "\n\n" + paragraph))
}
