package index

import (
	"github.com/crumbs-tracker/crumbs/internal/erase"
	"github.com/crumbs-tracker/crumbs/internal/event"
)

// maskLines takes erased text out of the node's lines. The files may still have
// it: they can be read-only, or another program may have put it back.
func (ix *Index) maskLines(n *Node) {
	n.erased = false
	for l := n.lines; l != nil; l = l.next {
		n.erased = n.erased || l.Kind == event.Erasure
	}
	for l := n.lines; l != nil && n.erased; l = l.next {
		ix.erasures.Amend(&l.Line)
	}
}

// Holes returns the stretches that were erased from the lines.
func (n *Node) Holes() (holes []erase.Hole) {
	if !n.erased {
		return nil
	}
	var erasures erase.Set
	for l := n.lines; l != nil; l = l.next {
		if l.Kind == event.Erasure {
			erasures.Add(l.Raw)
		}
	}
	for _, l := range n.Recorded() {
		holes = append(holes, erasures.Holes(l)...)
	}
	return holes
}

// HasErasures reports whether any line of a fully loaded index is an erasure.
func (ix *Index) HasErasures() bool { return !ix.erasures.Empty() || !ix.MemoryErasures().Empty() }
