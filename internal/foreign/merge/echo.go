package merge

import (
	"slices"

	"github.com/crumbs-tracker/crumbs/internal/event"
)

// unechoed returns the notes less the comments that the issue has under other ids, and the phase records of those.
// A comment that was exported from Crumbs comes back so.
func unechoed(notes []*line, lines []*event.Line) []*line {
	if len(notes) == 0 {
		return nil
	}
	type key struct {
		author, text string
		second       int64
	}
	keyOf := func(l *event.Line) key {
		body := l.Body()
		return key{body.Actor, body.Text, body.At.Unix()}
	}
	unmatched := make(map[string]bool, len(notes))
	for _, l := range notes {
		unmatched[l.ID] = true
	}
	own := map[key]int{}
	for _, l := range lines {
		if unmatched[l.ID] {
			delete(unmatched, l.ID)
		} else if l.Kind == event.Comment {
			own[keyOf(l)]++
		}
	}
	for _, l := range notes {
		if l.Kind == event.Comment && unmatched[l.ID] && own[keyOf(&l.Line)] > 0 {
			own[keyOf(&l.Line)]--
			delete(unmatched, l.ID)
			delete(unmatched, event.PhasePrefix+l.ID)
		}
	}
	return slices.DeleteFunc(slices.Clone(notes), func(l *line) bool { return !unmatched[l.ID] })
}
