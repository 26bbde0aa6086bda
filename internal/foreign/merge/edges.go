package merge

import (
	"cmp"
	"slices"

	"github.com/crumbs-tracker/crumbs/internal/event"
	"github.com/crumbs-tracker/crumbs/internal/foreign"
	"github.com/crumbs-tracker/crumbs/pkg/crumb"
)

// updateEdges makes the issue's imported edges those of the record. An edge
// that was last added or removed in Crumbs stays as it is, unless the source has added it since.
func (d *draft) updateEdges(k known) {
	type key struct {
		to      string
		depType crumb.DepType
	}
	keyOf := func(l *line) key { return key{k.target(l.Link.To), l.Link.Type} }
	var stored []*line
	deciding := map[key]*line{}
	for _, l := range k.lines {
		if l.Kind == event.Edge {
			edge := new(lineOf(foreign.HeadOf(l)))
			if l.Undone {
				// An export may hold what was undone, so the undo counts as the opposite edit.
				edge.Link.Removed, edge.Order = !edge.Link.Removed, k.undoneAt(l)
			}
			stored, deciding[keyOf(edge)] = append(stored, edge), edge
		}
	}
	wanted := make(map[key]bool, len(k.edges))
	for _, l := range k.edges {
		wanted[keyOf(l)] = true
		switch now := deciding[keyOf(l)]; {
		case now != nil && now.Link.Removed && k.imported(now):
			d.add(d.after(l, now.Order))
		case now == nil || l.Order > now.Order && now.Link.Removed:
			d.addMissing([]*line{l})
		case k.imported(now) && (l.Order > now.Order || now.Link.AnyChild != l.Link.AnyChild && d.changed[k.Issue.UID]):
			d.add(d.after(l, now.Order))
		}
	}
	for _, l := range stored {
		if deciding[keyOf(l)] == l && !wanted[keyOf(l)] && !l.Link.Removed && k.imported(l) {
			d.taken = append(d.taken, d.removal(l))
			d.RemovedDependencies++
		}
	}
}

func (k known) undoneAt(l *event.Line) event.Time {
	for _, undo := range slices.Backward(k.lines) {
		if undo.Kind == event.Undo && slices.Contains(undo.NamedLines(), l.Key()) {
			return undo.Order
		}
	}
	return l.Order
}

// target returns what an edge of the issue points at: a uid, or else the id of an issue that nobody has.
func (k known) target(to event.Ref) string {
	if to.UID != "" {
		return to.UID
	}
	if i := slices.IndexFunc(k.edges, func(l *line) bool { return l.Link.To.ID == to.ID }); i >= 0 {
		return cmp.Or(k.edges[i].Link.To.UID, to.ID)
	}
	return to.ID
}
