package index

import (
	"cmp"
	"container/heap"
	"fmt"
	"slices"
	"strings"
	"time"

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

// waiting reports whether the edge holds up its source.
func (e *Edge) waiting() bool {
	if e.removed || e.To.standing == gone {
		return false
	}
	switch e.Type {
	case crumb.Blocks:
		return e.To.standing == active
	case crumb.ConditionalBlocks:
		return e.To.standing != closed || !crumb.IsFailure(e.To.CloseReason)
	case crumb.WaitsFor:
		return e.anyChild && e.To.closed == 0 || !e.anyChild && e.To.unfinished > 0
	default:
		return false
	}
}

func (n *Node) ownHold() (h hold) {
	if !n.Unfinished() {
		return h
	}
	h.blocked = n.Status == crumb.Blocked || slices.ContainsFunc(n.edges, func(e Edge) bool { return e.waiting() })
	if n.Status == crumb.Deferred {
		h.until = event.Never
	} else if n.DeferUntil != nil {
		h.until = event.At(*n.DeferUntil)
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
			if p.standing != gone {
				n.held = n.held.and(p.held)
			}
		}
		if n.held != (hold{}) && len(n.children) > 0 {
			queue = append(queue, n)
		}
	}
	// The longest deferral is spread first, so that no node is raised many times.
	slices.SortFunc(queue, func(a, b *Node) int { return cmp.Compare(a.held.until, b.held.until) })
	for len(queue) > 0 {
		n := queue[len(queue)-1]
		if queue = queue[:len(queue)-1]; n.standing == gone {
			continue
		}
		for _, child := range n.children {
			if raised := child.held.and(n.held); raised != child.held {
				child.held, queue = raised, append(queue, child)
			}
		}
	}
}

// startable is every rule of readiness but the one about types.
func (n *Node) startable(now event.Time) bool {
	return n.Status == crumb.Open && n.unhindered(now)
}

func (n *Node) unhindered(now event.Time) bool {
	return n.exists && !n.held.blocked && n.held.until <= now && !n.NotWork && !n.Exhausted()
}

// Resumable reports whether the issue is in progress, and would be ready if it were released.
func (ix *Index) Resumable(n *Node) bool {
	return n.Status == crumb.InProgress && n.unhindered(ix.now) && isWork(n.Type)
}

func isWork(t crumb.Type) bool { return t != crumb.Epic && !t.IsPlumbing() }

// holders returns the issue and those of its ancestors that have a hold of their own, nearest first.
func (n *Node) holders() []*Node {
	found := []*Node{n}
	if len(n.parents) > 0 {
		above, _ := reach(n, func(n *Node) []*Node {
			if len(n.parents) == 1 && n.landmark != nil {
				return []*Node{n.landmark}
			}
			return n.parents
		}, -1)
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
	for _, holder := range n.holders() {
		if holder != n && holder.Status == crumb.Blocked {
			blockers = append(blockers, holder)
		}
		holder.eachAwaited(func(blocker *Node) { blockers = append(blockers, blocker) })
	}
	slices.SortFunc(blockers, ByID.compare())
	return slices.Compact(blockers)
}

// eachAwaited visits the unfinished issues that the node's own edges wait for, some more than once.
func (n *Node) eachAwaited(visit func(*Node)) {
	for _, e := range n.edges {
		switch {
		case !e.waiting():
		case e.To.Unfinished():
			visit(e.To)
		case e.Type == crumb.WaitsFor:
			for _, child := range e.To.children {
				if child.Unfinished() {
					visit(child)
				}
			}
		}
	}
}

// WhyNotReady says in words what keeps the issue from being ready, or "" if nothing does.
func (ix *Index) WhyNotReady(n *Node) string {
	var reasons []string
	if n.Status != crumb.Open {
		reasons = append(reasons, "its status is "+string(n.Status))
	}
	for _, holder := range n.holders() {
		who := "it"
		if holder != n {
			who = "its ancestor " + holder.ID
			if holder.Status == crumb.Blocked || holder.Status == crumb.Deferred {
				reasons = append(reasons, who+" is "+string(holder.Status))
			}
		}
		if holder.Status != crumb.Deferred && holder.own.until > ix.now {
			reasons = append(reasons, who+" is deferred until "+holder.DeferUntil.Format(time.RFC3339))
		}
		if waits := holder.waits(); waits != "" {
			reasons = append(reasons, who+" waits for "+waits)
		}
	}
	if n.Type == crumb.Epic {
		reasons = append(reasons, "it is an epic, so the work is in its children")
	} else if n.Type.IsPlumbing() {
		reasons = append(reasons, "its type, "+string(n.Type)+", is not work")
	}
	if n.NotWork {
		reasons = append(reasons, "beads marks it as ephemeral, pinned or a template")
	}
	if n.Exhausted() {
		reasons = append(reasons, fmt.Sprintf("its gate has used %d of %d attempts (reset with: cr update %s --attempts 0)", n.Attempts, n.MaxAttempts, n.ID))
	}
	return strings.Join(reasons, "; ")
}

func (n *Node) waits() string {
	var targets []string
	for _, e := range n.Edges() {
		switch {
		case !e.waiting():
		case e.Type == crumb.ConditionalBlocks:
			targets = append(targets, e.To.ID+" to close as a failure")
		case e.anyChild:
			targets = append(targets, "any child of "+e.To.ID)
		case e.Type == crumb.WaitsFor:
			targets = append(targets, "the children of "+e.To.ID)
		default:
			targets = append(targets, e.To.ID)
		}
	}
	return strings.Join(targets, ", ")
}

// deferrals is a heap of the times at which an issue may become ready with no event.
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
	if len(ix.deferrals) == 0 {
		return event.Never
	}
	return ix.deferrals[0].until
}
