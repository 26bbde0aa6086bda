package index

import (
	"cmp"
	"encoding/binary"
	"iter"
	"math"
	"slices"
	"strings"

	"github.com/crumbs-tracker/crumbs/internal/event"
	"github.com/crumbs-tracker/crumbs/pkg/crumb"
)

// shelf is a listing in a saved index. A query takes the narrowest that has all
// that it may select, and tests each issue there as it would any other.
type shelf uint8

// The shelves are in the usual order, but where they say otherwise.
const (
	// These two have what a review has sent back.
	startedReworkShelf shelf = iota
	readyReworkShelf
	lapsedShelf
	stuckShelf
	closeableShelf
	startedShelf
	startableShelf
	blockedShelf
	unfinishedShelf
	// closedShelf is ByClosed, and loggedShelf, which has every issue, ByLogged.
	closedShelf
	loggedShelf
	// wakeShelf is by the time at which a node changes with no event.
	wakeShelf
	knotShelf
	strayShelf
	shelfCount
)

type shelfSet uint16

func (set shelfSet) has(s shelf) bool { return set&(1<<s) != 0 }

// shelves returns those that the node belongs on, in an index that was settled at now.
func (n *Node) shelves(now event.Time) (set shelfSet) {
	f, rework := &n.filed, n.Unfinished() && n.Verdict() == crumb.NeedsChanges
	for s, holds := range [shelfCount]bool{
		startedReworkShelf: rework && n.Status == crumb.InProgress, readyReworkShelf: rework && n.startable(now),
		lapsedShelf: f.lapsed, stuckShelf: f.stuck, closeableShelf: f.closeable,
		startedShelf: n.exists && n.Status == crumb.InProgress, startableShelf: n.startable(now), blockedShelf: f.blocked, unfinishedShelf: n.Unfinished(),
		closedShelf: n.stage == closed, loggedShelf: n.exists,
		wakeShelf: f.nextWake(now) != event.Never, knotShelf: n.knot != nil, strayShelf: !n.exists && n.hasStray(),
	} {
		if holds {
			set |= 1 << s
		}
	}
	return set
}

// covers reports whether the shelf has all that q may select.
func (s shelf) covers(q *Query) bool {
	only := func(wanted func(crumb.Status) bool) bool {
		return len(q.Statuses) > 0 && !slices.ContainsFunc(q.Statuses, func(status crumb.Status) bool { return !wanted(status) })
	}
	unfinished := q.Scope != AllIssues && q.Scope != Everything && q.Scope != LapsedIssues || only(func(status crumb.Status) bool { return !status.Finished() })
	rework, started := slices.Equal(q.Verdicts, []crumb.Verdict{crumb.NeedsChanges}), only(func(status crumb.Status) bool { return status == crumb.InProgress })
	return [shelfCount]bool{
		startedReworkShelf: rework && started, readyReworkShelf: rework && q.Scope == ReadyIssues,
		lapsedShelf: q.Scope == LapsedIssues, stuckShelf: q.Scope == StuckIssues, closeableShelf: q.Scope == CloseableIssues,
		startedShelf: started, startableShelf: q.Scope == ReadyIssues, blockedShelf: q.Scope == BlockedIssues, unfinishedShelf: unfinished,
		closedShelf: only(func(status crumb.Status) bool { return status == crumb.Closed }), loggedShelf: q.Order == ByLogged,
	}[s]
}

func (s shelf) order() Order {
	return [shelfCount]Order{closedShelf: ByClosed, loggedShelf: ByLogged}[s]
}

func (f *filing) nextWake(now event.Time) event.Time {
	next := event.Never
	for _, at := range [...]event.Time{f.wake, f.expires} {
		if at > now {
			next = min(next, at)
		}
	}
	return next
}

// placeSize is the length of what a shelf's keys are sorted by, before the id.
const placeSize = 1 + 8

func (s shelf) prefix() string { return string([]byte{shelfKey, byte(s)}) }

// appendKey appends the node's key, whose bytes sort as the shelf's order does.
func (s shelf) appendKey(key []byte, f *filing, uid string, now event.Time) []byte {
	rank, at := byte(f.priority), f.created
	switch {
	case s == wakeShelf:
		rank, at = 0, f.nextWake(now)
	case s.order() == ByClosed:
		rank, at = 0, math.MaxInt64-f.closed
	case s.order() == ByLogged:
		rank, at = 0, math.MaxInt64-f.logged
	}
	key = binary.BigEndian.AppendUint64(append(key, shelfKey, byte(s), rank), uint64(at))
	return append(append(append(key, f.id...), 0), uid...)
}

func uidOn(key string) string {
	_, uid, _ := strings.Cut(key[placeSize:], "\x00")
	return uid
}

// thawShelf reads back every node on a shelf.
func (ix *Index) thawShelf(s shelf) {
	if ix.saved != nil && ix.saved.shelved[s] > 0 {
		ix.saved.afford(ix.saved.shelved[s])
		for key := range ix.saved.keys(s.prefix()) {
			ix.need(uidOn(key))
		}
	}
}

// wakeSaved touches the saved nodes whose time has come.
func (ix *Index) wakeSaved() {
	s := ix.saved
	if s == nil {
		return
	}
	s.check(ix.now >= s.at) // what was saved cannot be turned back with the clock
	s.nextWake = event.Never
	for key := range s.keys(wakeShelf.prefix()) {
		if at := event.Time(binary.BigEndian.Uint64([]byte(key[1:placeSize]))); at > ix.now {
			s.nextWake = at
			break
		}
		ix.touch(ix.need(uidOn(key)))
	}
}

// selectSaved is Select from a shelf, or nil if no shelf is of use.
func (ix *Index) selectSaved(q *Query, reverse bool) iter.Seq[*Node] {
	s := shelf(0)
	for s < shelfCount && !s.covers(q) {
		s++
	}
	if s == shelfCount || reverse {
		return nil
	}
	if uids, few := ix.shelvedBelow(q, s); few {
		nodes := make([]*Node, len(uids))
		for i, uid := range uids {
			nodes[i] = ix.need(uid)
		}
		return slices.Values(ix.sift(q, nodes))
	}
	if s.order() != q.Order {
		ix.saved.afford(ix.saved.shelved[s])
		return slices.Values(slices.SortedFunc(ix.scanShelf(q, s), q.Order.compare()))
	}
	return ix.scanShelf(q, s)
}

// shelvedBelow returns the issues on a shelf that are below q's Parent or Within, if those are few.
// It reads only the start of each record, so the many that are closed cost little.
func (ix *Index) shelvedBelow(q *Query, s shelf) (uids []string, few bool) {
	const most = 4096
	top := cmp.Or(q.Within, q.Parent)
	if top == nil || ix.Changed() || top.children.size() > most {
		return nil, false
	}
	seen := map[string]bool{top.UID: q.Within != nil}
	for parents := []string{top.UID}; len(parents) > 0; parents = parents[1:] {
		for uid := range ix.saved.keys(linkKey(childKey, parents[0], "")) {
			r := ix.saved.read(string(nodeKey) + uid)
			shelves, children, isGone := shelfSet(r.number()), r.count(), stage(r.number()) == gone
			if seen[uid] || isGone && q.Within != nil {
				continue
			}
			seen[uid] = true
			if shelves.has(s) {
				uids = append(uids, uid)
			}
			if children > 0 && q.Within != nil {
				parents = append(parents, uid)
			}
			if len(seen) > most || len(uids) > 2*fewIssues {
				return nil, false
			}
		}
	}
	return uids, true
}

// scanShelf yields, in the shelf's order, what q selects from it and from the nodes that have changed since it was saved.
func (ix *Index) scanShelf(q *Query, s shelf) iter.Seq[*Node] {
	return func(yield func(*Node) bool) {
		changed, compare := ix.saved.changed, s.order().compare()
		own := slices.DeleteFunc(slices.Clone(ix.nodes[:changed]), func(n *Node) bool { return !q.selects(n, ix.now) })
		slices.SortFunc(own, compare)
		read := 0
		for key := range ix.saved.keys(s.prefix()) {
			// A reader that has come this far is most likely after the whole list. One that goes back in time is not.
			read++
			if read == fewIssues && s != loggedShelf {
				ix.saved.afford(ix.saved.shelved[s])
			}
			n := ix.need(uidOn(key))
			if int(n.seq) < changed || !q.selects(n, ix.now) {
				continue
			}
			for ; len(own) > 0 && compare(own[0], n) < 0; own = own[1:] {
				if !yield(own[0]) {
					return
				}
			}
			if !yield(n) {
				return
			}
		}
		slices.Values(own)(yield)
	}
}
