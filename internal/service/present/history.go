package present

import (
	"strings"

	"github.com/rogpeppe/go-internal/diff"

	"github.com/crumbs-tracker/crumbs/internal/codec"
	"github.com/crumbs-tracker/crumbs/internal/event"
	"github.com/crumbs-tracker/crumbs/internal/index"
	"github.com/crumbs-tracker/crumbs/pkg/crumb"
)

// History returns each of the events in order.
func History(n *index.Node) []crumb.HistoryEntry {
	entries, outOfTurn := []crumb.HistoryEntry{}, map[*event.Line]bool{}
	n.EachPhase(func(l index.PhaseLine) { outOfTurn[l.Line] = l.OutOfTurn })
	for _, l := range n.Recorded() {
		body := l.Body()
		entries = append(entries, crumb.HistoryEntry{
			EventID: l.ID, Type: l.Kind.String(), Actor: body.Actor, At: body.At, Op: l.Op(&body), Undone: l.Undone,
			Applied: !l.Undone && !l.PassedOver && !outOfTurn[l], Event: codec.Raw(l.Raw),
		})
	}
	return entries
}

// HistoryWithDiffs is History with a diff of each text that an event changed.
func HistoryWithDiffs(ix *index.Index, n *index.Node) []crumb.HistoryEntry {
	entries, edits := History(n), Edits(ix, n, func(*event.Line) bool { return true })
	asFile := func(text string) []byte { return []byte(strings.TrimPrefix(text+"\n", "\n")) }
	for i, l := range n.Recorded() {
		for _, edit := range edits[l] {
			if IsText(edit.Field) {
				// The first line repeats the two names.
				_, unified, _ := strings.Cut(string(diff.Diff("a/"+edit.Field, asFile(edit.Old), "b/"+edit.Field, asFile(edit.New))), "\n")
				entries[i].Diff += unified
			}
		}
	}
	return entries
}
