package diagram

import (
	"fmt"
	"strings"
	"unicode/utf8"
)

// MermaidEdges is the most that Mermaid draws, unless its host raises maxEdges.
const MermaidEdges = 500

// Mermaid returns the graph as a Mermaid flowchart.
func (g Graph) Mermaid() string {
	// Mermaid finds a direction statement anywhere in a line, quoted or not, and Markdown makes a link of a web address.
	defuse := strings.NewReplacer("direction ", "direction#32;", "www.", "www#46;").Replace
	var text strings.Builder
	text.WriteString("flowchart LR\n")
	for i, b := range g.Boxes {
		fmt.Fprintf(&text, "  n%d[\"%s\"]:::%s\n", i, defuse(b.label(mermaidEscape, "<br>")), shades[b.Shade].name)
	}
	strokes := [...]string{Precedes: "-->", Contains: "-.-", Mentions: "-.->"}
	for _, l := range g.Links {
		label := ""
		if l.Label != "" {
			label = `|"` + defuse(mermaidEscape(l.Label)) + `"|`
		}
		fmt.Fprintf(&text, "  n%d %s%s n%d\n", l.From, strokes[l.Stroke], label, l.To)
	}
	for _, shade := range shades {
		fmt.Fprintf(&text, "  classDef %s fill:%s,stroke:%s,color:#1f2328\n", shade.name, shade.fill, shade.border)
	}
	return text.String()
}

// mermaidEscape spells most punctuation as entities: a label can hold HTML, Markdown, maths, icons and directives.
func mermaidEscape(text string) string {
	var out strings.Builder
	for i, r := range text {
		// Mermaid 11 finds $$maths$$ and fa:fa-icons even in entities, unless an invisible joiner parts them.
		if r == '$' && i > 0 && text[i-1] == '$' || strings.HasPrefix(text[i:], ":fa-") {
			out.WriteString("#8288;")
		}
		if r >= utf8.RuneSelf || r >= '0' && r <= '9' || r|0x20 >= 'a' && r|0x20 <= 'z' || strings.ContainsRune(" -.,/'?()", r) {
			out.WriteRune(r)
		} else {
			fmt.Fprintf(&out, "#%d;", r)
		}
	}
	return out.String()
}
