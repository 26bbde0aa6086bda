package index

import (
	"slices"

	"github.com/crumbs-tracker/crumbs/pkg/crumb"
)

// Causes is what stands between an issue and its being finished.
type Causes struct {
	// Roots hold something up, and wait for no other issue themselves.
	Roots []*Node
	// Unblocks is that of each root, among the issue and those that remain.
	Unblocks []int
	// Chain is the longest run of issues that must be finished one after another. It ends with the issue itself.
	Chain []*Node
	// Remaining counts the other issues that must be finished first.
	Remaining int
}

// waitsFor appends to buf what v needs. Unlike a search for deadlocks, it counts each child that could open an any-children gate.
func (v vertex) waitsFor(buf []vertex) []vertex {
	n, from := v.node, len(buf)
	if v.moment == finish {
		buf = append(buf, vertex{n, start})
		for _, child := range n.below() {
			if child.Unfinished() {
				buf = append(buf, vertex{child, finish})
			}
		}
	} else {
		for _, parent := range n.parents {
			if parent.Live() && parent.held != (hold{}) {
				buf = append(buf, vertex{parent, start})
			}
		}
		if n.Unfinished() {
			n.eachNeeded(func(needed *Node) { buf = append(buf, vertex{needed, finish}) })
		}
	}
	slices.SortFunc(buf[from:], compareVertices)
	return buf
}

// eachNeeded is eachAwaited, but names the children that a waits-for edge waits for and not their parent.
func (n *Node) eachNeeded(visit func(*Node)) {
	for _, e := range n.out() {
		switch {
		case !e.Waiting():
		case e.Type == crumb.WaitsFor:
			for _, child := range e.To.below() {
				if child.Unfinished() {
					visit(child)
				}
			}
		case e.To.Unfinished():
			visit(e.To)
		}
	}
}

// cause is what a walk has found out about a vertex.
type cause struct {
	vertex
	needs []*cause
	// length is the number of issues in the longest chain that ends here, and next is the way along it.
	length int
	next   *cause
	done   bool
	// awaited is set if an edge waits for it, or for an issue above it.
	awaited bool
}

// Causes walks all that the issue needs, each part once and without recursion.
func (ix *Index) Causes(n *Node) (c Causes) {
	if !n.Unfinished() {
		return c
	}
	order, found := ix.walkCauses(vertex{n, finish})
	seen := map[*Node]bool{}
	for _, at := range slices.Backward(order) {
		for _, need := range at.needs {
			need.awaited = need.awaited || need.moment == finish && (at.awaited || at.moment == start)
		}
		m := at.node
		if at.moment == finish && m != n {
			c.Remaining++
		}
		// An issue can be held by itself: by its status or date, or by an edge that nothing will free.
		isHeld := m.Stuck() || ix.Deferred(m) || at.moment == start && m.own.blocked && !slices.ContainsFunc(at.needs, (*cause).isFinish)
		if (isHeld || at.awaited && !m.Blocked() && !m.HasUnfinishedChild()) && m.Unfinished() && !seen[m] {
			seen[m], c.Roots = true, append(c.Roots, m)
		}
	}
	for at := order[len(order)-1]; at != nil; at = at.next {
		if at.isFinish() {
			c.Chain = append(c.Chain, at.node)
		}
	}
	slices.Reverse(c.Chain)
	ByPriority.Sort(c.Roots)
	c.Unblocks = (&impact{within: found, numbers: byVertex[int32]{nodes: ix.fixedSize()}}).unblocks(c.Roots)
	return c
}

func (c *cause) isFinish() bool { return c.moment == finish }

// walkCauses returns root and all that it needs, each after its own needs. A cycle is cut where the walk closes it.
func (ix *Index) walkCauses(root vertex) (order []*cause, found *byVertex[*cause]) {
	type frame struct {
		*cause
		pending []vertex
	}
	found = &byVertex[*cause]{nodes: ix.fixedSize()}
	found.set(root, &cause{vertex: root})
	for frames := []frame{{found.get(root), root.waitsFor(nil)}}; len(frames) > 0; {
		f := &frames[len(frames)-1]
		if len(f.pending) > 0 {
			v := f.pending[0]
			need := found.get(v)
			known := need != nil
			if !known {
				need = &cause{vertex: v}
				found.set(v, need)
			}
			f.pending, f.needs = f.pending[1:], append(f.needs, need)
			if !known {
				frames = append(frames, frame{need, v.waitsFor(nil)})
			}
			continue
		}
		for _, need := range f.needs {
			if need.done && need.length > f.length {
				f.length, f.next = need.length, need
			}
		}
		if f.isFinish() {
			f.length++
		}
		f.done, order, frames = true, append(order, f.cause), frames[:len(frames)-1]
	}
	return order, found
}
