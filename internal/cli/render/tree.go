package render

import (
	"slices"
	"strconv"
	"strings"

	"github.com/crumbs-tracker/crumbs/pkg/crumb"
)

// maxIndent is the deepest level that is drawn as such, so that a long chain stays on the screen.
const maxIndent = 12

// TreeFields are the fields of a branch that Tree uses.
func (p *Printer) TreeFields() crumb.List { return append(p.ListFields(), "level", "via", "repeat") }

// Tree prints branches with lines between them or, when piped, with their level as a last field.
func (p *Printer) Tree(rows []crumb.Branch) {
	if len(rows) == 0 {
		p.Note("No unfinished issues.")
	}
	last := lastAmongSiblings(rows)
	var stems []string // for each level above the row, whether its line goes on
	for i := range rows {
		b := &rows[i]
		if !p.Terminal {
			p.plainIssue(&b.View, strconv.Itoa(b.Level))
			continue
		}
		prefix := ""
		if b.Level > 0 {
			fork, stem := "├─ ", "│  "
			if last[i] {
				fork, stem = "└─ ", "   "
			}
			prefix = strings.Join(stems[:min(b.Level-1, maxIndent)], "") + fork
			stems = append(stems[:b.Level-1], stem)
		}
		line := cell{dim.of(prefix), icon(&b.View), plain.of(" "), cyan.of(b.ID), plain.of(" "), priority(&b.View), plain.of("  ")}
		p.line(p.branch(line, b)...)
	}
}

func (p *Printer) branch(line cell, b *crumb.Branch) cell {
	var remarks []span
	if b.Via != nil && *b.Via != crumb.Blocks {
		remarks = append(remarks, dim.f("(%s)", *b.Via))
	}
	if b.Repeat {
		remarks = append(remarks, dim.of("(see above)"))
	}
	text, view := title(&b.View), b.View
	if b.ChildrenTotal == 0 || p.width < 60 {
		return p.fit(line, text, append(remarks, p.notes(&view)...))
	}
	view.ChildrenTotal = 0
	if text.style == plain {
		text.style = bold
	}
	progress := slices.Concat(cell{plain.of("  ")}, bar(b.ChildrenClosed, b.ChildrenTotal, 8), cell{dim.f(" %d/%d", b.ChildrenClosed, b.ChildrenTotal)})
	narrower := *p
	narrower.width -= progress.width()
	return append(narrower.fit(line, text, append(remarks, p.notes(&view)...)), progress...)
}

func lastAmongSiblings(rows []crumb.Branch) []bool {
	last := make([]bool, len(rows))
	var later []bool // for each level, whether a later sibling has been seen
	for i := len(rows) - 1; i >= 0; i-- {
		level := rows[i].Level
		for len(later) <= level {
			later = append(later, false)
		}
		last[i] = !later[level]
		later = append(later[:level], true)
	}
	return last
}
