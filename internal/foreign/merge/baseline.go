package merge

import (
	"maps"
	"slices"

	"github.com/crumbs-tracker/crumbs/internal/codec"
	"github.com/crumbs-tracker/crumbs/internal/event"
	"github.com/crumbs-tracker/crumbs/internal/foreign/beads"
	"github.com/crumbs-tracker/crumbs/internal/foreign/identity"
	"github.com/crumbs-tracker/crumbs/internal/index"
)

// An import line applies the fields in which it differs from the one before. A
// record that went out in an export also differs in the edits that it took along,
// and applying those again would undo what came after them. So baselines go in
// first: import lines that change nothing where they stand, and say what bd was given.

// fields are an issue's fields as JSON, by key.
type fields map[string]string

// version is an issue as it stood after one of its lines.
type version struct {
	order, time, closed event.Time
	fields              fields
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
			var (
				issue event.IssueEvent
				keys  map[string]codec.Raw
			)
			recode(n.View(), &issue.Fields) // a view has the keys of a line, and more
			issue.SetParent(n.Parent)
			issue.CreatedAt, issue.Labels = 0, nil
			recode(&issue.Fields, &keys)
			v := version{l.Order, n.UpdatedAt, n.ClosedAt, fields{}, slices.Sorted(slices.Values(n.Labels))}
			for key, value := range keys {
				if text := string(value); text != "null" && text != "[]" {
					v.fields[key] = text
				}
			}
			all = append(all, v)
		}
	}
	return all
}

func recode(from, into any) {
	data, _ := codec.Marshal(from) // all of it was read from a line
	_ = codec.Unmarshal(data, into)
}

func (v version) same(other version) bool {
	return maps.Equal(v.fields, other.fields) && slices.Equal(v.labels, other.labels)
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
	next := version{then.order, then.time, then.closed, maps.Clone(v.fields), nil}
	for _, keys := range []fields{record.fields, now.fields} {
		for key := range keys {
			// A close that has a time of its own is bd's.
			closedThere := (key == "status" || key == "close_reason") && identity.Second(record.closed) != identity.Second(then.closed)
			if value := record.fields[key]; value == then.fields[key] && value != now.fields[key] && !closedThere {
				next.fields[key] = value
			}
		}
	}
	maps.DeleteFunc(next.fields, func(_, value string) bool { return value == "" })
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
	issue, keys := event.NewIssueEvent(event.Import, k.Issue), map[string]codec.Raw{}
	for key, value := range v.fields {
		keys[key] = codec.Raw(value)
	}
	recode(keys, &issue.Fields)
	issue.UpdatedAt, issue.CreatedAt, issue.Labels = v.time, k.node.CreatedAt, v.labels
	if last := k.lastImport(); last != nil {
		issue.Extra = last.Body().Extra
	}
	return after(*lineOf(issue), v.order)
}
