// Package diagram writes boxes and links as Mermaid or DOT.
//
// Users' text appears only inside quoted labels, escaped, and never as a node's
// name, so no title can add to a diagram or break it. It knows nothing about issues.
package diagram

import (
	"strings"
	"unicode/utf8"
)

// Graph is what to draw. Its texts are single lines of printing characters.
type Graph struct {
	Boxes []Box
	Links []Link
}

// Box is a node.
type Box struct {
	ID, Title string
	Shade     Shade
}

// Link joins two boxes, given by their places in the graph.
type Link struct {
	From, To int
	Stroke   Stroke
	Label    string
}

// Shade is how a box is coloured.
type Shade uint8

// The shades.
const (
	Open Shade = iota
	Ready
	Started
	Blocked
	Closed
)

var shades = [...]struct{ name, fill, border string }{
	Open:    {"open", "#ffffff", "#57606a"},
	Ready:   {"ready", "#dafbe1", "#1a7f37"},
	Started: {"started", "#fff8c5", "#9a6700"},
	Blocked: {"blocked", "#ffebe9", "#cf222e"},
	Closed:  {"closed", "#eaeef2", "#afb8c1"},
}

// Stroke is how a link is drawn.
type Stroke uint8

// The strokes.
const (
	// Precedes is an arrow from what comes first to what waits for it.
	Precedes Stroke = iota
	// Contains is a dotted line from a parent to its child.
	Contains
	// Mentions is a dotted arrow that holds nothing up.
	Mentions
)

// label returns the id and, under it, the title in short lines.
func (b Box) label(escape func(string) string, newline string) string {
	const width = 30
	var text strings.Builder
	text.WriteString(escape(b.ID))
	used := width
	for word := range strings.FieldsSeq(b.Title) {
		size := utf8.RuneCountInString(word)
		used += 1 + size
		if used > width {
			text.WriteString(newline)
			used = size
		} else {
			text.WriteByte(' ')
		}
		text.WriteString(escape(word))
	}
	return text.String()
}
