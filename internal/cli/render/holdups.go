package render

import (
	"fmt"
	"strconv"

	"github.com/crumbs-tracker/crumbs/pkg/crumb"
)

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
