package main

import (
	"cmp"
	"slices"

	"github.com/crumbs-tracker/crumbs/pkg/crumb"
)

// answers are what a tracker must say about a project. They are worked out
// here from the rules, with none of the product's code.
type answers struct {
	total, unfinished, blocked, closeEligible, rare int
	// selfBlocked leaves out those that are blocked only through an ancestor, as bd does.
	selfBlocked int
	// next is the issue that claim --next takes.
	next string
	// ready holds ids, in order.
	ready []string
	// probe is the issue to ask about, and root the top of its tree. A real file has
	// no root, and of its answers only total, ready and blocked are known.
	probe, root *issue
	// family counts root with its descendants, and familyReady those of them that are ready.
	family, familyReady int
}

func (g *generator) answers() *answers {
	a := &answers{total: len(g.issues), probe: g.probe, root: g.probe.top()}
	var ready []*issue
	for _, is := range g.issues {
		open, inFamily := is.status != crumb.Closed, is.top() == a.root
		isReady := is.status == crumb.Open && is.kind != crumb.Epic && !is.waits()
		if isReady {
			ready = append(ready, is)
		}
		count(&a.unfinished, open)
		count(&a.blocked, open && is.waits())
		count(&a.selfBlocked, is.hasBlocker())
		count(&a.closeEligible, open && is.children > 0 && is.openChildren == 0)
		count(&a.rare, is.rare)
		count(&a.family, inFamily)
		count(&a.familyReady, inFamily && isReady && is != a.root)
	}
	slices.SortStableFunc(ready, func(a, b *issue) int { return cmp.Compare(a.priority, b.priority) })
	for _, is := range ready {
		a.ready = append(a.ready, is.ID)
		if a.next == "" && is.openChildren == 0 {
			a.next = is.ID
		}
	}
	return a
}

func count(n *int, when bool) {
	if when {
		*n++
	}
}

func (is *issue) top() *issue {
	for is.parent != nil {
		is = is.parent
	}
	return is
}

func (is *issue) hasBlocker() bool {
	return is.status != crumb.Closed && is.blocker != nil && is.blocker.status != crumb.Closed
}

// waits reports whether the issue or an ancestor has a blocker.
func (is *issue) waits() bool {
	for ; is != nil; is = is.parent {
		if is.hasBlocker() {
			return true
		}
	}
	return false
}
