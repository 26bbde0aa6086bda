package index

import (
	"cmp"
	"slices"
	"strings"

	"github.com/crumbs-tracker/crumbs/internal/event"
	"github.com/crumbs-tracker/crumbs/pkg/crumb"
)

// follows reports whether the line can be applied on top of the node as it
// stands. Most can; any other has the node replayed from its first line.
func (n *Node) follows(h *event.Head) bool {
	if n.erased || n.hasUndo || h.Kind == event.Erasure || h.Kind == event.Undo {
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
	n.take(l, h, change)
	switch h.Kind {
	case event.Phase:
		ix.addUsage(n, h.Usage)
	case event.Edge:
		n.edges = append(n.out(), newEdge(ix.resolve(h.Link.To), l, &h.Link))
		n.rewired = true
	default:
	}
}

// take is the part of apply that touches nothing but the node and the line.
func (n *Node) take(l *line, h *event.Head, change *event.Change) {
	n.LoggedAt = max(n.LoggedAt, h.Time)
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
			n.followStatus(l, h, was)
		} else if repeated && n.Status == crumb.Closed && n.statusLine.Kind == event.Import {
			n.resolve(h.Terms.Resolution) // the source closed it, and has the say in how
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
	case event.Undo:
		n.UpdatedAt = h.Time
	default:
	}
}

// changeOf returns what a line does, given the last import, which it brings up to date.
func (n *Node) changeOf(h *event.Head, lastImport *event.Change) event.Change {
	change := h.Change
	if h.Kind == event.Import {
		if n.imported {
			change = h.Change.Since(lastImport)
		}
		*lastImport = h.Change
	}
	return change
}

// markUndone finds the lines that undos take back. An undo may be among them, so it works from the last.
func (n *Node) markUndone() {
	n.hasUndo = false
	for l := n.lines; l != nil; l = l.next {
		l.Undone, n.hasUndo = false, n.hasUndo || l.Kind == event.Undo
	}
	if !n.hasUndo {
		return
	}
	named := map[string]bool{}
	for _, l := range slices.Backward(n.sortedLines(nil, anyKind)) {
		l.Undone = named[l.Key()] && l.Kind != event.Erasure && l.Kind != event.Import
		if l.Kind == event.Undo && !l.Undone {
			for _, key := range l.NamedLines() {
				named[key] = true
			}
		}
	}
}

func (n *Node) reset() {
	n.Values, n.UpdatedAt, n.ActiveAt, n.LoggedAt, n.LastOrder, n.stints = event.Defaults(), 0, 0, 0, 0, nil
	n.applied, n.edges, n.exists, n.imported = nil, nil, false, false
	n.statusLine, n.roundStart, n.claims, n.failures, n.reopenings, n.resolution = nil, nil, nil, 0, 0, 0
}

// replay rebuilds the node from its lines.
func (ix *Index) replay(n *Node) {
	n.out() // relate needs the targets that it had
	n.reset()
	n.stale, n.rewired = false, true
	if n.usage != nil {
		n.usage.own, ix.unsummed = event.Usage{}, append(ix.unsummed, n)
	}
	ix.eachChange(n, ix.apply)
}

// eachChange passes the node's lines that count to apply, in order.
func (ix *Index) eachChange(n *Node, apply func(*Node, *line, *event.Head, *event.Change)) {
	ix.maskLines(n)
	n.shadowDuplicates()
	n.markUndone()
	var (
		h            event.Head
		prev, change event.Change
	)
	for _, l := range n.sortedLines(nil, anyKind) {
		_ = ix.decoder.Decode(l.Kind.Log(), l.Raw, &h) // it decoded when it was added
		ix.pin(n, l, &h)
		change = n.changeOf(&h, &prev)
		apply(n, l, &h, &change)
	}
	for l := n.lines; l != nil && n.hasUndo; l = l.next {
		if l.Undone && !l.shadowed {
			n.LoggedAt = max(n.LoggedAt, event.At(l.Body().At))
		}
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
	slices.SortFunc(n.out(), func(a, b Edge) int {
		return cmp.Or(cmp.Compare(a.To.seq, b.To.seq), cmp.Compare(a.Type, b.Type), event.Compare(b.Line, a.Line))
	})
	n.edges = slices.CompactFunc(n.edges, func(a, b Edge) bool { return a.To == b.To && a.Type == b.Type })
}

// Text replays the fields that are not kept decoded.
func (n *Node) Text() event.Text {
	var (
		text textReplay
		buf  [8]*line
	)
	for _, l := range n.sortedLines(buf[:0], changes) {
		text.take(&l.Line)
	}
	return text.Text
}

type textReplay struct {
	event.Text
	lastImport *event.Line
	begun      bool
}

func (t *textReplay) take(l *event.Line) {
	if l.Kind == event.Mutation || !t.begun {
		t.Apply(l)
	} else {
		var before, after event.Text
		if t.lastImport != nil {
			before.Apply(t.lastImport)
		}
		after.Apply(l)
		t.ApplyImport(&before, &after)
	}
	t.begun = true
	if l.Kind == event.Import {
		t.lastImport = l
	}
}
