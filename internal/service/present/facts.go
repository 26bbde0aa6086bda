package present

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/crumbs-tracker/crumbs/internal/event"
	"github.com/crumbs-tracker/crumbs/internal/index"
	"github.com/crumbs-tracker/crumbs/pkg/crumb"
)

// Key names something that a write can change. Item tells apart the labels, edges and records of one issue.
type Key struct{ Field, Item string }

// Facts are all that an issue's own lines say of it at one moment. They leave out what is unset.
type Facts struct {
	keys   []Key
	values map[Key]string
}

func (f *Facts) set(field, item, value string) {
	if key := (Key{field, item}); value != "" {
		f.keys, f.values[key] = append(f.keys, key), value
	}
}

// Get returns a fact, or "".
func (f *Facts) Get(key Key) string { return f.values[key] }

// Differences returns the keys of the facts that are not the same in both.
func (f *Facts) Differences(other *Facts) (keys []Key) {
	for _, key := range other.keys {
		if f.values[key] != other.values[key] {
			keys = append(keys, key)
		}
	}
	for _, key := range f.keys {
		if other.values[key] == "" {
			keys = append(keys, key)
		}
	}
	return keys
}

// FactsOf returns the facts of an issue. Its comments, phase records and tries of the gate cost a
// decoding each, so they are left out unless records is set.
func FactsOf(p *index.Past, records bool) *Facts {
	if !p.Exists() {
		return &Facts{}
	}
	const usual = 14
	f := &Facts{keys: make([]Key, 0, usual), values: make(map[Key]string, usual)}
	field := func(name, value string) { f.set(name, "", value) }
	field("id", p.Name())
	field("status", string(p.Status))
	if resolution := p.Resolution(); resolution != crumb.Done {
		field("resolution", string(resolution))
	}
	if p.Status == crumb.Blocked {
		field("stuck", p.StatusLine().Body().Reason)
	}
	field("close_reason", p.CloseReason)
	field("title", p.Title)
	field("issue_type", string(p.Type))
	field("priority", p.Priority.Name())
	field("assignee", p.Assignee)
	if c := p.Claim(); c != nil {
		field("claim", c.Token())
	}
	if parent := p.ParentNode(); parent != nil {
		field("parent", parent.ID)
	}
	field("defer_until", dateText(p.DeferUntil))
	field("due_at", dateText(p.DueAt))
	if p.Estimate != nil {
		field("estimated_minutes", strconv.Itoa(*p.Estimate))
	}
	field("attempts", countText(p.Attempts))
	field("max_attempts", countText(p.MaxAttempts))
	field("round", strconv.Itoa(p.Round()))
	p.Text().Each(field)
	for _, label := range p.Labels {
		f.set(crumb.EditLabel, label, label)
	}
	for _, e := range p.Links {
		name := string(e.Type) + " " + e.To.ID
		if e.AnyChild {
			f.set(crumb.EditDependency, name, name+" (any-children)")
		} else {
			f.set(crumb.EditDependency, name, name)
		}
	}
	if records {
		for _, l := range p.Lines() {
			edit := recordEdit(l)
			f.set(edit.Field, l.ID, edit.New)
		}
	}
	return f
}

func dateText(t *time.Time) string {
	if t == nil {
		return ""
	}
	return t.UTC().Format(time.RFC3339Nano)
}

func countText(count int32) string {
	if count == 0 {
		return ""
	}
	return strconv.Itoa(int(count))
}

// recordEdit tells a comment, a phase record or a try of the gate. For any other line it is empty.
func recordEdit(l *event.Line) crumb.Edit {
	switch l.Kind {
	case event.Comment:
		return crumb.Edit{Field: crumb.EditComment, New: l.Body().Text}
	case event.Gate:
		run := l.GateRun()
		return crumb.Edit{Field: crumb.EditGate, New: fmt.Sprintf("exit %d: %s", run.ExitStatus, run.Command)}
	case event.Phase:
		outcome := cmp.Or(string(l.Verdict()), l.Body().Reason)
		return crumb.Edit{Field: crumb.EditPhase, New: strings.TrimSuffix(fmt.Sprintf("%s %s: %s", l.Phase(), l.PhaseStatus(), outcome), ": ")}
	default:
		return crumb.Edit{}
	}
}

// Edits returns what each of the wanted lines of an issue changed, when it was written.
func Edits(ix *index.Index, n *index.Node, wanted func(*event.Line) bool) map[*event.Line][]crumb.Edit {
	edits, lines := map[*event.Line][]crumb.Edit{}, n.Recorded()
	// A record speaks for itself, so the replay need go only as far as the last wanted line of another kind.
	end := 0
	for i, l := range lines {
		if !wanted(l) {
			continue
		} else if record := recordEdit(l); record.Field != "" {
			edits[l] = []crumb.Edit{record}
		} else {
			end = i + 1
		}
	}
	past := ix.Past(n)
	for _, l := range lines[:end] {
		if wanted(l) && edits[l] == nil {
			edits[l] = take(past, l)
		} else {
			past.Take(l)
		}
	}
	return edits
}

// take has past take the line, and returns what that changed.
func take(past *index.Past, l *event.Line) (edits []crumb.Edit) {
	existed, before := past.Exists(), FactsOf(past, l.Kind == event.Undo)
	past.Take(l)
	switch {
	case l.Kind == event.Erasure:
		return []crumb.Edit{{Field: crumb.EditIssue, New: "erased"}}
	case !existed && l.Kind == event.Import:
		return []crumb.Edit{{Field: crumb.EditIssue, New: "imported"}}
	case !existed && past.Exists():
		return []crumb.Edit{{Field: crumb.EditIssue, New: "created"}}
	}
	after := FactsOf(past, l.Kind == event.Undo)
	for _, key := range before.Differences(after) {
		edits = append(edits, crumb.Edit{Field: key.Field, Old: before.Get(key), New: after.Get(key)})
	}
	// A claim and a round that change along with the status go without saying.
	if slices.ContainsFunc(edits, func(e crumb.Edit) bool { return e.Field == "status" }) {
		edits = slices.DeleteFunc(edits, func(e crumb.Edit) bool { return e.Field == "claim" || e.Field == "round" })
	}
	return edits
}

// IsText reports whether an Edit's field holds text, or a list of texts, that someone wrote.
func IsText(field string) bool {
	return field == "title" || field == "close_reason" || NeedsText(field)
}
