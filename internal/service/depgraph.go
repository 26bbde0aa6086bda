package service

import (
	"context"
	"slices"

	"github.com/crumbs-tracker/crumbs/internal/index"
	"github.com/crumbs-tracker/crumbs/internal/service/present"
	"github.com/crumbs-tracker/crumbs/internal/store"
	"github.com/crumbs-tracker/crumbs/pkg/crumb"
	"github.com/crumbs-tracker/crumbs/pkg/rpc"
)

// DepGraph implements rpc.API.
func (s *Service) DepGraph(ctx context.Context, p *rpc.DepGraphParams) (rpc.DepGraphResult, error) {
	if p.Most < 0 {
		return rpc.DepGraphResult{}, crumb.Errorf(crumb.Invalid, "most %d is negative; 0 means that nothing is folded", p.Most)
	}
	return read(ctx, s, func(state *store.State) (g rpc.DepGraphResult, err error) {
		var root *index.Node
		var nodes, chain []*index.Node
		if p.ID == "" {
			nodes = waitingAndAwaited(state)
		} else if root, err = findLive(state, p.ID); err != nil {
			return g, err
		} else {
			chain = state.Causes(root).Chain
			nodes = distinct(surroundings(root), chain)
		}
		shownAs := make(map[*index.Node]*index.Node, len(nodes))
		for _, n := range nodes {
			shownAs[n] = n
		}
		if p.Most > 0 && len(nodes) > p.Most {
			foldByParent(nodes, root, shownAs)
		}
		for i, n := range chain {
			chain[i] = shownAs[n]
		}
		chain = slices.Compact(chain)
		return rpc.DepGraphResult{Nodes: graphNodes(state, nodes, shownAs), Links: graphLinks(nodes, chain, shownAs), Chain: index.IDs(chain)}, nil
	})
}

func waitingAndAwaited(state *store.State) (nodes []*index.Node) {
	for n := range state.Select(index.Query{Scope: index.BlockedIssues}, false) {
		for _, e := range n.Edges() {
			if e.Waiting() && e.To.Live() {
				nodes = append(nodes, e.To, n)
			}
		}
	}
	return distinct(nodes)
}

// foldByParent has each issue shown as its highest ancestor that is not the root, nor above it.
func foldByParent(nodes []*index.Node, root *index.Node, shownAs map[*index.Node]*index.Node) {
	open, tops := map[*index.Node]bool{nil: true}, map[*index.Node]*index.Node{}
	for n := root; n != nil; n = above(n) {
		open[n] = true
	}
	for _, n := range nodes {
		path := []*index.Node{n}
		top := n
		for tops[top] == nil && !open[above(top)] {
			top = above(top)
			path = append(path, top)
		}
		if known := tops[top]; known != nil {
			top = known
		}
		for _, below := range path {
			tops[below] = top
		}
		shownAs[n] = top
	}
}

func graphNodes(state *store.State, nodes []*index.Node, shownAs map[*index.Node]*index.Node) []rpc.GraphNode {
	all, place := []rpc.GraphNode{}, map[*index.Node]int{}
	for _, n := range nodes {
		shown := shownAs[n]
		if _, known := place[shown]; !known {
			place[shown] = len(all)
			all = append(all, rpc.GraphNode{
				ID: shown.ID, Title: excerpt(shown.Title, 120), Type: shown.Type, Status: shown.Status, Stage: present.OptionalStage(shown, state.Workflows),
			})
		}
		if shown != n {
			all[place[shown]].Folded++
		}
	}
	return all
}

// graphLinks gives one link for each pair of issues, and one that waits rather than one of the hierarchy.
func graphLinks(nodes, chain []*index.Node, shownAs map[*index.Node]*index.Node) []rpc.GraphLink {
	links, linked := []rpc.GraphLink{}, map[[2]*index.Node]bool{}
	join := func(first, next *index.Node, depType crumb.DepType) {
		if pair := [2]*index.Node{first, next}; first != nil && next != nil && first != next && !linked[pair] {
			linked[pair], links = true, append(links, rpc.GraphLink{First: first.ID, Next: next.ID, Type: depType})
		}
	}
	link := func(first, next *index.Node, depType crumb.DepType) { join(shownAs[first], shownAs[next], depType) }
	for _, waits := range []bool{true, false} {
		for _, n := range nodes {
			if !waits {
				link(n, n.ParentNode(), crumb.ParentChild)
			}
			for _, e := range n.Edges() {
				switch {
				case e.Type.CanWait() != waits:
				case e.Type == crumb.ParentChild:
					link(n, e.To, e.Type)
				default:
					link(e.To, n, e.Type)
				}
			}
		}
	}
	// A step of the chain has no edge of its own where an issue waits through an ancestor.
	for i := 1; i < len(chain); i++ {
		join(chain[i-1], chain[i], crumb.Blocks)
	}
	return links
}
