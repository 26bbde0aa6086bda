package index

import (
	"slices"
	"strings"

	"github.com/crumbs-tracker/crumbs/internal/event"
	"github.com/crumbs-tracker/crumbs/pkg/crumb"
)

// stage is what an issue's parents and dependents care about.
type stage uint8

const (
	gone stage = iota
	active
	pinned
	closed
)

func (n *Node) stageNow() stage {
	switch {
	case !n.Live():
		return gone
	case n.Status == crumb.Pinned:
		return pinned
	case n.Status == crumb.Closed:
		return closed
	default:
		return active
	}
}

func (ix *Index) setDirty(n *Node) {
	if !n.dirty {
		n.dirty, ix.dirty = true, append(ix.dirty, n)
	}
}

func (ix *Index) setStale(n *Node) {
	n.stale = true
	ix.setDirty(n)
}

// touch queues a node to have its holds, readiness and place in the listings checked.
func (ix *Index) touch(nodes ...*Node) {
	for _, n := range nodes {
		if !n.touched {
			n.touched, ix.touched = true, append(ix.touched, n)
		}
	}
}

// Settle works out what follows from the lines added since the last call, and
// from the clock having reached now.
func (ix *Index) Settle(now event.Time) Delta {
	ix.now = now
	ix.placeBound()
	ix.touch(ix.deferrals.due(now)...)
	ix.wakeSaved()

	var (
		moved    []*Node // the roots of the subtrees whose inheritance may have changed
		relinked []*Node // the nodes that may have made or broken a deadlock
	)
	// A change of name moves loose lines, whose old and new issues are then stale.
	for again := true; again; {
		again = false
		for _, n := range ix.dirty {
			if n.stale {
				ix.replay(n)
			}
			again = ix.followName(n) || again
		}
	}
	for _, n := range ix.dirty {
		if n.rewired || n.stageNow() != n.stage || n.ID != n.filed.id {
			relinked = append(relinked, n)
		}
		if ix.relate(n) {
			moved = append(moved, n)
		}
		ix.noteStray(n)
	}
	for _, n := range ix.touched {
		if own := n.ownHold(); own != n.own {
			n.own, moved = own, append(moved, n)
		}
	}
	subtrees := ix.subtrees(moved)
	ix.placeInHierarchy(subtrees)
	ix.inherit(subtrees)
	ix.touch(subtrees...)
	ix.findKnots(append(relinked, ix.narrowed...))
	ix.sumUsage()

	delta := ix.refile()
	ix.grams.outdate(ix.dirty)
	for _, n := range ix.dirty {
		n.dirty = false
	}
	if ix.saved != nil && len(ix.touched) > 0 {
		ix.saved.changed = len(ix.nodes)
	}
	ix.dirty, ix.touched, ix.narrowed = nil, nil, nil
	return delta
}

// relate updates the node's links and its parents' counts, and touches whatever
// depends on them. It reports whether what the node passes down the hierarchy may have changed.
func (ix *Index) relate(n *Node) (moved bool) {
	ix.touch(n)
	stage, parent, parents := n.stageNow(), n.parent, n.parents
	if n.rewired {
		n.rewired = false
		n.compactEdges()
		parent, parents = ix.parentsOf(n)
		ix.linkTargets(n)
	}
	reparented := parent != n.parent || !slices.Equal(parents, n.parents)
	renamed := n.ID != n.filed.id
	moved = reparented || renamed || (stage == gone) != (n.stage == gone) || n.Type != n.filed.issueType
	if renamed || stage != n.stage || stage == closed { // the close reason may have changed too
		ix.touch(n.behind()...)
	}
	if stage == n.stage && !reparented && !renamed {
		return moved
	}
	if ix.hasUsage && (reparented || (stage == gone) != (n.stage == gone)) && (n.usage != nil || n.children.size() > 0) {
		ix.unsummed, ix.regrouped = append(ix.unsummed, n, n.parent), true
	}
	ix.count(n, -1)
	if reparented {
		for _, p := range n.parents {
			p.children.remove(n)
		}
		for _, p := range parents {
			p.children.add(n)
		}
	}
	n.stage, n.parent, n.parents = stage, parent, parents
	ix.count(n, +1)
	return moved
}

// count adds the node to its parents' tallies, or takes it out.
func (ix *Index) count(n *Node, step int32) {
	if n.stage == gone {
		return
	}
	for _, p := range n.parents {
		tally := &p.unfinished
		if n.stage == closed {
			tally = &p.closed
		}
		*tally += step
		ix.touch(p)
		if p.closed == 0 && p.unfinished == 1 && p.dependents.size() > 0 {
			ix.narrowed = append(ix.narrowed, p)
		}
		// A waits-for edge asks only whether there is any. But once its target
		// is finished, the unfinished children are named as the blockers.
		if *tally == 0 || *tally == step || n.stage != closed && !p.Unfinished() {
			ix.touch(p.behind()...)
		}
	}
}

func (ix *Index) parentsOf(n *Node) (parent *Node, parents []*Node) {
	if n.Parent.ID != "" {
		parent = ix.resolve(n.Parent)
	}
	for _, e := range n.out() {
		if e.Type == crumb.ParentChild && !e.removed && e.To != parent {
			parents = append(parents, e.To)
		}
	}
	// The edges are in the order in which their targets were first read.
	slices.SortFunc(parents, func(a, b *Node) int { return strings.Compare(a.UID, b.UID) })
	if parent != nil {
		parents = slices.Insert(parents, 0, parent)
	}
	return parent, parents
}

// linkTargets brings the dependents of the node's targets in line with its edges.
func (ix *Index) linkTargets(n *Node) {
	targets := targetsOf(n.out())
	// Both lists are sorted by seq.
	for old, now := n.targets, targets; len(old)+len(now) > 0; {
		switch {
		case len(now) == 0 || len(old) > 0 && old[0].seq < now[0].seq:
			old[0].dependents.remove(n)
			old = old[1:]
		case len(old) == 0 || now[0].seq < old[0].seq:
			now[0].dependents.add(n)
			now = now[1:]
		default:
			old, now = old[1:], now[1:]
		}
	}
	n.targets = targets
}

// targetsOf returns the far ends of compacted edges, each once.
func targetsOf(edges []Edge) (targets []*Node) {
	for _, e := range edges {
		if !e.removed && (len(targets) == 0 || targets[len(targets)-1] != e.To) {
			targets = append(targets, e.To)
		}
	}
	return targets
}

func (ix *Index) noteStray(n *Node) {
	if !n.exists && n.lines != nil {
		ix.strays[n] = struct{}{}
	} else if len(ix.strays) > 0 {
		delete(ix.strays, n)
	}
}
