package service

import (
	"cmp"
	"slices"
	"strings"

	"github.com/crumbs-tracker/crumbs/internal/event"
	"github.com/crumbs-tracker/crumbs/internal/index"
	"github.com/crumbs-tracker/crumbs/internal/store"
)

// op is one write: its lines, in any logs and of any issues.
type op struct {
	id, actor string
	at        event.Time
	// undoes is the id of the op that this one took back.
	undoes string
	lines  []index.Written
	undone bool
}

// isHeartbeat reports whether the write only renewed a lease.
func (w *op) isHeartbeat() bool {
	return !slices.ContainsFunc(w.lines, func(l index.Written) bool { return l.Line.Kind != event.Renewal })
}

// ops gathers lines into the writes that they came from.
type ops struct {
	// since leaves out earlier lines.
	since event.Time
	byID  map[string]*op
	all   []*op
}

func (o *ops) add(n *index.Node, lines ...*event.Line) {
	for _, l := range lines {
		if l.Order < o.since && l.Order != 0 {
			continue // a line's place in the order is never before its time
		}
		body := l.Body()
		id, at := l.Op(&body), event.At(body.At)
		if at < o.since {
			continue
		}
		if o.byID == nil {
			o.byID = map[string]*op{}
		}
		if o.byID[id] == nil {
			o.byID[id] = &op{id: id, actor: body.Actor, at: at, undoes: body.Undoes}
			o.all = append(o.all, o.byID[id])
		}
		o.byID[id].lines = append(o.byID[id].lines, index.Written{Issue: n, Line: l})
	}
}

func (o *ops) addMemories(state *store.State) {
	for _, id := range state.MemoryIDs() {
		o.add(nil, state.MemoryLines(id)...)
	}
}

// latest returns up to limit of the ops after a time that are wanted, the latest first. A limit of 0 is none.
func (o *ops) latest(after event.Time, wanted func(*op) bool, limit int) (found []*op) {
	slices.SortFunc(o.all, func(a, b *op) int { return cmp.Or(cmp.Compare(b.at, a.at), strings.Compare(a.id, b.id)) })
	o.markUndone()
	for _, w := range o.all {
		if w.at <= after || len(found) == limit && limit > 0 {
			break
		}
		if wanted(w) {
			found = append(found, w)
		}
	}
	return found
}

// markUndone finds the ops that a standing undo names. The index knows that of most lines
// whatever the clocks say, but a creation or a memory is taken back by a line that overrules it.
func (o *ops) markUndone() {
	named := map[string]bool{}
	for _, w := range o.all {
		w.undone = named[w.id] || slices.ContainsFunc(w.lines, func(l index.Written) bool { return l.Line.Undone })
		if w.undoes != "" && !w.undone {
			named[w.undoes] = true
		}
	}
}

// latestOps returns up to limit of the wanted writes to the issues that q selects, the latest first. It
// takes the issues from the one that was last written to, so it costs about as much as it has to look back.
func latestOps(state *store.State, q index.Query, found *ops, wanted func(*op) bool, limit int) []*op {
	within := q
	if q.Within == nil && q.Parent == nil {
		within = index.Query{Scope: index.Everything} // one listing serves all filters
	}
	within.Order = index.ByLogged
	seen := 0
	for n := range state.Select(within, false) {
		if n.LoggedAt < found.since {
			break
		}
		if !state.Selects(&q, n) {
			continue
		}
		// Every write later than this issue's last is whole by now.
		if seen&(seen-1) == 0 && limit > 0 && len(found.all) >= limit {
			if enough := found.latest(n.LoggedAt, wanted, limit); len(enough) == limit {
				return enough
			}
		}
		seen++
		found.add(n, n.Recorded()...)
	}
	return found.latest(-1, wanted, limit)
}
