package index

import (
	"cmp"
	"slices"

	"github.com/crumbs-tracker/crumbs/internal/event"
)

// Usage is that of the phase records and its descendants'. One with two parents counts under the first.
func (n *Node) Usage() event.Usage {
	if n.usage == nil {
		return event.Usage{}
	}
	return n.usage.total
}

// usage is kept apart from the node, since most projects record none.
type usage struct{ own, total event.Usage }

func (ix *Index) addUsage(n *Node, u event.Usage) {
	if u == (event.Usage{}) {
		return
	}
	if n.usage == nil {
		n.usage = new(usage)
	}
	n.usage.own, ix.hasUsage = n.usage.own.Plus(u), true
	ix.unsummed = append(ix.unsummed, n)
}

// sumUsage adds up the unsummed nodes and all above them, children first.
func (ix *Index) sumUsage() {
	unsummed := ix.unsummed
	ix.unsummed = nil
	if !ix.hasUsage {
		return
	}
	ix.epoch += 3
	var nodes []*Node
	for _, n := range unsummed {
		for ; n != nil && n.visited != ix.epoch; n = n.parent {
			n.visited, nodes = ix.epoch, append(nodes, n)
		}
	}
	slices.SortFunc(nodes, func(a, b *Node) int { return cmp.Compare(b.depth, a.depth) })
	for _, n := range nodes {
		var sum usage
		if n.usage != nil {
			sum = usage{n.usage.own, n.usage.own}
		}
		for _, child := range n.below() {
			if child.usage != nil && child.parent == n && child.Live() && child.depth > n.depth {
				sum.total = sum.total.Plus(child.usage.total)
			}
		}
		if sum.total != n.Usage() {
			n.usage = new(sum)
			ix.touch(n)
		}
	}
}
