package service

import (
	"cmp"
	"context"
	"slices"

	"github.com/crumbs-tracker/crumbs/internal/index"
	"github.com/crumbs-tracker/crumbs/internal/store"
	"github.com/crumbs-tracker/crumbs/pkg/crumb"
	"github.com/crumbs-tracker/crumbs/pkg/rpc"
)

type views = rpc.Encoded[[]crumb.View]

// Ready implements rpc.API.
func (s *Service) Ready(ctx context.Context, p *rpc.ReadyParams) (rpc.Encoded[[]crumb.View], error) {
	s.warnOfDrift(ctx)
	return s.list(ctx, &p.Filter, func(state *store.State, q index.Query) ([]*index.Node, error) {
		if p.ClaimableBy != "" && p.Sort != "" {
			return nil, crumb.Errorf(crumb.Invalid, "claimable_by has an order of its own, and takes no sort")
		} else if p.ClaimableBy != "" {
			return s.claimable(state, q, append([]string{p.ClaimableBy}, q.Assignees...), 0, p.Limit), nil
		}
		q.Scope, q.WithEpics = index.ReadyIssues, p.IncludeEpics
		return sorted(state, q, p.Sort, false, p.Limit)
	})
}

// List implements rpc.API.
func (s *Service) List(ctx context.Context, p *rpc.ListParams) (rpc.Encoded[[]crumb.View], error) {
	return s.list(ctx, &p.Filter, func(state *store.State, q index.Query) ([]*index.Node, error) {
		return sorted(state, withListDefaults(q, &p.Criteria, p.All), p.Sort, p.Reverse, p.Limit)
	})
}

// withListDefaults keeps to unfinished issues unless others are asked for, and puts the last closed first.
func withListDefaults(q index.Query, c *rpc.Criteria, all bool) index.Query {
	if !all && len(c.Status) == 0 && c.ClosedSince == nil {
		q.Scope = index.UnfinishedIssues
	}
	if c.ClosedSince != nil || slices.Equal(q.Statuses, []crumb.Status{crumb.Closed}) {
		q.Order = index.ByClosed
	}
	return q
}

// Blocked implements rpc.API.
func (s *Service) Blocked(ctx context.Context, p *rpc.Filter) (rpc.Encoded[[]crumb.View], error) {
	return s.listScope(ctx, p, index.BlockedIssues)
}

// CloseEligible implements rpc.API.
func (s *Service) CloseEligible(ctx context.Context, p *rpc.Filter) (rpc.Encoded[[]crumb.View], error) {
	return s.listScope(ctx, p, index.CloseableIssues)
}

// Children implements rpc.API.
func (s *Service) Children(ctx context.Context, p *rpc.ChildrenParams) (rpc.Encoded[[]crumb.View], error) {
	if p.ID == "" || p.Parent != "" {
		return nil, crumb.Errorf(crumb.Invalid, "children takes the parent as its id, and no other")
	}
	filter := p.Filter
	filter.Parent = p.ID
	return s.listScope(ctx, &filter, index.AllIssues)
}

func (s *Service) listScope(ctx context.Context, f *rpc.Filter, scope index.Scope) (views, error) {
	return s.list(ctx, f, func(state *store.State, q index.Query) ([]*index.Node, error) {
		q.Scope = scope
		return index.Take(state.Select(q, false), f.Limit), nil
	})
}

// list turns the filter into a query, and encodes the issues that choose picks with it.
func (s *Service) list(ctx context.Context, f *rpc.Filter, choose func(*store.State, index.Query) ([]*index.Node, error)) (views, error) {
	return s.listMatches(ctx, f, nil, choose)
}

func checkLimit(limit int) error {
	if limit < 0 {
		return crumb.Errorf(crumb.Invalid, "limit %d is negative; 0 means no limit", limit)
	}
	return nil
}

// listMatches is list for a search, whose views can say where its words are.
func (s *Service) listMatches(ctx context.Context, f *rpc.Filter, words []string, choose func(*store.State, index.Query) ([]*index.Node, error)) (views, error) {
	v, err := newViewer(f.Projection)
	if err = cmp.Or(err, checkLimit(f.Limit)); err != nil {
		return nil, err
	}
	v.words = words
	return read(ctx, s, func(state *store.State) (views, error) {
		q, err := query(state, &f.Criteria, "")
		if err != nil {
			return nil, err
		}
		nodes, err := choose(state, q)
		if err != nil {
			return nil, err
		}
		return v.list(state, nodes)
	})
}
