package main

import (
	"fmt"
	"html"
	"math"
	"slices"
	"strings"
)

// chart draws the main commands at 10,000 issues as bars on a logarithmic scale. Where bd was
// timed, all bars are from the project that both had. It has its own background, to read on any page.
func (r *results) chart() string {
	const width, left, right, top, bar, gap = 760, 150, 690, 78, 13, 14
	series := []struct{ name, colour string }{
		{"cr, daemon", "#0b62c4"}, {"cr, direct", "#7db7f0"}, {"bd, daemon", "#c4530b"}, {"bd, direct", "#f0b37d"},
	}
	at := func(section string) []row {
		return r.where(func(row row) bool {
			return row.Section == section && slices.Contains([]string{"", "flat "}, strings.TrimSuffix(row.Project, thousands(headlineSize)))
		})
	}
	rows, about := at("peer"), "10,000 issues without edges"
	if len(rows) == 0 {
		rows, about, series = at("commands"), "10,000 issues", series[:2]
	}
	times := map[[2]string]float64{}
	for _, row := range rows {
		times[[2]string{row.What, "cr, " + row.Via}] = row.Value
		times[[2]string{row.What, strings.Replace(row.Baseline, " ", ", ", 1)}] = row.Base
	}
	// The scale runs from 1 ms, about what starting a program costs, to 10 s.
	x := func(seconds float64) float64 {
		return left + (right-left)*min(max(math.Log10(seconds*1e3)/4, 0.003), 1.02)
	}
	var bars, frame strings.Builder
	text := func(to *strings.Builder, x, y float64, attributes, words string) {
		fmt.Fprintf(to, `<text x="%.0f" y="%.0f" %s>%s</text>`+"\n", x, y, attributes, html.EscapeString(words))
	}
	rect := func(to *strings.Builder, x, y, w, h float64, colour string) {
		fmt.Fprintf(to, `<rect x="%.0f" y="%.0f" width="%.0f" height="%.0f" fill="%s"/>`+"\n", x, y, w, h, colour)
	}
	y := float64(top)
	for _, name := range []string{"show", "ready --limit 10", "list --all", "search", "create", "claim", "close"} {
		first := y
		for _, s := range series {
			if seconds, ok := times[[2]string{name, s.name}]; ok {
				rect(&bars, left, y, x(seconds)-left, bar-1, s.colour)
				text(&bars, x(seconds)+5, y+bar-3, `font-size="11"`, row{}.amount(seconds))
				y += bar
			}
		}
		if y > first {
			text(&bars, left-10, (first+y)/2+4, `text-anchor="end" font-family="monospace"`, name)
			y += gap
		}
	}
	text(&frame, 20, 30, `font-size="16" font-weight="bold"`, "Median time at "+about+" (log scale)")
	for i, s := range series {
		rect(&frame, float64(left+120*i), 46, bar, bar, s.colour)
		text(&frame, float64(left+120*i+bar+6), 57, "", s.name)
	}
	for _, seconds := range []float64{0.001, 0.01, 0.1, 1, 10} {
		rect(&frame, x(seconds)-1, top-6, 1, y-top, "#d8dee4")
		text(&frame, x(seconds), y+10, `text-anchor="middle"`, row{}.amount(seconds))
	}
	return fmt.Sprintf(`<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 %d %.0f" width="%[1]d" font-family="sans-serif" font-size="13" fill="#1f2328">
<rect width="100%%" height="100%%" rx="8" fill="#fff"/>
%[3]s%[4]s</svg>
`, width, y+26, frame.String(), bars.String())
}
