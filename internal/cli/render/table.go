package render

import (
	"slices"
	"strings"
)

// row is a line of a table: cells that line up, a text that gives way to the
// width, and notes after it that are dropped when there is no room.
type row struct {
	cells []cell
	text  span
	notes []span
	// extra is shown only if all else fits.
	extra span
	// aside takes what room is left, and under a line of its own. Both are cut to fit.
	aside, under span
	// diff goes after a row that is whole.
	diff string
	// whole makes the text run on over more lines, where it would be cut.
	whole bool
	// below goes on a line of its own if it does not fit after the text.
	below span
}

// cell is one column's content.
type cell []span

func (c cell) width() (total int) {
	for _, s := range c {
		total += width(s.text)
	}
	return total
}

// leastText is the width that a row's text keeps before any note gets room.
const leastText = 24

// columnWidths makes each column as wide as its widest cell, but for any that is far wider than most. That one pushes only its own row.
func columnWidths(rows []row) (widths []int) {
	var columns [][]int
	for _, r := range rows {
		for i, c := range r.cells {
			if i == len(columns) {
				columns = append(columns, nil)
			}
			columns[i] = append(columns[i], c.width())
		}
	}
	for _, sizes := range columns {
		slices.Sort(sizes)
		usual, _ := slices.BinarySearch(sizes, max(sizes[(len(sizes)-1)/2]+8, 20)+1)
		widths = append(widths, sizes[usual-1])
	}
	return widths
}

func (p *Printer) table(indent string, rows []row) {
	widths := columnWidths(rows)
	for _, r := range rows {
		line := cell{{text: indent}}
		for i, c := range r.cells {
			if max(widths[i], c.width()) > 0 {
				line = append(append(line, c...), span{text: strings.Repeat(" ", max(widths[i]-c.width(), 0)+2)})
			}
		}
		if r.whole && (r.aside.text == "" || line.width()+width(r.text.text) > p.width) {
			p.runOn(line, r.text)
			p.diff(indent+"    ", r.diff)
			continue
		}
		if p.Terminal && p.width-line.width() < min(width(r.text.text), leastText*2/3) {
			p.line(line...)
			line = cell{{text: indent + "    "}}
		}
		line = p.fit(line, r.text, r.notes)
		for _, s := range []*span{&r.below, &r.extra} {
			if s.text != "" && line.width()+2+width(s.text) <= p.width {
				line, *s = append(line, span{text: "  "}, *s), span{}
			}
		}
		if room := p.width - line.width() - 2; r.aside.text != "" && room >= min(width(r.aside.text), 12) {
			line = append(line, span{text: "  "}, span{truncate(r.aside.text, room), r.aside.style})
		}
		p.line(line...)
		if r.below.text != "" {
			p.paragraph(indent+"    ", r.below.style, r.below.text)
		}
		if r.under.text != "" {
			p.line(p.fit(cell{{text: indent + "    "}}, r.under, nil)...)
		}
	}
}

// runOn finishes a line with all of the text: in a column of its own or, if that would be too narrow, underneath.
func (p *Printer) runOn(line cell, text span) {
	if !p.Terminal {
		p.line(append(line, text)...)
		return
	}
	room := p.width - line.width()
	if room < min(width(text.text), leastText) {
		p.line(line...)
		p.paragraph("    ", text.style, text.text)
		return
	}
	margin := span{text: strings.Repeat(" ", line.width())}
	for _, part := range wrap(text.text, room) {
		p.line(append(line, span{part, text.style})...)
		line = cell{margin}
	}
}

// fit finishes a line with as much of the text and the notes as the terminal has room for.
func (p *Printer) fit(line cell, text span, notes []span) cell {
	room := max(p.width-line.width(), 8)
	var tail cell
	for _, note := range notes {
		if left := room - min(width(text.text), leastText) - 2; !p.Terminal || left >= min(width(note.text), 16) {
			if p.Terminal {
				note.text = truncate(note.text, left)
			}
			tail, room = append(tail, span{text: "  "}, note), room-width(note.text)-2
		}
	}
	if p.Terminal {
		text.text = truncate(text.text, room)
	}
	return append(append(line, text), tail...)
}

// bar draws done out of total in the given number of cells. It is full only when all is done.
func bar(done, total, size int) cell {
	filled := 0
	if done > 0 {
		filled = max(1, done*size/total)
	}
	return cell{green.of(strings.Repeat("█", filled)), dim.of(strings.Repeat("░", size-filled))}
}
