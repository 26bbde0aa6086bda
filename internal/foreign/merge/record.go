package merge

import (
	"bytes"
	"cmp"
	"fmt"

	"github.com/crumbs-tracker/crumbs/internal/event"
	"github.com/crumbs-tracker/crumbs/internal/foreign"
	"github.com/crumbs-tracker/crumbs/internal/parallel"
	"github.com/crumbs-tracker/crumbs/pkg/crumb"
)

// line is what a draft needs to know of a line.
type line struct {
	event.Line
	Issue event.Ref
	Time  event.Time
	Link  event.Link
}

func lineOf(h *event.Head) line { return line{h.Line, h.Issue, h.Time, h.Link} }

// Ref names the line's issue.
func (l *line) Ref() event.Ref { return l.Issue }

// record is an issue of the source: its import line, and the lines that belong to it.
type record struct {
	line
	issueType crumb.Type
	parent    string
	created   event.Time
	deleted   bool
	edges     []*line
	// notes are comments and phase records.
	notes []*line
}

// records is a source, sorted by issue.
type records struct {
	all []*record
	// byUID has the latest record of each issue. One that went out under a new id may be there under both.
	byUID map[string]*record
	// strays belong to issues that the source does not hold.
	strays   []*line
	found    Counts
	newest   event.Time
	problems []string
}

func readRecords(src *foreign.Source) *records {
	type part struct {
		records  []record
		rest     []line
		problems []string
	}
	parts := parallel.Chunks(src.Batches, 1, func(batches []event.Batch) (p part) {
		lines := 0
		for _, log := range batches[0] {
			lines += bytes.Count(log, []byte("\n"))
		}
		p.records, p.rest = make([]record, 0, min(lines, 64)), make([]line, 0, lines)
		for h, err := range foreign.Heads(batches) {
			switch c := &h.Change; {
			case err != nil:
				p.problems = append(p.problems, fmt.Sprintf("%s: skipped a record that %v", src.Path, err))
			case h.Kind == event.Import:
				p.records = append(p.records, record{line: lineOf(h), issueType: c.Type, parent: c.Parent.UID, created: c.CreatedAt, deleted: c.Status == crumb.Tombstone})
			default:
				p.rest = append(p.rest, lineOf(h))
			}
		}
		return p
	})
	rs, earlier := &records{byUID: map[string]*record{}}, map[event.Ref]*record{}
	for _, p := range parts {
		for i := range p.records {
			r := &p.records[i]
			rs.all, rs.newest = append(rs.all, r), max(rs.newest, r.Time, r.created)
			rs.found.count(&r.line)
			switch other := rs.byUID[r.Issue.UID]; {
			case other == nil:
				rs.byUID[r.Issue.UID] = r
			case other.Time > r.Time:
				earlier[r.Issue] = r
			default:
				earlier[other.Issue], rs.byUID[r.Issue.UID] = other, r
			}
		}
		rs.problems = append(rs.problems, p.problems...)
	}
	for _, p := range parts {
		for i := range p.rest {
			l := &p.rest[i]
			rs.found.count(l)
			switch r := cmp.Or(earlier[l.Issue], rs.byUID[l.Issue.UID]); {
			case r == nil:
				rs.strays = append(rs.strays, l)
			case l.Kind == event.Edge:
				r.edges = append(r.edges, l)
			default:
				r.notes = append(r.notes, l)
			}
		}
	}
	return rs
}

func (c *Counts) count(l *line) {
	switch l.Kind {
	case event.Import:
		c.Issues++
	case event.Edge:
		c.Dependencies++
	case event.Comment:
		c.Comments++
	case event.Phase:
		c.PhaseRecords++
	case event.Memory:
		if l.Memory().Text != "" {
			c.Memories++
		} else {
			c.OtherRecords++
		}
	default:
	}
}
