package erase

import (
	"slices"
	"strings"

	"github.com/crumbs-tracker/crumbs/internal/codec"
)

const star = '*'

// Blot overwrites a stretch of plain bytes. Line breaks stay, so that a file keeps its lines.
func Blot(stretch []byte) {
	for i, c := range stretch {
		if c != '\n' {
			stretch[i] = star
		}
	}
}

// withoutMasked drops the ranges that are masked already, or are not within the line.
func withoutMasked(line string, ranges []codec.Span) []codec.Span {
	return slices.DeleteFunc(slices.Clone(ranges), func(r codec.Span) bool {
		return r[0] < 0 || r[0] > r[1] || r[1] > len(line) || strings.Trim(line[r[0]:r[1]], string(star)) == ""
	})
}

// Masked returns the line with the ranges overwritten. They may come from
// anywhere, so they are widened to whole characters and kept to what may be erased.
func Masked(line string, ranges []codec.Span) string {
	ranges = withoutMasked(line, ranges)
	if len(ranges) == 0 {
		return line
	}
	covered, masked := make([]bool, len(line)), []byte(line)
	for _, r := range ranges {
		for i := r[0]; i < r[1]; i++ {
			covered[i] = true
		}
	}
	for _, at := range texts(line) {
		for c := range characters(line, at) {
			if slices.Contains(covered[c[0]:c[1]], true) {
				Blot(masked[c[0]:c[1]])
			}
		}
	}
	return string(masked)
}
