package index

import (
	"math/bits"
	"slices"
)

// Unblocks counts, for each of the issues, the unfinished ones that cannot start
// until it is finished: directly, through an ancestor, or through others that cannot.
// It follows the graph of deadlock.go backwards. Within a deadlock nothing frees anything.
func (ix *Index) Unblocks(issues []*Node) []int {
	return (&impact{numbers: byVertex[int32]{nodes: ix.fixedSize()}}).unblocks(issues)
}

// byVertex is a map that turns into a table of all vertices once a walk has proved long, since only then does clearing one pay.
type byVertex[T any] struct {
	// nodes is 0 if there can be no table.
	nodes int
	few   map[vertex]T
	all   []T
}

func (b *byVertex[T]) get(v vertex) T {
	if b.all == nil {
		return b.few[v]
	}
	return b.all[3*v.node.seq+int32(v.moment)]
}

func (b *byVertex[T]) set(v vertex, value T) {
	if b.all == nil && b.nodes > 0 && len(b.few) > 3*fewIssues {
		b.all = make([]T, 3*b.nodes)
		for v, value := range b.few {
			b.set(v, value)
		}
	}
	switch {
	case b.all != nil:
		b.all[3*v.node.seq+int32(v.moment)] = value
	case b.few == nil:
		b.few = map[vertex]T{v: value}
	default:
		b.few[v] = value
	}
}

func (g *impact) unblocks(issues []*Node) []int {
	g.steps = make([]step, 1, 3*len(issues)+1)
	var forks []int32
	starts := make([]int32, len(issues))
	for i, n := range issues {
		if n.Unfinished() && n.dependents.size()+len(n.parents) > 0 {
			starts[i] = g.visit(vertex{n, finish})
		}
		if fork := g.steps[starts[i]].fork; fork != 0 {
			forks = append(forks, fork)
		}
	}
	slices.Sort(forks)
	masks := make([]uint64, len(g.steps))
	for some := range slices.Chunk(slices.Compact(forks), 64) {
		g.count(some, masks)
	}
	counts := make([]int, len(issues))
	for i, start := range starts {
		s := &g.steps[start]
		counts[i] = int(s.before + g.steps[s.fork].beyond)
	}
	return counts
}

// impact holds the part of the graph that leads to some issue's start. Each step comes after all that it leads to.
type impact struct {
	// within, if not nil, has the only vertices that count.
	within *byVertex[*cause]
	// numbers has a vertex's place in steps: 0 if it has not been seen, or deadEnd.
	numbers byVertex[int32]
	// steps has nothing at 0.
	steps []step
	arcs  []int32
	// frames and pending are visit's stacks, kept so that each root does not grow its own.
	frames  []visitFrame
	pending []vertex
}

type visitFrame struct {
	vertex
	// from and to bound its arcs in the shared stack, and done is how far they have been followed.
	from, done, to int32
}

const deadEnd = -1

type step struct {
	// from and to bound its arcs.
	from, to int32
	// counts is set for the start of an unfinished issue.
	counts bool
	// A path that does not divide needs no search, which keeps a chain linear. So a step knows
	// the first fork ahead, which may be itself, and how many issues come up to there.
	fork, before int32
	// beyond is how many issues a fork leads to, once they have been counted.
	beyond int32
}

// visit numbers all that root leads to, without recursion, and returns root's number or 0.
func (g *impact) visit(root vertex) int32 {
	frames, arcs := g.frames, g.pending
	enter := func(v vertex) {
		g.numbers.set(v, deadEnd)
		from := int32(len(arcs))
		if g.within == nil || g.within.get(vertex{v.node, start}) != nil || v.moment == childrenDone {
			arcs = v.frees(arcs)
		}
		frames = append(frames, visitFrame{v, from, from, int32(len(arcs))})
	}
	if g.numbers.get(root) == 0 {
		enter(root)
	}
	for len(frames) > 0 {
		f := &frames[len(frames)-1]
		if f.done == f.to {
			g.add(f.vertex, arcs[f.from:f.to])
			frames, arcs = frames[:len(frames)-1], arcs[:f.from]
			continue
		}
		f.done++
		if next := arcs[f.done-1]; g.numbers.get(next) == 0 {
			enter(next)
		}
	}
	g.frames, g.pending = frames, arcs
	return max(g.numbers.get(root), 0)
}

func (g *impact) add(v vertex, frees []vertex) {
	from := int32(len(g.arcs))
	for _, next := range frees {
		if number := g.numbers.get(next); number != deadEnd {
			g.arcs = append(g.arcs, number)
		}
	}
	s := step{from: from, to: int32(len(g.arcs)), counts: v.moment == start && v.node.Unfinished() && (g.within == nil || g.within.get(vertex{v.node, finish}) != nil)}
	switch {
	case s.to-s.from > 1:
		s.fork = int32(len(g.steps))
	case s.to-s.from == 1:
		next := &g.steps[g.arcs[s.from]]
		s.fork, s.before = next.fork, next.before
		if next.counts {
			s.before++
		}
	case !s.counts:
		return
	}
	g.numbers.set(v, int32(len(g.steps)))
	g.steps = append(g.steps, s)
}

// count sets beyond for up to 64 forks, which are in order, in one pass: each has a bit of the masks.
func (g *impact) count(forks []int32, masks []uint64) {
	lowest := forks[0]
	mark := func(s *step, mask uint64) {
		for _, next := range g.arcs[s.from:s.to] {
			masks[next], lowest = masks[next]|mask, min(lowest, next)
		}
	}
	for bit, fork := range forks {
		mark(&g.steps[fork], 1<<bit)
	}
	// Neighbours mostly have one mask, so they are tallied together.
	var (
		run  uint64
		size int32
	)
	tally := func() {
		for ; run != 0; run &= run - 1 {
			g.steps[forks[bits.TrailingZeros64(run)]].beyond += size
		}
	}
	for i := forks[len(forks)-1]; i >= lowest; i-- {
		mask := masks[i]
		if mask == 0 {
			continue
		}
		masks[i] = 0
		mark(&g.steps[i], mask)
		if g.steps[i].counts && mask != run {
			tally()
			run, size = mask, 1
		} else if g.steps[i].counts {
			size++
		}
	}
	tally()
}

// frees appends to buf the moments that wait for v.
func (v vertex) frees(buf []vertex) []vertex {
	n := v.node
	add := func(other *Node, m moment) {
		if other.Live() && (n.knot == nil || other.knot == nil) {
			buf = append(buf, vertex{other, m})
		}
	}
	if v.moment != finish && n.Unfinished() {
		buf = append(buf, vertex{n, finish})
	}
	if v.moment == start {
		for _, child := range n.below() {
			add(child, start)
		}
		return buf
	}
	var asItStands Proposal
	for _, dependent := range n.behind() {
		if dependent.Unfinished() && slices.ContainsFunc(dependent.edgesTo(n), func(e Edge) bool {
			awaited, waits := asItStands.awaited(&e)
			return waits && awaited == v
		}) {
			add(dependent, start)
		}
	}
	for i := 0; i < len(n.parents) && v.moment == finish; i++ {
		add(n.parents[i], childrenDone)
	}
	return buf
}
