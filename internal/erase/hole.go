package erase

import (
	"strings"

	"github.com/crumbs-tracker/crumbs/internal/codec"
	"github.com/crumbs-tracker/crumbs/internal/event"
)

// Hole is an erased stretch, known by its length and the bytes around it. An
// importer's source still has the text, and a later version of a record has it at another offset.
type Hole struct {
	before, after string
	size          int
}

// surround is how many bytes on each side of a hole must match.
const surround = 12

// Holes returns the erased stretches of a line.
func (s *Set) Holes(l *event.Line) (holes []Hole) {
	t := s.find(l.Kind.Log(), l.Raw)
	if t == nil {
		return nil
	}
	for _, at := range texts(l.Raw) {
		for _, r := range t.ranges() {
			if at[0] <= r[0] && r[0] < r[1] && r[1] <= at[1] {
				// The closing quote is part of the match, but not the key after it, which may come and go.
				before, after := l.Raw[max(r[0]-surround, keyStart(l.Raw, at)):r[0]], l.Raw[r[1]:min(r[1]+surround, at[1]+1)]
				holes = append(holes, Hole{before, after, r[1] - r[0]})
			}
		}
	}
	return holes
}

// keyStart is where the key of a string begins, or its opening quote if it is an item of a list.
func keyStart(line string, at codec.Span) int {
	head, keyed := strings.CutSuffix(line[:at[0]], `":"`)
	if !keyed {
		return at[0] - 1
	}
	return max(strings.LastIndexByte(head, '"'), 0)
}

// Refill masks in a new line of an issue what was erased from its earlier ones.
func Refill(line string, holes []Hole) string {
	var found []codec.Span
	for _, h := range holes {
		for at := len(h.before); at+h.size+len(h.after) <= len(line); at++ {
			if fits(line[at-len(h.before):], h.before) && fits(line[at+h.size:], h.after) && !hasBareQuote(line[at:at+h.size]) {
				found = append(found, codec.Span{at, at + h.size})
			}
		}
	}
	return Masked(line, found)
}

// fits reports whether text starts with the pattern, in which a neighbouring hole stands for any bytes.
func fits(text, pattern string) bool {
	for i := range len(pattern) {
		if text[i] != pattern[i] && pattern[i] != star {
			return false
		}
	}
	return true
}

func hasBareQuote(stretch string) bool {
	return strings.Contains(strings.NewReplacer(`\\`, "", `\"`, "").Replace(stretch), `"`)
}
