package render

import (
	"cmp"
	"strings"
	"time"

	"github.com/crumbs-tracker/crumbs/pkg/crumb"
)

// ListFields are the fields of a view that this printer's lists use.
func (p *Printer) ListFields() crumb.List {
	fields := crumb.List{"id", "priority", "status", "issue_type", "title", "stuck", "defer_until", "due_at"}
	if p.Terminal {
		return append(fields, "blocked_by", "assignee", "labels", "children_total", "children_closed", "has_rework", "claim", "workflow", "resolution")
	}
	return fields
}

func statusIcon(status crumb.Status, blocked bool) span {
	switch {
	case status == crumb.Closed:
		return green.of("✓")
	case status == crumb.Tombstone:
		return dim.of("✗")
	case blocked || status == crumb.Blocked:
		return red.of("⊘")
	case status == crumb.InProgress:
		return yellow.of("◐")
	case status == crumb.Open:
		return plain.of("○")
	default:
		return blue.of("◇")
	}
}

func icon(v *crumb.View) span {
	switch {
	case v.Stuck != nil:
		return boldRed.of("!")
	case isGivenUp(v):
		return dim.of("✗")
	}
	return statusIcon(v.Status, len(v.BlockedBy) > 0)
}

func priority(v *crumb.View) span {
	s := [...]style{boldRed, yellow, plain, dim, dim}[v.Priority]
	if v.Status.Finished() {
		s = dim
	}
	return s.of(v.Priority.Name())
}

func issueType(t crumb.Type) span {
	return cmp.Or(map[crumb.Type]style{crumb.Epic: magenta, crumb.Feature: blue, crumb.Bug: red}[t], dim).of(string(t))
}

func title(v *crumb.View) span {
	if v.Status.Finished() {
		return dim.of(v.Title)
	}
	return plain.of(v.Title)
}

// notes are what is worth knowing about an issue in a list, the most useful first.
func (p *Printer) notes(v *crumb.View) (spans []span) {
	if len(v.BlockedBy) > 0 {
		spans = append(spans, red.of("← "+strings.Join(v.BlockedBy, ", ")))
	}
	switch {
	case v.Stuck != nil:
		spans = append(spans, boldRed.of("stuck: "+string(v.Stuck.Why)))
	case isGivenUp(v):
		spans = append(spans, dim.of(string(*v.Resolution)))
	case p.isDeferred(v) && v.DeferUntil != nil:
		spans = append(spans, blue.of("deferred to "+v.DeferUntil.In(p.now.Location()).Format(time.DateOnly)))
	case v.Status == crumb.Deferred && v.DeferUntil != nil:
		spans = append(spans, dim.of("was deferred"))
	case v.Status != crumb.Open && v.Status != crumb.InProgress && v.Status != crumb.Closed:
		spans = append(spans, blue.of(string(v.Status)))
	}
	if p.isOverdue(v) {
		spans = append(spans, boldRed.of("overdue"))
	}
	if v.Unblocks > 0 {
		spans = append(spans, yellow.f("unblocks %d", v.Unblocks))
	}
	if v.ChildrenTotal > 0 {
		spans = append(spans, dim.f("%d/%d", v.ChildrenClosed, v.ChildrenTotal))
	}
	if v.Status.Finished() {
		return spans
	}
	if v.HasRework {
		spans = append(spans, yellow.of("↻ rework"))
	}
	if v.Assignee != nil {
		spans = append(spans, magenta.of("@"+*v.Assignee))
	}
	if v.Claim != nil && v.Claim.Expired {
		spans = append(spans, red.of("lapsed"))
	}
	if w := v.Workflow; w != nil && v.Status == crumb.InProgress && w.State != crumb.PhaseDone {
		spans = append(spans, dim.of(string(w.Phase)))
	}
	return spans
}

func (p *Printer) isDeferred(v *crumb.View) bool {
	if v.DeferUntil == nil {
		return v.Status == crumb.Deferred
	}
	return !v.Status.Finished() && v.DeferUntil.After(p.now)
}

func (p *Printer) isOverdue(v *crumb.View) bool {
	return !v.Status.Finished() && v.DueAt != nil && v.DueAt.Before(p.now)
}

// flags is the sixth column of a piped list, if the issue needs one.
func (p *Printer) flags(v *crumb.View) []string {
	var flags []string
	if v.Stuck != nil {
		flags = append(flags, "stuck: "+string(v.Stuck.Why))
	}
	if p.isDeferred(v) && v.Status != crumb.Deferred {
		flags = append(flags, "deferred")
	}
	if p.isOverdue(v) {
		flags = append(flags, "overdue")
	}
	if flags == nil {
		return nil
	}
	return []string{strings.Join(flags, ", ")}
}

func (p *Printer) plainIssue(v *crumb.View, more ...string) {
	p.Fields(append([]string{v.ID, v.Priority.Name(), string(v.Status), string(v.Type), v.Title}, more...)...)
}

func (p *Printer) issueRow(v *crumb.View) row {
	r := row{cells: []cell{{icon(v), plain.of(" "), cyan.of(v.ID)}, {priority(v)}, {issueType(v.Type)}}, text: title(v), notes: p.notes(v)}
	if p.isDeferred(v) && v.Stuck == nil && len(v.BlockedBy) == 0 {
		r.cells[0][0] = statusIcon(crumb.Deferred, false)
	}
	if len(v.Labels) > 0 {
		r.extra = dim.of("#" + strings.Join(v.Labels, " #"))
	}
	return r
}

// issues prints one issue a line, on a terminal as toRow draws it.
func (p *Printer) issues(views []crumb.View, toRow func(*crumb.View) row) {
	var rows []row
	for i := range views {
		if v := &views[i]; p.Terminal {
			rows = append(rows, toRow(v))
		} else {
			p.plainIssue(v, p.flags(v)...)
		}
	}
	p.table("", rows)
}

// Issues prints one issue a line.
func (p *Printer) Issues(views []crumb.View) { p.issues(views, p.issueRow) }

// List prints issues and, for a person, how many there are of the kind named.
func (p *Printer) List(views []crumb.View, kind string) {
	p.Issues(views)
	p.tally(len(views), kind)
}

func (p *Printer) tally(count int, kind string) {
	if count == 0 {
		p.Note("No %ss.", kind)
	} else if p.Terminal {
		p.line()
		p.Note("%s", Count(count, kind))
	}
}

// NoteLimit keeps the length of a list that was cut short from being taken for the total.
func (p *Printer) NoteLimit(listed, limit int) {
	if limit > 0 && listed == limit {
		p.Note("There may be more: --limit 0 lists all.")
	}
}

// Blocked prints issues with all their blockers, however narrow the terminal.
func (p *Printer) Blocked(views []crumb.View) {
	if p.Terminal {
		p.issues(views, func(v *crumb.View) row {
			r := p.issueRow(v)
			if len(v.BlockedBy) > 0 {
				r.below, r.notes = r.notes[0], r.notes[1:]
			}
			return r
		})
		p.tally(len(views), "blocked issue")
		return
	}
	for i := range views {
		if v := &views[i]; len(v.BlockedBy) > 0 {
			p.plainIssue(v, "blocked by "+strings.Join(v.BlockedBy, ", "))
		} else {
			p.plainIssue(v, "blocked")
		}
	}
}

// briefView returns as much of a view as a brief has.
func briefView(b *crumb.Brief) *crumb.View {
	v := &crumb.View{ID: b.ID, Title: b.Title, Type: b.Type, Status: b.Status, Priority: b.Priority, Stuck: b.Stuck}
	if b.Assignee != "" {
		v.Assignee = &b.Assignee
	}
	if b.Resolution != "" {
		v.Resolution = &b.Resolution
	}
	return v
}

func (p *Printer) briefRow(b *crumb.Brief) row {
	r := p.issueRow(briefView(b))
	if b.Blocked && b.Stuck == nil {
		r.cells[0][0] = statusIcon(b.Status, true)
	}
	return r
}
