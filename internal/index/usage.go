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
type usage struct {
	own, total event.Usage
	// summed is what own was when total was last worked out.
	summed event.Usage
}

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

// sumUsage adds up the unsummed nodes and all above them, children first. While the hierarchy
// stays as it is only the differences are passed up, so a record costs the same however many siblings its issue has.
func (ix *Index) sumUsage() {
	unsummed, regrouped := ix.unsummed, ix.regrouped
	ix.unsummed, ix.regrouped = nil, false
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
	gained := map[*Node]event.Usage{}
	for _, n := range nodes {
		was := *cmp.Or(n.usage, new(usage))
		sum := usage{was.own, was.own, was.own}
		if regrouped {
			for _, child := range n.below() {
				if child.countsUnder(n) {
					sum.total = sum.total.Plus(child.Usage())
				}
			}
		} else {
			sum.total = was.total.Plus(was.own.Minus(was.summed)).Plus(gained[n])
			if n.parent != nil && n.countsUnder(n.parent) {
				gained[n.parent] = gained[n.parent].Plus(sum.total.Minus(was.total))
			}
		}
		if sum != was {
			n.usage = new(sum)
		}
		if sum.total != was.total {
			ix.touch(n)
		}
	}
}

func (n *Node) countsUnder(p *Node) bool { return n.parent == p && n.Live() && n.depth > p.depth }
