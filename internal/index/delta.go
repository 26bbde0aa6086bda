package index

import (
	"github.com/crumbs-tracker/crumbs/internal/event"
	"github.com/crumbs-tracker/crumbs/pkg/crumb"
)

// Delta is what one Settle changed.
type Delta struct {
	// Changed, in an index that was not resumed, has, once each, the issues that got a line and those whose view
	// changed. It may also have a blocked issue whose blockers are the same but
	// hold it up by another way.
	Changed         []*Node
	BecameReady     []*Node
	BecameCloseable []*Node
}

// placeDigest sums up what the view takes from the hierarchy, and from a deadlock.
func (n *Node) placeDigest() uint64 {
	const prime = 0x9e3779b97f4a7c15
	digest := (uint64(n.depth)*prime+uint64(n.closed))*prime + uint64(n.unfinished)
	for _, above := range [...]*Node{n.parent, n.epic} {
		digest *= prime
		if above != nil {
			digest += event.HashID(above.ID)
		}
	}
	if n.knot != nil {
		digest += event.HashID(n.knot.String())
	}
	return (digest*prime+uint64(n.Usage().Cost))*prime + uint64(n.Usage().Tokens)
}

// holdsDigest sums up what the node adds to its own blockers and to those of
// the issues below it, and whom it inherits more from. Whole lists of blockers
// would cost the square of a hierarchy's depth.
func (n *Node) holdsDigest() (digest uint64) {
	if !n.held.blocked {
		return 0
	}
	// The odd factors keep one issue in two roles from summing to the same.
	if n.own.blocked {
		n.eachAwaited(func(blocker *Node) { digest += event.HashID(blocker.ID) })
	}
	if n.Status == crumb.Blocked {
		digest += 0x9e3779b97f4a7c15 * event.HashID(n.ID)
	}
	for _, p := range n.parents {
		if p.Live() && p.held.blocked {
			digest += 0xc2b2ae3d27d4eb4f * event.HashID(p.UID)
		}
	}
	return digest
}

// looksUnlike reports whether the views differ in what other issues decide, readiness and inherited blockers aside.
func (f *filing) looksUnlike(other *filing) bool {
	return f.place != other.place || f.blocked != other.blocked || f.lapsed != other.lapsed || f.blocked && f.holds != other.holds
}

// addBlocked adds to changed the blocked issues at or below the roots that it lacks.
func (ix *Index) addBlocked(changed, roots []*Node) []*Node {
	if len(roots) == 0 {
		return changed
	}
	below := ix.subtrees(roots)
	for _, n := range changed {
		n.visited = 0
	}
	for _, n := range below {
		if n.visited != 0 && n.filed.blocked {
			changed = append(changed, n)
		}
	}
	return changed
}

// Since returns how the index differs from one that was loaded before it, as
// that was at its last Settle. Like Settle, it must not run beside a query.
func (ix *Index) Since(old *Index) (delta Delta) {
	var reheld []*Node
	for n := range ix.All() {
		was := old.ByUID(n.UID)
		if was == nil || was.dirty || was.ready != n.ready || was.ID != n.ID || n.filed.looksUnlike(&was.filed) || was.fingerprint() != n.fingerprint() {
			delta.Changed = append(delta.Changed, n)
		}
		if was == nil || was.filed.holds != n.filed.holds {
			reheld = append(reheld, n)
		}
		if n.ready && (was == nil || !was.ready) {
			delta.BecameReady = append(delta.BecameReady, n)
		}
	}
	delta.Changed = ix.addBlocked(delta.Changed, reheld)
	for was := range old.All() {
		if ix.ByUID(was.UID) == nil {
			delta.Changed = append(delta.Changed, was)
		}
	}
	return delta
}

func (n *Node) fingerprint() (sum uint64) {
	for l := n.lines; l != nil; l = l.next {
		if !l.shadowed {
			sum += event.HashID(l.Raw)
		}
	}
	return sum
}
