package render

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/crumbs-tracker/crumbs/pkg/crumb"
	"github.com/crumbs-tracker/crumbs/pkg/rpc"
)

// PageFields are the fields that Page and Lanes need.
func (p *Printer) PageFields() crumb.List { return append(p.ListFields(), "level") }

// Page draws a part of a list or a tree.
func (p *Printer) Page(page rpc.PageResult) {
	p.rows(page.Rows)
	if page.More {
		p.Note("%d of more than %d.", len(page.Rows), page.Total)
	} else {
		p.Note("%d of %d.", len(page.Rows), page.Total)
	}
}

func (p *Printer) rows(rows []crumb.Row) {
	views := make([]crumb.View, len(rows))
	for i, r := range rows {
		views[i] = r.View
		if p.Terminal {
			views[i].Title = strings.Repeat("  ", min(r.Level, 10)) + r.Title
		}
	}
	p.Issues(views)
}

// Lanes draws how many issues each epic has at each stage, and then the cards.
func (p *Printer) Lanes(board rpc.LanesResult) {
	head := []string{"epic"}
	for _, column := range board.Columns {
		head = append(head, string(column.Stage))
	}
	var (
		lines [][]string
		cards []crumb.Row
	)
	for _, lane := range board.Lanes {
		id, title := "-", "In no epic"
		if lane.Epic != nil {
			id, title = lane.Epic.ID, lane.Epic.Title
		}
		line := []string{id}
		for _, total := range lane.Totals {
			line = append(line, strconv.Itoa(total))
		}
		lines, cards = append(lines, append(line, title)), append(cards, lane.Cards...)
	}
	p.grid(append(head, "title"), lines)
	p.rows(cards)
	p.Note("%d of %s.", len(board.Lanes), Count(len(board.Depths), "lane"))
}

// Assignees draws each name with its counts.
func (p *Printer) Assignees(all []rpc.Assignee) {
	var lines [][]string
	for _, a := range all {
		lines = append(lines, []string{a.Name, strconv.Itoa(a.Unfinished), strconv.Itoa(a.Closed)})
	}
	p.grid([]string{"name", "unfinished", "closed"}, lines)
}

// DepGraph draws each link, and the longest chain.
func (p *Printer) DepGraph(g rpc.DepGraphResult) {
	var lines [][]string
	for _, link := range g.Links {
		lines = append(lines, []string{link.First, link.Next, string(link.Type)})
	}
	p.grid([]string{"first", "next", "type"}, lines)
	if len(g.Chain) > 1 {
		p.Note("The longest chain: %s", strings.Join(g.Chain, " → "))
	}
}

// Timeline draws who held what, and when.
func (p *Printer) Timeline(t rpc.TimelineResult) {
	var lines [][]string
	for _, track := range t.Tracks {
		for _, s := range track.Spans {
			from, title := s.From.Format(time.RFC3339), s.Title
			if p.Terminal {
				from = p.when(s.From)
			}
			if s.Others > 0 {
				title += " (and " + strconv.Itoa(s.Others) + " more)"
			}
			lines = append(lines, []string{track.Actor, s.ID, from, s.To.Sub(s.From).Round(time.Second).String(), s.Outcome, title})
		}
	}
	p.grid([]string{"actor", "issue", "from", "for", "outcome", "title"}, lines)
	first, last := t.Points[0], t.Points[len(t.Points)-1]
	p.Note("%d closed, %d reworked, $%.2f.", last.Closed-first.Closed, last.Reworked, last.CostUSD)
}

// Totals draws the counts, and what went into each epic.
func (p *Printer) Totals(t rpc.TotalsResult) {
	p.Line("%d closed, %d started, %d filed, %d reworked, $%.2f", t.Closed, t.Started, t.Filed, t.Reworked, t.Total.CostUSD)
	var lines [][]string
	for _, e := range t.Epics {
		spent := time.Duration(e.Seconds) * time.Second
		lines = append(lines, []string{cmp.Or(e.ID, "-"), strconv.Itoa(e.Closed), spent.String(), fmt.Sprintf("$%.2f", e.CostUSD), cmp.Or(e.Title, "In no epic")})
	}
	p.grid([]string{"epic", "closed", "time", "cost", "title"}, lines)
}

// grid draws lines under a heading on a terminal, and else as fields between tabs.
func (p *Printer) grid(head []string, lines [][]string) {
	if !p.Terminal {
		for _, line := range lines {
			p.Fields(line...)
		}
		return
	}
	if len(lines) == 0 {
		p.Note("There is nothing to list.")
		return
	}
	toRow := func(s style, line []string) (r row) {
		for _, text := range line[:len(line)-1] {
			r.cells = append(r.cells, cell{s.of(text)})
		}
		r.text = s.of(line[len(line)-1])
		return r
	}
	rows := []row{toRow(dim, head)}
	for _, line := range lines {
		rows = append(rows, toRow(plain, line))
	}
	p.table("", rows)
}
