package index

import (
	"slices"
)

// No write makes a deadlock, but a sync, an import or another program can. Each
// one passes through an issue whose links changed, so only those are searched from.

// Deadlock returns a cycle of the deadlock that the issue is part of, or nil.
func (n *Node) Deadlock() *Cycle { return n.knot }

// findKnots brings each node's knot up to date, given the nodes that may have made or broken one.
func (ix *Index) findKnots(suspects []*Node) {
	if len(suspects) == 0 {
		return
	}
	ix.thawShelf(knotShelf)
	t, before := tarjan{graph: new(Proposal), visits: map[*Node]*[3]visit{}}, ix.knotted
	for _, n := range slices.Concat(before, slices.DeleteFunc(suspects, (*Node).cannotBeKnotted)) {
		t.search(vertex{n, start})
		t.search(vertex{n, childrenDone})
		t.search(vertex{n, finish})
	}
	ix.knotted = nil
	for _, n := range before {
		n.knot = nil
	}
	if len(t.knotted) > 0 {
		ix.tie(&t)
	}
	ix.touch(before...)
	ix.touch(ix.knotted...)
}

// tie gives each member of the knots that were found its knot's cycle, which starts from the least vertex.
func (ix *Index) tie(t *tarjan) {
	var members []vertex
	for n, visits := range t.visits {
		for m, v := range visits {
			if t.knotted[v.knot] {
				members = append(members, vertex{n, moment(m)})
			}
		}
	}
	slices.SortFunc(members, compareVertices)
	cycles := map[int32]*Cycle{}
	for _, v := range members {
		knot := t.at(v).knot
		if cycles[knot] == nil {
			cycles[knot] = t.cycleThrough(v)
		}
		if v.node.knot == nil {
			v.node.knot, ix.knotted = cycles[knot], append(ix.knotted, v.node)
		}
	}
}

// cannotBeKnotted rules out, at once, the many issues with no children that nothing waits for or that wait for nothing.
func (n *Node) cannotBeKnotted() bool {
	if n.children.size() > 0 {
		return false
	}
	if !n.Unfinished() || !n.held.blocked && len(n.out()) == 0 && len(n.parents) == 0 {
		return true
	}
	// A cycle comes back by an edge to the issue or to an ancestor. Any but a short, plain line of those is left to the search.
	for p, steps := n, 0; p.dependents.size() == 0 && len(p.parents) <= 1 && steps < 8; p, steps = p.parents[0], steps+1 {
		if len(p.parents) == 0 {
			return true
		}
	}
	return false
}
