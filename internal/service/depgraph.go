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
		var nodes []*index.Node
		if p.ID == "" {
			nodes = waitingAndAwaited(state)
		} else if root, err = findLive(state, p.ID); err != nil {
			return g, err
		} else {
			nodes = surroundings(root)
		}
		shownAs := make(map[*index.Node]*index.Node, len(nodes))
		for _, n := range nodes {
			shownAs[n] = n
		}
		if p.Most > 0 && len(nodes) > p.Most {
			foldByParent(nodes, root, shownAs)
		}
		return rpc.DepGraphResult{Nodes: graphNodes(state, nodes, shownAs), Links: graphLinks(nodes, shownAs), Chain: []string{}}, nil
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
func graphLinks(nodes []*index.Node, shownAs map[*index.Node]*index.Node) []rpc.GraphLink {
	links, linked := []rpc.GraphLink{}, map[[2]*index.Node]bool{}
	link := func(first, then *index.Node, depType crumb.DepType) {
		pair := [2]*index.Node{shownAs[first], shownAs[then]}
		if !slices.Contains(pair[:], nil) && pair[0] != pair[1] && !linked[pair] {
			linked[pair], links = true, append(links, rpc.GraphLink{First: pair[0].ID, Then: pair[1].ID, Type: depType})
		}
	}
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
	return links
}
