package index

import (
	"slices"
	"strings"

	"github.com/crumbs-tracker/crumbs/internal/event"
)

// txnKey includes the size, so that lines which disagree about it cannot make
// the outcome depend on which came first.
type txnKey struct {
	id   string
	size int
}

func (k txnKey) hash() uint64 { return event.HashID("txn\x00"+k.id) + uint64(k.size)<<1 }

// addToTxn keeps a line back until its whole write is present. A finished
// write stays in the map with no lines, for duplicates to find.
func (ix *Index) addToTxn(h *event.Head) {
	key := txnKey{h.Txn, h.TxnSize}
	early, known := ix.txns[key]
	if known && early == nil || !known && ix.saved.hasSeen(key.hash()) {
		ix.route(h)
		return
	}
	early = append(early, *h)
	if len(early) < key.size || !ix.complete(key, early) {
		ix.txns[key] = early
		return
	}
	ix.txns[key] = nil
	for i := range early {
		ix.route(&early[i])
	}
}

// complete reports whether the early lines, of which the last is new, are the whole
// write. Once duplicates have shown up, the ids are kept rather than counted again.
func (ix *Index) complete(key txnKey, early []event.Head) bool {
	ids := ix.txnIDs[key]
	if ids == nil {
		if distinctEvents(early) >= key.size {
			return true
		}
		ids = make(map[uint64]struct{}, len(early))
		for i := range early {
			ids[early[i].Hash] = struct{}{}
		}
		ix.txnIDs[key] = ids
	}
	ids[early[len(early)-1].Hash] = struct{}{}
	if len(ids) < key.size {
		return false
	}
	delete(ix.txnIDs, key)
	return true
}

func distinctEvents(heads []event.Head) int {
	hashes := make([]uint64, 0, 8)
	for i := range heads {
		hashes = append(hashes, heads[i].Hash)
	}
	slices.Sort(hashes)
	return len(slices.Compact(hashes))
}

// Unfinished returns the first line of each write that lacks some of its lines.
func (ix *Index) Unfinished() []*event.Line {
	var lines []*event.Line
	for _, early := range ix.txns {
		if early != nil {
			lines = append(lines, &early[0].Line)
		}
	}
	slices.SortFunc(lines, event.Compare)
	return lines
}

// Written is a line and the issue that it belongs to, which is nil for a line of a memory.
type Written struct {
	Issue *Node
	Line  *event.Line
}

// Landed returns the lines in effect whose event ids are one of the given, in
// that order. An id that no line has costs one look-up.
func (ix *Index) Landed(ids ...string) []Written {
	ids = slices.DeleteFunc(slices.Clone(ids), func(id string) bool { return !ix.HasEvent(id) })
	if len(ids) == 0 {
		return nil
	}
	place := make(map[string]int, len(ids))
	for i, id := range ids {
		place[id] = i
	}
	found := ix.landedMemories(place)
	for _, n := range ix.all() {
		for l := n.lines; l != nil; l = l.next {
			if _, wanted := place[l.ID]; wanted && !l.shadowed {
				found = append(found, Written{n, &l.Line})
			}
		}
	}
	slices.SortFunc(found, func(a, b Written) int { return place[a.Line.ID] - place[b.Line.ID] })
	return found
}

// HasEvent reports whether a line with this event id has taken effect.
func (ix *Index) HasEvent(id string) bool { return ix.hasSeen(event.HashID(id)) }

// Stray is a line that applies to no issue.
type Stray struct {
	*event.Line
	// IssueID is the id that it gives. Either several issues contest it, or none has it.
	IssueID   string
	Contested bool
}

// Strays returns the lines whose issue is missing or contested. Edges from a
// missing issue are left out: they are written first, and hold nothing up.
func (ix *Index) Strays() []Stray {
	ix.thawShelf(strayShelf)
	var strays []Stray
	for n := range ix.strays {
		for l := n.lines; l != nil; l = l.next {
			if n.isStray(l) {
				strays = append(strays, Stray{&l.Line, n.name, strings.HasPrefix(n.UID, limbo)})
			}
		}
	}
	return strays
}

// isStray and hasStray are for a node that is no issue.
func (n *Node) isStray(l *line) bool { return l.Kind != event.Edge || strings.HasPrefix(n.UID, limbo) }

func (n *Node) hasStray() bool {
	for l := n.lines; l != nil; l = l.next {
		if n.isStray(l) {
			return true
		}
	}
	return false
}
