package render

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"github.com/crumbs-tracker/crumbs/pkg/crumb"
)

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

// Recap prints a report: when piped, an issue a line with its list's name first.
func (p *Printer) Recap(r crumb.Recap) {
	switch {
	case r.Markdown != "":
		p.Text(r.Markdown)
	case p.Terminal:
		p.recap(&r)
	default:
		for _, section := range r.Sections() {
			for _, b := range section.Issues {
				p.Fields(strings.ToLower(section.Name), b.ID, "P"+strconv.Itoa(int(b.Priority)), string(b.Status), string(b.Type), b.Title)
			}
		}
		effort := func(kind string, e crumb.Effort) {
			p.Fields(kind, cmp.Or(e.ID, "-"), strconv.Itoa(e.Closed), strconv.FormatInt(e.Seconds, 10), strconv.FormatFloat(e.CostUSD, 'f', -1, 64), strconv.FormatInt(e.Tokens, 10), e.Title)
		}
		for _, e := range r.Epics {
			effort("epic", e)
		}
		effort("total", r.Total)
	}
}

func (p *Printer) recap(r *crumb.Recap) {
	p.runOn(cell{bold.of("Since " + r.Since.In(p.now.Location()).Format("Mon 2 Jan 2006 15:04")), plain.of("  ")}, plain.of(r.Summary()))
	if len(r.Epics) > 0 {
		p.heading("By epic")
		p.efforts(r)
	}
	listed := map[string]bool{}
	for _, section := range r.Sections() {
		var rows []row
		for i := range section.Issues {
			b := &section.Issues[i]
			// That a closed issue was started goes without saying, but not that it took rework.
			if listed[b.ID] && section.Name != "Reworked" {
				continue
			}
			r := p.briefRow(b)
			if section.Name == "Stuck" {
				r.notes, r.below = nil, red.of(string(b.Stuck.Why)+": "+b.Stuck.Message)
			}
			listed[b.ID], rows = true, append(rows, r)
		}
		if above := len(section.Issues) - len(rows); above == 0 {
			p.heading(fmt.Sprintf("%s (%d)", section.Name, len(rows)))
		} else if len(rows) > 0 {
			p.heading(fmt.Sprintf("%s (%d, and %d above)", section.Name, len(rows), above))
		}
		p.table("  ", rows)
	}
}

func (p *Printer) efforts(r *crumb.Recap) {
	all := r.Epics
	if len(all) > 1 {
		all = append(all[:len(all):len(all)], r.Total)
	}
	rows := make([]row, len(all))
	for i, e := range all {
		name, closed, spent := cyan.of(e.ID), span{}, span{}
		if i == len(r.Epics) {
			name = bold.of("total")
		} else if e.ID == "" {
			name = dim.of("in no epic")
		}
		if e.Closed > 0 {
			closed = green.f("%*d closed", len(strconv.Itoa(r.Total.Closed)), e.Closed)
		}
		if e.Seconds > 0 || e.Closed == 0 {
			spent = plain.f("%*s", len(r.Total.Time()), e.Time())
		}
		rows[i] = row{cells: []cell{{name}, {closed}, {spent}, {usage(&crumb.Usage{CostUSD: e.CostUSD, Tokens: e.Tokens})}}, text: plain.of(e.Title)}
	}
	p.table("  ", rows)
}

// mostLinks is how much of each end of a long chain is drawn.
const mostLinks = 10

// Holdups prints what holds up an issue: when piped, an issue a line with "root" or "chain" first.
func (p *Printer) Holdups(h crumb.Holdups) {
	if !p.Terminal {
		for _, root := range h.Roots {
			p.Fields("root", root.ID, strconv.Itoa(root.Unblocks), root.Why, root.Title)
		}
		for i, b := range h.Chain {
			p.Fields("chain", b.ID, strconv.Itoa(i+1), string(b.Status), b.Title)
		}
		return
	}
	p.line(p.fit(append(p.briefRow(&h.Issue).cells[0], plain.of("  ")), bold.of(h.Issue.Title), nil)...)
	switch {
	case h.Issue.Status.Finished():
		p.Note("It is finished.")
	case len(h.Roots) == 0 && h.Remaining == 0:
		p.Note("Nothing holds it up.")
	case len(h.Roots) == 0:
		p.Note("Nothing holds it up but its own work: %s to finish.", Count(h.Remaining, "issue"))
	case h.Remaining > 0:
		p.Note("%s must be finished first.", Count(h.Remaining, "issue"))
	}
	if len(h.Roots) == 0 {
		return
	}
	p.heading("Root causes")
	var rows []row
	for i := range h.Roots {
		root := &h.Roots[i]
		r := p.briefRow(&root.Brief)
		r.notes, r.below = nil, dim.of(root.Why)
		if root.Unblocks > 0 {
			r.notes = append(r.notes, yellow.f("holds up %d", root.Unblocks))
		}
		if root.Why == "ready" {
			r.notes, r.below = append(r.notes, green.of(root.Why)), span{}
		}
		if root.Assignee != "" {
			r.notes = append(r.notes, magenta.of("@"+root.Assignee))
		}
		rows = append(rows, r)
	}
	p.table("  ", rows)
	if len(h.Chain) > 1 {
		p.chain(h.Chain)
	}
}

func (p *Printer) chain(chain []crumb.Brief) {
	p.heading(fmt.Sprintf("Longest chain (%d, first to last)", len(chain)))
	var rows []row
	for i := range chain {
		if i < mostLinks || i >= len(chain)-mostLinks {
			rows = append(rows, p.briefRow(&chain[i]))
		} else if i == mostLinks {
			rows = append(rows, row{cells: []cell{{dim.of("⋮")}, {}, {}}, text: dim.f("%d more, which a pipe gets too", len(chain)-2*mostLinks)})
		}
	}
	p.table("  ", rows)
}

// Labels prints labels with how many issues have each.
func (p *Printer) Labels(all []crumb.LabelCount) {
	if len(all) == 0 {
		p.Note("No labels.")
	}
	var rows []row
	for _, l := range all {
		if p.Terminal {
			rows = append(rows, row{cells: []cell{{plain.of(l.Label)}}, text: dim.of(Count(l.Count, "issue"))})
		} else {
			p.Fields(l.Label, strconv.Itoa(l.Count))
		}
	}
	p.table("", rows)
}

// Overview prints the first of what is stuck, in progress and ready.
func (p *Printer) Overview(stats crumb.Stats, stuck, started, ready []crumb.View) {
	p.line(bold.of(Count(stats.Total-stats.Closed, "unfinished issue")), dim.f(", %d blocked, %d closed", stats.Blocked, stats.Closed))
	list := func(name, command string, total int, views []crumb.View) {
		if total == 0 {
			return
		}
		p.heading(fmt.Sprintf("%s (%d)", name, total))
		p.Issues(views)
		if total > len(views) {
			p.line(dim.f("… and %d more: cr %s", total-len(views), command))
		}
	}
	list("Stuck", "stuck", stats.Stuck, stuck)
	list("In progress", "list -s in_progress", stats.InProgress, started)
	list("Ready", "ready", stats.Ready, ready)
	p.line()
	if stats.Total == 0 {
		p.line(dim.of(`File the first issue with: cr create "A title"`))
	} else {
		p.line(dim.of("What has happened: cr report"))
	}
	p.line(dim.of("All commands: cr --help"))
}
