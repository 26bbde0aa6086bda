package index

import (
	"cmp"
	"slices"
	"strings"

	"github.com/crumbs-tracker/crumbs/internal/event"
)

// follows reports whether the line can be applied on top of the node as it
// stands. Most can; any other has the node replayed from its first line.
func (n *Node) follows(h *event.Head) bool {
	if n.erased || h.Kind == event.Erasure {
		return false
	}
	switch h.Kind {
	case event.Mutation, event.Gate, event.Import, event.Renewal:
		return (n.applied == nil || event.Compare(&n.applied.Line, &h.Line) < 0) && (h.Kind != event.Import || !n.imported)
	default:
		return true
	}
}

// apply takes in a line. change is the line's own, or what an import changes since the last.
func (ix *Index) apply(n *Node, l *line, h *event.Head, change *event.Change) {
	if h.Kind == event.Erasure {
		return // it is no activity
	}
	n.ActiveAt, n.LastOrder = max(n.ActiveAt, h.Time), max(n.LastOrder, h.Order)
	switch h.Kind {
	case event.Mutation, event.Import:
		if n.applied == nil {
			n.CreatedAt = h.Time
		}
		was := n.Status
		l.PassedOver = !change.Apply(&n.Values, h.Time, n.outOfTurn(&h.Terms))
		if !l.PassedOver {
			n.followClaims(l, h, change)
		}
		// An import that repeats the status leaves the resolution, or the reason for being stuck.
		repeated := h.Kind == event.Import && n.Status == was && n.statusLine != nil
		if !l.PassedOver && !repeated && change.Set&event.FieldStatus != 0 {
			n.followStatus(l, &h.Terms, was)
		}
		n.applied, n.UpdatedAt = l, h.Time
		n.exists = n.exists || h.Creates()
		n.imported = n.imported || h.Kind == event.Import
		n.rewired = n.rewired || change.Set&event.FieldParent != 0
	case event.Gate:
		n.applied = l
		n.Attempts++
	case event.Renewal:
		n.applied = l
		n.renew(l, h)
	case event.Phase:
		ix.addUsage(n, h.Usage)
	case event.Edge:
		n.edges = append(n.edges, Edge{
			To: ix.resolve(h.Link.To), Line: &l.Line, Type: h.Link.Type,
			removed: h.Link.Removed, AnyChild: h.Link.AnyChild,
		})
		n.rewired = true
	default:
	}
}

func (n *Node) reset() {
	n.Values, n.UpdatedAt, n.ActiveAt, n.LastOrder = event.Defaults(), 0, 0, 0
	n.applied, n.edges, n.exists, n.imported = nil, nil, false, false
	n.statusLine, n.roundStart, n.claims, n.failures, n.reopenings, n.resolution = nil, nil, nil, 0, 0, 0
}

// replay rebuilds the node from its lines.
func (ix *Index) replay(n *Node) {
	n.reset()
	n.stale, n.rewired = false, true
	if n.usage != nil {
		n.usage.own, ix.unsummed = event.Usage{}, append(ix.unsummed, n)
	}
	ix.maskLines(n)
	n.shadowDuplicates()
	var (
		h    event.Head
		prev event.Change
	)
	for _, l := range n.sortedLines(nil, anyKind) {
		_ = ix.decoder.Decode(l.Kind.Log(), l.Raw, &h) // it decoded when it was added
		ix.pin(n, l, &h)
		change := h.Change
		if h.Kind == event.Import {
			if n.imported {
				change = h.Change.Since(&prev)
			}
			prev = h.Change
		}
		ix.apply(n, l, &h, &change)
	}
}

// shadowDuplicates leaves one line for each event id: the bytewise greatest.
func (n *Node) shadowDuplicates() {
	var all []*line
	for l := n.lines; l != nil; l = l.next {
		all = append(all, l)
	}
	slices.SortFunc(all, func(a, b *line) int {
		return cmp.Or(cmp.Compare(a.Kind.Log(), b.Kind.Log()), strings.Compare(a.ID, b.ID), strings.Compare(b.Raw, a.Raw))
	})
	for i, l := range all {
		l.shadowed = i > 0 && all[i-1].ID == l.ID && all[i-1].Kind.Log() == l.Kind.Log()
	}
}

// compactEdges keeps the last line for each target and type, sorted by target.
// A removal stays, so that an older line which arrives later cannot undo it.
func (n *Node) compactEdges() {
	slices.SortFunc(n.edges, func(a, b Edge) int {
		return cmp.Or(cmp.Compare(a.To.seq, b.To.seq), cmp.Compare(a.Type, b.Type), event.Compare(b.Line, a.Line))
	})
	n.edges = slices.CompactFunc(n.edges, func(a, b Edge) bool { return a.To == b.To && a.Type == b.Type })
}

// Text replays the fields that are not kept decoded.
func (n *Node) Text() event.Text {
	var (
		text event.Text
		prev *line
		buf  [8]*line
	)
	for i, l := range n.sortedLines(buf[:0], changes) {
		if l.Kind == event.Mutation || i == 0 {
			text.Apply(&l.Line)
		} else {
			var before, after event.Text
			if prev != nil {
				before.Apply(&prev.Line)
			}
			after.Apply(&l.Line)
			text.ApplyImport(&before, &after)
		}
		if l.Kind == event.Import {
			prev = l
		}
	}
	return text
}
