package service

import (
	"iter"
	"slices"

	"github.com/crumbs-tracker/crumbs/internal/index"
	"github.com/crumbs-tracker/crumbs/internal/service/present"
	"github.com/crumbs-tracker/crumbs/internal/store"
	"github.com/crumbs-tracker/crumbs/pkg/crumb"
	"github.com/crumbs-tracker/crumbs/pkg/rpc"
)

// placed is an issue and its place in a tree.
type placed struct {
	*index.Node
	level, branches int
	context         bool
}

func asList(chosen iter.Seq[*index.Node]) iter.Seq[placed] {
	return func(yield func(placed) bool) {
		chosen(func(n *index.Node) bool { return yield(placed{Node: n}) })
	}
}

// above returns the parent that an issue hangs from in a tree. The members of a parent loop have none.
func above(n *index.Node) *index.Node {
	if n.Depth() == 0 {
		return nil
	}
	return n.LiveParent()
}

// asTree hangs each issue from its first parent, and adds the ancestors that were not chosen.
func asTree(chosen iter.Seq[*index.Node], folded []string) iter.Seq[placed] {
	type branch struct {
		node   *index.Node
		chosen bool
		below  []*branch
	}
	top := &branch{}
	branches := map[*index.Node]*branch{nil: top}
	for n := range chosen {
		var lower *branch
		for at, known := n, false; !known; {
			b := branches[at]
			known = b != nil
			if !known {
				b = &branch{node: at}
				branches[at], at = b, above(at)
			}
			if lower == nil {
				b.chosen = true
			} else {
				b.below = append(b.below, lower)
			}
			lower = b
		}
	}
	return func(yield func(placed) bool) {
		for stack := [][]*branch{top.below}; len(stack) > 0; {
			level := len(stack) - 1
			if len(stack[level]) == 0 {
				stack = stack[:level]
				continue
			}
			b := stack[level][0]
			stack[level] = stack[level][1:]
			if !yield(placed{b.node, level, len(b.below), !b.chosen}) {
				return
			}
			if len(b.below) > 0 && !slices.Contains(folded, b.node.ID) {
				stack = append(stack, b.below)
			}
		}
	}
}

func encodeRows(state *store.State, trim projection[crumb.Row], rows []placed) (rpc.JSON, error) {
	nodes := make([]*index.Node, len(rows))
	for i, row := range rows {
		nodes[i] = row.Node
	}
	view := trim.views(state, nodes)
	out, err := encodeEach(trim, rows, func(r placed) crumb.Row {
		return crumb.Row{View: view(r.Node), Stage: present.OptionalStage(r.Node, state.Workflows), Level: r.level, Branches: r.branches, Context: r.context}
	})
	return bracket(out), err
}
