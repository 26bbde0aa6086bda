package beads

import (
	"iter"
	"strings"

	"github.com/crumbs-tracker/crumbs/internal/event"
)

// Edits reports whether the line is of a kind that changes an issue's own fields.
func Edits(l *event.Line) bool {
	return l.Kind == event.Mutation || l.Kind == event.Gate || l.Kind == event.Import
}

// marks yields each edit of an issue with a hash of all up to it. A time would not
// do: an edit from another clone may be earlier than an export that lacks it.
func marks(lines []*event.Line) iter.Seq2[*event.Line, string] {
	return func(yield func(*event.Line, string) bool) {
		mark := ""
		for _, l := range lines {
			if !Edits(l) {
				continue
			}
			if mark = event.HashEventID(mark, l.ID); !yield(l, mark) {
				return
			}
		}
	}
}

// ExportedAfter returns the last of an issue's lines that an export held, given
// an import line that stems from that export. It returns nil if it cannot tell.
func ExportedAfter(record *event.Line, lines []*event.Line) *event.Line {
	if !strings.Contains(record.Raw, `"as_of":`) {
		return nil
	}
	asOf := originOf(record).Extra.Form.AsOf
	for l, mark := range marks(lines) {
		if mark == asOf {
			return l
		}
	}
	return nil
}
