package diagram

import (
	"fmt"
	"strings"
)

// DOT returns the graph in Graphviz's language.
func (g Graph) DOT() string {
	// Graphviz reads backslashes and HTML entities even in a plain label.
	escape := strings.NewReplacer(`\`, `\\`, `"`, `\"`, "&", "&amp;").Replace
	var text strings.Builder
	text.WriteString(`digraph crumbs {
  rankdir=LR
  node [shape=box, style="rounded,filled", fontname=Helvetica, fontsize=11]
  edge [fontname=Helvetica, fontsize=9]
`)
	for i, b := range g.Boxes {
		fmt.Fprintf(&text, "  n%d [label=\"%s\", fillcolor=%q, color=%q]\n", i, b.label(escape, `\n`), shades[b.Shade].fill, shades[b.Shade].border)
	}
	strokes := [...]string{Precedes: "style=solid", Contains: "style=dashed, color=gray60, arrowhead=none", Mentions: "style=dotted"}
	for _, l := range g.Links {
		label := ""
		if l.Label != "" {
			label = `, label="` + escape(l.Label) + `"`
		}
		fmt.Fprintf(&text, "  n%d -> n%d [%s%s]\n", l.From, l.To, strokes[l.Stroke], label)
	}
	return text.String() + "}\n"
}
