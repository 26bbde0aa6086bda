package service

import (
	"context"

	"github.com/crumbs-tracker/crumbs/internal/index"
	"github.com/crumbs-tracker/crumbs/internal/store"
	"github.com/crumbs-tracker/crumbs/pkg/crumb"
	"github.com/crumbs-tracker/crumbs/pkg/rpc"
)

// Tree implements rpc.API.
func (s *Service) Tree(ctx context.Context, p *rpc.TreeParams) (rpc.Encoded[[]crumb.Branch], error) {
	return read(ctx, s, func(state *store.State) (rpc.Encoded[[]crumb.Branch], error) {
		if p.ID == "" {
			return branches(state, p.Projection, index.Tree(roots(state, p.All)))
		}
		root, err := findLive(state, p.ID)
		if err != nil {
			return nil, err
		}
		return branches(state, p.Projection, index.Tree([]*index.Node{root}))
	})
}

// roots returns the top of every tree, or of those that hold an unfinished issue.
func roots(state *store.State, all bool) (tops []*index.Node) {
	q := index.Query{Scope: index.UnfinishedIssues}
	if all {
		q.Scope = index.AllIssues
	}
	seen := map[*index.Node]bool{}
	for n := range state.Select(q, false) {
		for ; n != nil && !seen[n]; n = n.LiveParent() {
			seen[n] = true
			if n.Depth() == 0 {
				tops = append(tops, n)
			}
		}
	}
	index.ByPriority.Sort(tops)
	return tops
}

func branches(state *store.State, trim rpc.Projection, rows []index.Row) (rpc.Encoded[[]crumb.Branch], error) {
	p, err := project[crumb.Branch](trim)
	if err != nil {
		return nil, err
	}
	nodes := make([]*index.Node, len(rows))
	for i, row := range rows {
		nodes[i] = row.Node
	}
	view := p.views(state, nodes)
	out, err := encodeEach(p, rows, func(row index.Row) crumb.Branch {
		branch := crumb.Branch{View: view(row.Node), Level: row.Level, Repeat: row.Repeat}
		if row.Via != "" {
			branch.Via = new(row.Via)
		}
		return branch
	})
	return rpc.Encoded[[]crumb.Branch](bracket(out)), err
}
