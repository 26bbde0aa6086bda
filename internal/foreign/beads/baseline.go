package beads

import (
	"reflect"
	"slices"
	"strings"
	"time"

	"github.com/crumbs-tracker/crumbs/internal/event"
	"github.com/crumbs-tracker/crumbs/internal/foreign"
	"github.com/crumbs-tracker/crumbs/internal/index"
	"github.com/crumbs-tracker/crumbs/pkg/crumb"
)

// An import line applies the fields in which it differs from the one before. A
// record that went out in an export also differs in the edits that it took along,
// and applying those again would undo what came after them. So baselines go in
// first: import lines that change nothing where they are, and say what bd was given.

// snapshot is an issue as it stood after one of its lines.
type snapshot struct {
	order, time, closed event.Time
	fields              event.Fields
	labels              []string
}

// replay replays the lines of one issue.
func replay(lines ...*event.Line) (all []snapshot) {
	ix := index.New(0)
	for _, l := range lines {
		if !edits(l) {
			continue
		}
		ix.Add(foreign.HeadOf(l))
		ix.Settle(0)
		for n := range ix.All() {
			all = append(all, snapshot{l.Order, n.UpdatedAt, n.ClosedAt, fieldsOf(n), sorted(n.Labels)})
		}
	}
	return all
}

// fieldsOf returns the fields that an issue has a value for, but for its labels and its time of creation.
func fieldsOf(n *index.Node) event.Fields {
	t := n.Text()
	text := func(s *string) event.Opt[string] { return event.IfAny(crumb.ValueOf(s)) }
	list := func(items []string) event.Opt[[]string] {
		return event.Opt[[]string]{Value: append([]string(nil), items...), Set: len(items) > 0}
	}
	f := event.Fields{
		Title: n.Title, Type: n.Type, Status: n.Status, Priority: event.To(n.Priority), Parent: event.IfAny(n.Parent.ID), ParentUID: n.Parent.UID,
		Assignee: event.IfAny(n.Assignee), CloseReason: event.IfAny(n.CloseReason), DeferUntil: dateOf(n.DeferUntil), DueAt: dateOf(n.DueAt),
		EstimatedMinutes: event.Opt[int]{Value: crumb.ValueOf(n.Estimate), Set: n.Estimate != nil},
		Attempts:         event.To(int(n.Attempts)), MaxAttempts: event.IfAny(max(int(n.MaxAttempts), 0)),
		Description: text(t.Description), UserStory: text(t.UserStory), Design: text(t.Design), Notes: text(t.Notes),
		AcceptanceCriteria: list(t.AcceptanceCriteria), Deliverables: list(t.Deliverables),
		TestSpec: text(t.TestSpec), FeatureSpec: text(t.FeatureSpec), AcceptanceDoc: text(t.AcceptanceDoc),
		PlanningContext: text(t.PlanningContext), EpicBranch: text(t.EpicBranch), ExternalRef: text(t.ExternalRef), Verify: text(t.Verify),
	}
	if n.Status == crumb.Closed {
		f.ClosedAt = n.ClosedAt
	}
	return f
}

// dateOf drops the name of the zone, so that dates which are written alike are equal.
func dateOf(t *time.Time) event.Opt[time.Time] {
	if t == nil {
		return event.Opt[time.Time]{}
	}
	_, offset := t.Zone()
	return event.To(t.In(time.FixedZone("", offset)))
}

func (v snapshot) same(other snapshot) bool {
	return reflect.DeepEqual(v.fields, other.fields) && slices.Equal(v.labels, other.labels)
}

func (p peer) Baselines(n *index.Node, incoming *event.Line) (lines []foreign.Baseline, untouched bool) {
	own, exported := n.Recorded(), p.Exported(n, incoming)
	last := foreign.LastImport(own)
	editedSince := func(l *event.Line) bool { return edits(l) && (last == nil || l.Order > last.Order) }
	if exported == nil && !slices.ContainsFunc(own, editedSince) {
		return nil, false
	}
	history, record := replay(own...), replay(incoming)[0]
	if len(history) == 0 {
		return nil, false
	}
	for i := range history {
		// A parent that was renamed is still the same.
		if f := &history[i].fields; f.ParentUID != "" && f.ParentUID == record.fields.ParentUID {
			f.Parent = record.fields.Parent
		}
	}
	var given snapshot
	if last != nil {
		given = replay(last)[0]
	}
	standing := replay(slices.DeleteFunc(n.Lines(), func(l *event.Line) bool { return l.Kind == event.Undo })...)
	add := func(v snapshot) {
		issue := event.NewIssueEvent(event.Import, foreign.HeadOf(incoming).Issue)
		issue.Fields = v.fields
		issue.UpdatedAt, issue.CreatedAt, issue.Labels = v.time, n.CreatedAt, v.labels
		if last != nil {
			issue.Extra = last.Body().Extra
		}
		lines = append(lines, foreign.Baseline{IssueEvent: issue, After: v.order})
		if back := takeBack(given, v, at(standing, v.order)); !reflect.ValueOf(back).IsZero() {
			mutation := event.NewIssueEvent(event.Mutation, n.Ref())
			mutation.Fields, mutation.UpdatedAt = back, v.time
			lines = append(lines, foreign.Baseline{IssueEvent: mutation, After: v.order + 1})
		}
		given = v
	}
	base, now := history[0], history[len(history)-1]
	switch {
	case exported != nil:
		base = at(history, exported.Order)
		if foreign.HeadOf(incoming).Time <= base.time && record.same(base) {
			return nil, true
		}
		fallthrough
	case last == nil:
		add(base)
	default:
		base = given
	}
	// bd's import leaves the metadata of an issue that it has already, so a later export may have left no trace.
	for _, v := range history {
		if v.order >= base.order && v.order <= incoming.Order {
			if next := base.echoing(v, record, now); !next.same(base) {
				base = next
				add(base)
			}
		}
	}
	if notes := record.fields.Notes; notes != base.fields.Notes && appendedHere(base.fields.Notes.Value, notes.Value, own) {
		then := at(history, incoming.Order)
		base.fields.Notes, base.order, base.time = notes, max(base.order, then.order), then.time
		add(base)
	}
	return lines, false
}

// at returns the last snapshot that is no later than order, or else the first.
func at(history []snapshot, order event.Time) snapshot {
	later := slices.IndexFunc(history, func(v snapshot) bool { return v.order > order })
	if later < 0 {
		later = len(history)
	}
	return history[max(later-1, 0)]
}

// appendedHere reports whether notes are from with some of the lines' additions, as an export has them that another clone's had not reached.
func appendedHere(from, notes string, lines []*event.Line) bool {
	text := event.Text{Notes: &from}
	for _, l := range lines {
		next := event.Text{Notes: new(crumb.ValueOf(text.Notes))}
		if l.Kind == event.Mutation && strings.Contains(l.Raw, `"notes_append":`) {
			next.Apply(l)
		}
		if strings.HasPrefix(notes+"\n", crumb.ValueOf(next.Notes)+"\n") {
			text = next
		}
	}
	return crumb.ValueOf(text.Notes) == notes
}

// takeBack returns the mutation that follows a baseline, v, where that would change the issue from how
// it stands at that place. bd was then given an edit that has since been undone, or notes with a part missing.
func takeBack(before, v, stands snapshot) (back event.Fields) {
	for field, value := range reflect.ValueOf(&back).Elem().Fields() {
		in := func(v snapshot) any { return reflect.ValueOf(v.fields).FieldByIndex(field.Index).Interface() }
		if reflect.DeepEqual(in(v), in(before)) || reflect.DeepEqual(in(v), in(stands)) {
			continue
		}
		value.Set(reflect.ValueOf(in(stands)))
		if value.IsZero() && value.Kind() == reflect.Struct {
			value.FieldByName("Set").SetBool(true)
			value.FieldByName("Null").SetBool(true)
		}
	}
	if v.fields.ParentUID != "" && v.fields.ParentUID == stands.fields.ParentUID {
		back.Parent = event.Opt[string]{}
	}
	for _, label := range slices.Compact(sorted(slices.Concat(before.labels, v.labels))) {
		switch has := slices.Contains(stands.labels, label); {
		case has && !slices.Contains(v.labels, label):
			back.LabelsAdd = append(back.LabelsAdd, label)
		case !has && !slices.Contains(before.labels, label):
			back.LabelsRemove = append(back.LabelsRemove, label)
		}
	}
	return back
}

// echoing returns v with the record's values that the issue had at then and has no longer.
func (v snapshot) echoing(then, record, now snapshot) snapshot {
	next := snapshot{then.order, then.time, then.closed, v.fields, nil}
	for field, value := range reflect.ValueOf(&next.fields).Elem().Fields() {
		in := func(v snapshot) any { return reflect.ValueOf(v.fields).FieldByIndex(field.Index).Interface() }
		if reflect.DeepEqual(in(record), in(then)) && !reflect.DeepEqual(in(record), in(now)) {
			value.Set(reflect.ValueOf(in(record)))
		}
	}
	// A close that has a time of its own is bd's.
	if foreign.Second(record.closed) != foreign.Second(then.closed) {
		next.fields.Status, next.fields.CloseReason = v.fields.Status, v.fields.CloseReason
	}
	for _, label := range slices.Compact(sorted(slices.Concat(v.labels, record.labels))) {
		has := func(v snapshot) bool { return slices.Contains(v.labels, label) }
		if echo := has(record) == has(then) && has(record) != has(now); echo && has(record) || !echo && has(v) {
			next.labels = append(next.labels, label)
		}
	}
	return next
}
