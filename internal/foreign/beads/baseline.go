package merge

import (
	"reflect"
	"slices"
	"time"

	"github.com/crumbs-tracker/crumbs/internal/event"
	"github.com/crumbs-tracker/crumbs/internal/foreign/beads"
	"github.com/crumbs-tracker/crumbs/internal/foreign/identity"
	"github.com/crumbs-tracker/crumbs/internal/index"
	"github.com/crumbs-tracker/crumbs/pkg/crumb"
)

// An import line applies the fields in which it differs from the one before. A
// record that went out in an export also differs in the edits that it took along,
// and applying those again would undo what came after them. So baselines go in
// first: import lines that change nothing where they stand, and say what bd was given.

// version is an issue as it stood after one of its lines.
type version struct {
	order, time, closed event.Time
	fields              event.Fields
	labels              []string
}

// versions replays the lines of one issue.
func versions(lines ...*event.Line) (all []version) {
	ix := index.New(0)
	for _, l := range lines {
		if !beads.Edits(l) {
			continue
		}
		ix.Add(new(headOf(event.Issues, l.Raw)))
		ix.Settle(0)
		for n := range ix.All() {
			all = append(all, version{l.Order, n.UpdatedAt, n.ClosedAt, fieldsOf(n), slices.Sorted(slices.Values(n.Labels))})
		}
	}
	return all
}

// fieldsOf returns the fields that an issue has a value for, but for its labels and its time of creation.
func fieldsOf(n *index.Node) event.Fields {
	t := n.Text()
	text := func(s *string) event.Opt[string] { return event.IfAny(valueOf(s)) }
	list := func(items []string) event.Opt[[]string] {
		return event.Opt[[]string]{Value: append([]string(nil), items...), Set: len(items) > 0}
	}
	f := event.Fields{
		Title: n.Title, Type: n.Type, Status: n.Status, Priority: event.To(n.Priority), Parent: event.IfAny(n.Parent.ID), ParentUID: n.Parent.UID,
		Assignee: event.IfAny(n.Assignee), CloseReason: event.IfAny(n.CloseReason), DeferUntil: dateOf(n.DeferUntil), DueAt: dateOf(n.DueAt),
		EstimatedMinutes: event.Opt[int]{Value: valueOf(n.Estimate), Set: n.Estimate != nil},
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

func valueOf[T any](p *T) (value T) {
	if p != nil {
		value = *p
	}
	return value
}

func (v version) same(other version) bool {
	return reflect.DeepEqual(v.fields, other.fields) && slices.Equal(v.labels, other.labels)
}

// baselines returns the lines that go before the record's own, and whether the record is an export that bd has not changed.
func baselines(k known) (lines []*line, untouched bool) {
	own, last := k.node.Lines(), k.lastImport()
	editedSince := func(l *event.Line) bool { return beads.Edits(l) && (last == nil || l.Order > last.Order) }
	if k.exported == nil && !slices.ContainsFunc(own, editedSince) {
		return nil, false
	}
	history, record := versions(own...), versions(&k.Line)[0]
	if len(history) == 0 {
		return nil, false
	}
	base, now := history[0], history[len(history)-1]
	switch {
	case k.exported != nil:
		for _, v := range history {
			if v.order <= k.exported.Order {
				base = v
			}
		}
		if k.Time <= base.time && record.same(base) {
			return nil, true
		}
		fallthrough
	case last == nil:
		lines = append(lines, base.line(k))
	default:
		base = versions(last)[0]
	}
	// bd's import leaves the metadata of an issue that it has already, so a later export may have left no mark.
	for _, v := range history {
		if v.order >= base.order && v.order <= k.Order {
			if next := base.echoing(v, record, now); !next.same(base) {
				base, lines = next, append(lines, next.line(k))
			}
		}
	}
	return lines, false
}

// echoing returns v with the record's values that the issue had at then and has no longer.
func (v version) echoing(then, record, now version) version {
	next := version{then.order, then.time, then.closed, v.fields, nil}
	for field, value := range reflect.ValueOf(&next.fields).Elem().Fields() {
		in := func(v version) any { return reflect.ValueOf(v.fields).FieldByIndex(field.Index).Interface() }
		if reflect.DeepEqual(in(record), in(then)) && !reflect.DeepEqual(in(record), in(now)) {
			value.Set(reflect.ValueOf(in(record)))
		}
	}
	// A close that has a time of its own is bd's.
	if identity.Second(record.closed) != identity.Second(then.closed) {
		next.fields.Status, next.fields.CloseReason = v.fields.Status, v.fields.CloseReason
	}
	for _, label := range slices.Compact(slices.Sorted(slices.Values(slices.Concat(v.labels, record.labels)))) {
		has := func(v version) bool { return slices.Contains(v.labels, label) }
		if echo := has(record) == has(then) && has(record) != has(now); echo && has(record) || !echo && has(v) {
			next.labels = append(next.labels, label)
		}
	}
	return next
}

// line returns the version as an import line that comes straight after it.
func (v version) line(k known) *line {
	issue := event.NewIssueEvent(event.Import, k.Issue)
	issue.Fields = v.fields
	issue.UpdatedAt, issue.CreatedAt, issue.Labels = v.time, k.node.CreatedAt, v.labels
	if last := k.lastImport(); last != nil {
		issue.Extra = last.Body().Extra
	}
	return after(*lineOf(issue), v.order)
}
