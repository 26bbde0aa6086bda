package index

import "slices"

// Cycles returns one cycle for each knot of waiting, or parent loop, that one of the issues is in.
func Cycles(issues []*Node) []*Cycle {
	t := tarjan{graph: new(Proposal), visits: make(map[*Node]*[3]visit, len(issues))}
	var cycles []*Cycle
	for _, n := range issues {
		// Every deadlock keeps some issue from starting, so the starts find them all.
		v := vertex{n, start}
		t.search(v)
		if t.knotted[t.at(v).knot] {
			delete(t.knotted, t.at(v).knot)
			cycles = append(cycles, t.cycleThrough(v))
		}
	}
	return cycles
}

// tarjan finds strongly connected components without recursion, so that a chain of any length fits.
type tarjan struct {
	graph   *Proposal
	visits  map[*Node]*[3]visit
	count   int32
	open    []vertex
	knotted map[int32]bool
}

// visit numbers a vertex. knot is 0 until its component is complete.
type visit struct{ order, low, knot int32 }

func (t *tarjan) at(v vertex) *visit {
	visits := t.visits[v.node]
	if visits == nil {
		visits = new([3]visit)
		t.visits[v.node] = visits
	}
	return &visits[v.moment]
}

func (t *tarjan) search(root vertex) {
	type frame struct {
		vertex
		visit *visit
		// pending is where the vertex's arcs start in the shared stack.
		pending int
		selfArc bool
	}
	var (
		frames []frame
		arcs   []vertex
	)
	enter := func(v vertex, at *visit) {
		t.count++
		at.order, at.low = t.count, t.count
		t.open, frames = append(t.open, v), append(frames, frame{vertex: v, visit: at, pending: len(arcs)})
		arcs = t.graph.needs(arcs, v)
	}
	if at := t.at(root); at.order == 0 {
		enter(root, at)
	}
	for len(frames) > 0 {
		f := &frames[len(frames)-1]
		if len(arcs) > f.pending {
			next := arcs[len(arcs)-1]
			arcs, f.selfArc = arcs[:len(arcs)-1], f.selfArc || next == f.vertex
			if at := t.at(next); at.order == 0 {
				enter(next, at)
			} else if at.knot == 0 {
				f.visit.low = min(f.visit.low, at.order)
			}
			continue
		}
		frames = frames[:len(frames)-1]
		if f.visit.low == f.visit.order {
			t.closeKnot(f.vertex, f.visit.order, f.selfArc)
		} else {
			parent := frames[len(frames)-1].visit
			parent.low = min(parent.low, f.visit.low)
		}
	}
}

func (t *tarjan) closeKnot(root vertex, knot int32, selfArc bool) {
	if selfArc || t.open[len(t.open)-1] != root {
		if t.knotted == nil {
			t.knotted = map[int32]bool{}
		}
		t.knotted[knot] = true
	}
	for done := false; !done; t.open = t.open[:len(t.open)-1] {
		v := t.open[len(t.open)-1]
		t.at(v).knot, done = knot, v == root
	}
}

// cycleThrough returns a cycle from v, which is in a knot, back to it.
func (t *tarjan) cycleThrough(v vertex) *Cycle {
	exits := slices.DeleteFunc(t.graph.needs(nil, v), func(next vertex) bool { return t.at(next).knot != t.at(v).knot })
	return t.cycleBy(arc{v, slices.MinFunc(exits, compareVertices)})
}

// cycleBy returns a cycle that begins with an arc inside a knot.
func (t *tarjan) cycleBy(a arc) *Cycle {
	within := func(v vertex) bool { return t.at(v).knot == t.at(a.from).knot }
	path := append([]vertex{a.from}, t.graph.path(a.to, a.from, within)...)
	return &Cycle{path, tell(path)}
}
