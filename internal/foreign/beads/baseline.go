package beads

import (
	"reflect"
	"slices"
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
	text := func(s *string) event.Opt[string] { return event.IfAny(foreign.ValueOf(s)) }
	list := func(items []string) event.Opt[[]string] {
		return event.Opt[[]string]{Value: append([]string(nil), items...), Set: len(items) > 0}
	}
	f := event.Fields{
		Title: n.Title, Type: n.Type, Status: n.Status, Priority: event.To(n.Priority), Parent: event.IfAny(n.Parent.ID), ParentUID: n.Parent.UID,
		Assignee: event.IfAny(n.Assignee), CloseReason: event.IfAny(n.CloseReason), DeferUntil: dateOf(n.DeferUntil), DueAt: dateOf(n.DueAt),
		EstimatedMinutes: event.Opt[int]{Value: foreign.ValueOf(n.Estimate), Set: n.Estimate != nil},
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
	own, exported := n.Lines(), p.Exported(n, incoming)
	last := foreign.LastImport(own)
	editedSince := func(l *event.Line) bool { return edits(l) && (last == nil || l.Order > last.Order) }
	if exported == nil && !slices.ContainsFunc(own, editedSince) {
		return nil, false
	}
	history, record := replay(own...), replay(incoming)[0]
	if len(history) == 0 {
		return nil, false
	}
	add := func(v snapshot) {
		issue := event.NewIssueEvent(event.Import, foreign.HeadOf(incoming).Issue)
		issue.Fields = v.fields
		issue.UpdatedAt, issue.CreatedAt, issue.Labels = v.time, n.CreatedAt, v.labels
		if last != nil {
			issue.Extra = last.Body().Extra
		}
		lines = append(lines, foreign.Baseline{IssueEvent: issue, After: v.order})
	}
	base, now := history[0], history[len(history)-1]
	switch {
	case exported != nil:
		for _, v := range history {
			if v.order <= exported.Order {
				base = v
			}
		}
		if foreign.HeadOf(incoming).Time <= base.time && record.same(base) {
			return nil, true
		}
		fallthrough
	case last == nil:
		add(base)
	default:
		base = replay(last)[0]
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
	return lines, false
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
