package index

import (
	"iter"
	"slices"

	"github.com/crumbs-tracker/crumbs/internal/parallel"
)

// Matches is Search for issues that are in order already. It reads their texts only as far as its reader
// goes, so a page of a common word costs no more than one of a rare word. Unless ranked, it keeps their order.
// pause is that of a Query.
func (ix *Index) Matches(words []string, ordered iter.Seq[*Node], ranked bool, pause func()) iter.Seq[*Node] {
	possible := make([]bool, len(ix.all()))
	for _, n := range ix.mayHave(words) {
		possible[n.seq] = true
	}
	var groups [2][]*Node
	for n := range ordered {
		switch {
		case !possible[n.seq]:
		case ranked && !n.Unfinished():
			groups[1] = append(groups[1], n)
		default:
			groups[0] = append(groups[0], n)
		}
	}
	inHeading := func(n *Node) bool { return hasAll(n.heading(), words) }
	tests := []func(*Node) bool{inHeading, func(n *Node) bool { return !inHeading(n) && n.hasInText(words) }}
	if !ranked {
		tests = []func(*Node) bool{func(n *Node) bool { return inHeading(n) || n.hasInText(words) }}
	}
	return func(yield func(*Node) bool) {
		for _, group := range groups {
			for _, test := range tests {
				if !eachPassing(group, test, yield, pause) {
					return
				}
			}
		}
	}
}

// eachPassing tests nodes on all cores, in batches that grow, and reports whether yield wants more.
func eachPassing(nodes []*Node, test, yield func(*Node) bool, pause func()) bool {
	for size := 32; len(nodes) > 0; size += size / 2 {
		batch := nodes[:min(size, len(nodes))]
		nodes = nodes[len(batch):]
		for _, n := range slices.Concat(parallel.Relay(batch, 64, func(some []*Node) []*Node {
			if pause != nil && size > pauseEvery {
				pause()
			}
			return slices.DeleteFunc(slices.Clone(some), func(n *Node) bool { return !test(n) })
		})...) {
			if !yield(n) {
				return false
			}
		}
	}
	return true
}
