package render

import (
	"slices"
	"strings"
	"unicode"

	"github.com/crumbs-tracker/crumbs/pkg/crumb"
)

// Matches prints what a search found and, for a person, the words where they stand.
func (p *Printer) Matches(views []crumb.View, typed []string) {
	p.highlighted = strings.Fields(strings.ToLower(strings.Join(typed, " ")))
	p.issues(views, func(v *crumb.View) row {
		r := p.issueRow(v)
		if v.Match != nil {
			r.under = dim.of(strings.ReplaceAll(v.Match.Field, "_", " ") + ": " + v.Match.Text)
		}
		return r
	})
	p.highlighted = nil
	p.tally(len(views), "matching issue")
}

// highlight splits spans so that the words of a search stand out.
func (p *Printer) highlight(spans []span) (split []span) {
	for _, s := range spans {
		runes := []rune(s.text)
		lower, isLit := []rune(strings.Map(unicode.ToLower, s.text)), make([]bool, len(runes))
		for _, word := range p.highlighted {
			for i, want := 0, []rune(word); i+len(want) <= len(lower); i++ {
				if slices.Equal(lower[i:i+len(want)], want) {
					copy(isLit[i:], slices.Repeat([]bool{true}, len(want)))
				}
			}
		}
		for from, i := 0, 1; i <= len(runes); i++ {
			if i < len(runes) && isLit[i] == isLit[from] {
				continue
			}
			part := span{string(runes[from:i]), s.style}
			if isLit[from] {
				part.style = boldYellow
			}
			split, from = append(split, part), i
		}
	}
	return split
}
