package index

import (
	"cmp"
	"container/heap"
	"slices"

	"github.com/crumbs-tracker/crumbs/internal/event"
	"github.com/crumbs-tracker/crumbs/pkg/crumb"
)

// hold is what keeps an issue, and everything below it, from starting.
type hold struct {
	until   event.Time
	blocked bool
}

func (h hold) and(other hold) hold {
	return hold{max(h.until, other.until), h.blocked || other.blocked}
}

// Waiting reports whether the edge holds up its source.
func (e *Edge) Waiting() bool {
	if e.removed || e.To.stage == gone {
		return false
	}
	switch e.Type {
	case crumb.Blocks:
		return e.To.stage == active
	case crumb.ConditionalBlocks:
		return e.To.stage != closed || !crumb.IsFailure(e.To.CloseReason)
	case crumb.WaitsFor:
		return e.AnyChild && e.To.closed == 0 || !e.AnyChild && e.To.unfinished > 0
	default:
		return false
	}
}

func (n *Node) ownHold() (h hold) {
	if !n.Unfinished() {
		return h
	}
	h.blocked = n.Status == crumb.Blocked || slices.ContainsFunc(n.out(), func(e Edge) bool { return e.Waiting() })
	if n.DeferUntil != nil {
		h.until = event.At(*n.DeferUntil)
	} else if n.Status == crumb.Deferred {
		h.until = event.Never
	}
	return h
}

// inherit recomputes held for whole subtrees. It starts from each node's own
// hold and only ever adds, so a parent loop cannot keep a lifted hold alive.
func (ix *Index) inherit(nodes []*Node) {
	for _, n := range nodes {
		n.held = n.own
	}
	var queue []*Node
	for _, n := range nodes {
		for _, p := range n.parents {
			if p.stage != gone {
				n.held = n.held.and(p.held)
			}
		}
		if n.held != (hold{}) && n.children.size() > 0 {
			queue = append(queue, n)
		}
	}
	// The longest deferral is spread first, so that no node is raised many times.
	slices.SortFunc(queue, func(a, b *Node) int { return cmp.Compare(a.held.until, b.held.until) })
	for len(queue) > 0 {
		n := queue[len(queue)-1]
		queue = queue[:len(queue)-1]
		if n.stage == gone {
			continue
		}
		for _, child := range n.below() {
			if raised := child.held.and(n.held); raised != child.held {
				child.held, queue = raised, append(queue, child)
			}
		}
	}
}

// startable is every rule of readiness but the one about types.
func (n *Node) startable(now event.Time) bool {
	return (n.Status == crumb.Open || n.Status == crumb.Deferred) && n.unhindered(now)
}

func (n *Node) unhindered(now event.Time) bool {
	return n.exists && !n.held.blocked && n.held.until <= now && !n.NotWork && !n.Exhausted()
}

// Resumable reports whether the issue is in progress, and would be startable if it were released.
func (ix *Index) Resumable(n *Node) bool {
	return n.Status == crumb.InProgress && n.unhindered(ix.now)
}

// Startable reports whether the issue would be ready if its type counted as work.
func (ix *Index) Startable(n *Node) bool { return n.startable(ix.now) }

func isWork(t crumb.Type) bool { return t != crumb.Epic && !t.IsPlumbing() }

// HoldSources returns the issue and those of its ancestors that have a hold of their own, nearest first.
func (n *Node) HoldSources() []*Node {
	found := []*Node{n}
	if len(n.parents) > 0 {
		above := reach(n, func(n *Node) []*Node {
			if len(n.parents) == 1 && n.landmark != nil {
				return []*Node{n.landmark}
			}
			return n.parents
		})
		found = append(found, above...)
	}
	return slices.DeleteFunc(found, func(n *Node) bool { return n.own == hold{} })
}

// Blockers returns the unfinished issues that hold this one up, inherited ones too.
func (n *Node) Blockers() []*Node {
	if !n.Blocked() {
		return nil
	}
	var blockers []*Node
	for _, source := range n.HoldSources() {
		if source != n && source.Status == crumb.Blocked {
			blockers = append(blockers, source)
		}
		source.eachAwaited(func(blocker *Node) { blockers = append(blockers, blocker) })
	}
	slices.SortFunc(blockers, ByID.compare())
	return slices.Compact(blockers)
}

// eachAwaited visits the unfinished issues that the node's own edges wait for, some more than once.
func (n *Node) eachAwaited(visit func(*Node)) {
	for _, e := range n.out() {
		switch {
		case !e.Waiting():
		case e.To.Unfinished():
			visit(e.To)
		case e.Type == crumb.WaitsFor:
			for _, child := range e.To.below() {
				if child.Unfinished() {
					visit(child)
				}
			}
		}
	}
}

// Deferred reports whether the issue's own deferral has yet to run out.
func (ix *Index) Deferred(n *Node) bool { return n.own.until > ix.now }

// deferrals is a heap of the times at which an issue may become ready, or its claim lapse, with no event.
type deferrals []deferral

type deferral struct {
	until event.Time
	node  *Node
}

func (d *deferrals) Len() int           { return len(*d) }
func (d *deferrals) Less(i, j int) bool { return (*d)[i].until < (*d)[j].until }
func (d *deferrals) Swap(i, j int)      { (*d)[i], (*d)[j] = (*d)[j], (*d)[i] }
func (d *deferrals) Push(x any)         { *d = append(*d, x.(deferral)) }

func (d *deferrals) Pop() any {
	last := (*d)[len(*d)-1]
	*d = (*d)[:len(*d)-1]
	return last
}

func (d *deferrals) due(now event.Time) (nodes []*Node) {
	for len(*d) > 0 && (*d)[0].until <= now {
		nodes = append(nodes, heap.Pop(d).(deferral).node)
	}
	return nodes
}

// NextDeferral is when Settle must next run even if no line arrives, or event.Never.
func (ix *Index) NextDeferral() event.Time {
	next := event.Never
	if ix.saved != nil {
		next = ix.saved.nextWake
	}
	if len(ix.deferrals) > 0 {
		next = min(next, ix.deferrals[0].until)
	}
	return next
}
