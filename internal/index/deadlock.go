package index

import (
	"cmp"
	"slices"
	"strings"

	"github.com/crumbs-tracker/crumbs/internal/event"
	"github.com/crumbs-tracker/crumbs/pkg/crumb"
)

// An issue passes three moments, each of which needs others to have passed
// first. A deadlock is a cycle among them:
//
//	start     needs each parent's start, and whatever the issue's edges wait for
//	children  needs each child's finish
//	finish    needs the issue's own start and children
type moment uint8

const (
	start moment = iota
	childrenDone
	finish
)

type vertex struct {
	node   *Node
	moment moment
}

// compareVertices makes the cycle that is told the same in whatever order the lines came.
func compareVertices(a, b vertex) int {
	return cmp.Or(strings.Compare(a.node.ID, b.node.ID), cmp.Compare(a.moment, b.moment))
}

type arc struct{ from, to vertex }

// Proposal is a change to the graph, to be checked for deadlocks before it is written.
// The zero Proposal is the graph as it stands.
type Proposal struct {
	added    map[vertex][]vertex
	arcs     []arc
	moved    map[*Node]bool
	reopened map[*Node]bool
	revives  bool
	// dropped has the lines of the edges that go.
	dropped map[*event.Line]bool
}

// Draft returns a node that stands for an issue about to be created.
func Draft(id string) *Node {
	n := &Node{ID: id}
	n.reset()
	n.exists = true
	return n
}

func (p *Proposal) add(from, to vertex) {
	if p.added == nil {
		p.added = map[vertex][]vertex{}
	}
	p.added[from], p.arcs = append(p.added[from], to), append(p.arcs, arc{from, to})
}

// AddEdge proposes a dependency.
func (p *Proposal) AddEdge(from, to *Node, depType crumb.DepType) {
	if depType == crumb.ParentChild {
		p.add(vertex{from, start}, vertex{to, start})
		p.add(vertex{to, childrenDone}, vertex{from, finish})
	} else if target, waits := p.awaited(&Edge{To: to, Type: depType}); waits && p.unfinished(from) {
		p.add(vertex{from, start}, target)
	}
}

// Move proposes a new first parent, or none, in place of the present one.
func (p *Proposal) Move(n, parent *Node) {
	if p.moved == nil {
		p.moved = map[*Node]bool{}
	}
	p.moved[n] = true
	if parent != nil {
		p.AddEdge(n, parent, crumb.ParentChild)
	}
}

// Relink proposes that an issue have these edges in place of its own.
func (p *Proposal) Relink(n *Node, edges []Edge) {
	among := func(all []Edge, e Edge) bool {
		return slices.ContainsFunc(all, func(other Edge) bool { return other.To == e.To && other.Type == e.Type && other.AnyChild == e.AnyChild })
	}
	if p.dropped == nil {
		p.dropped = map[*event.Line]bool{}
	}
	for _, e := range n.Edges() {
		p.dropped[e.Line] = !among(edges, e)
	}
	for _, e := range edges {
		if !among(n.EdgesTo(e.To), e) && p.live(e.To) {
			p.AddEdge(n, e.To, e.Type)
		}
	}
}

// Reopen proposes that a closed, pinned or deleted issue be waited for again.
func (p *Proposal) Reopen(n *Node) {
	if p.reopened == nil {
		p.reopened = map[*Node]bool{}
	}
	p.reopened[n], p.revives = true, p.revives || !n.Live()
	p.add(vertex{n, finish}, vertex{n, start})
	p.add(vertex{n, finish}, vertex{n, childrenDone})
	for _, e := range n.out() {
		if target, waits := p.awaited(&e); waits {
			p.add(vertex{n, start}, target)
		}
	}
}

func (p *Proposal) unfinished(n *Node) bool { return n.Unfinished() || p.reopened[n] }

func (p *Proposal) live(n *Node) bool { return n.Live() || p.reopened[n] }

// awaited returns the moment that an edge waits for. An any-children edge
// waits for no one child, unless there is just one.
func (p *Proposal) awaited(e *Edge) (vertex, bool) {
	switch {
	case e.removed || p.dropped[e.Line] || !p.live(e.To) || !e.Type.CanWait():
		return vertex{}, false
	case e.Type == crumb.WaitsFor:
		return vertex{e.To, childrenDone}, !e.AnyChild || e.To.closed == 0 && e.To.unfinished == 1
	default:
		return vertex{e.To, finish}, e.Type != crumb.Blocks || e.To.Status != crumb.Pinned || p.reopened[e.To]
	}
}

// needs appends to buf the moments that v waits for.
func (p *Proposal) needs(buf []vertex, v vertex) []vertex {
	n := v.node
	switch v.moment {
	case start:
		for _, parent := range n.parents {
			if p.live(parent) && (parent != n.parent || !p.moved[n]) {
				buf = append(buf, vertex{parent, start})
			}
		}
		edges := n.out()
		for i := range edges {
			if target, waits := p.awaited(&edges[i]); waits && p.unfinished(n) {
				buf = append(buf, target)
			}
		}
	case childrenDone:
		for _, child := range n.below() {
			if p.unfinished(child) && (child.parent != n || !p.moved[child]) {
				buf = append(buf, vertex{child, finish})
			}
		}
	case finish:
		if p.unfinished(n) {
			buf = append(buf, vertex{n, start}, vertex{n, childrenDone})
		}
	}
	return append(buf, p.added[v]...)
}

// Deadlock returns a cycle that the proposal would close, or nil.
func (p *Proposal) Deadlock() *Cycle {
	if p.plainlySafe() {
		return nil
	}
	t := tarjan{graph: p, visits: map[*Node]*[3]visit{}}
	for _, a := range p.arcs {
		if t.search(a.to); t.at(a.from).knot == t.at(a.to).knot {
			return t.cycleBy(a)
		}
	}
	return nil
}

// plainlySafe looks from the other end: few issues lead back to most, while a
// target may wait on a chain of any length. A cycle needs a way from the end of
// some new arc to the start of one, and every way runs along these links.
func (p *Proposal) plainlySafe() bool {
	if len(p.arcs) > 16 || p.revives {
		return false
	}
	for _, a := range p.arcs {
		budget := fewIssues
		if a.to.node.thawed != nil {
			budget = 8 // each would have to be read back
		}
		leadHere, whole := reachWithin(a.from.node, func(n *Node) []*Node { return slices.Concat(n.behind(), n.parents, n.below()) },
			func(n *Node) int { return n.dependents.size() + len(n.parents) + n.children.size() }, budget)
		if !whole || slices.ContainsFunc(p.arcs, func(b arc) bool { return b.to.node == a.from.node || slices.Contains(leadHere, b.to.node) }) {
			return false
		}
	}
	return true
}

// path returns a shortest path with both its ends, through vertices that within accepts.
func (p *Proposal) path(from, to vertex, within func(vertex) bool) []vertex {
	cameFrom := map[vertex]vertex{from: from}
	var buf []vertex
	for queue := []vertex{from}; len(queue) > 0; queue = queue[1:] {
		if v := queue[0]; v == to {
			path := []vertex{v}
			for ; v != from; v = cameFrom[v] {
				path = append(path, cameFrom[v])
			}
			slices.Reverse(path)
			return path
		}
		buf = p.needs(buf[:0], queue[0])
		slices.SortFunc(buf, compareVertices)
		for _, next := range buf {
			if _, seen := cameFrom[next]; !seen && within(next) {
				cameFrom[next], queue = queue[0], append(queue, next)
			}
		}
	}
	return nil
}

// Cycle is a path of waiting that ends where it began.
type Cycle struct {
	path []vertex
	// told is what String returns, since every member of a deadlock is told the same.
	told string
}

// First is the issue at which the cycle begins.
func (c *Cycle) First() *Node { return c.path[0].node }

// String tells the cycle step by step, with the middle of a long one left out.
func (c *Cycle) String() string { return c.told }

func tell(path []vertex) string {
	var steps []string
	for i, to := range path[1:] {
		switch from := path[i]; {
		case from.moment == finish:
		case from.moment == childrenDone:
			steps = append(steps, from.node.ID+" is not done before its child "+to.node.ID)
		case to.moment == start:
			steps = append(steps, from.node.ID+" waits with its parent "+to.node.ID)
		default:
			steps = append(steps, from.node.ID+" waits for "+to.node.ID)
		}
	}
	if len(steps) > 24 {
		steps = slices.Concat(steps[:12], []string{"…"}, steps[len(steps)-12:])
	}
	return strings.Join(steps, " → ")
}
