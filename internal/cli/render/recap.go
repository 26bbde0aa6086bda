package render

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"github.com/crumbs-tracker/crumbs/pkg/crumb"
)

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
				p.Fields(strings.ToLower(section.Name), b.ID, b.Priority.Name(), string(b.Status), string(b.Type), b.Title)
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
