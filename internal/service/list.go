package service

import (
	"context"
	"slices"
	"strings"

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
		if p.ClaimableBy != "" {
			return s.claimable(state, q, p.ClaimableBy, 0, p.Limit), nil
		}
		q.Scope, q.WithEpics = index.ReadyIssues, p.IncludeEpics
		return index.Take(state.Select(q, false), p.Limit), nil
	})
}

// List implements rpc.API.
func (s *Service) List(ctx context.Context, p *rpc.ListParams) (rpc.Encoded[[]crumb.View], error) {
	return s.list(ctx, &p.Filter, func(state *store.State, q index.Query) (_ []*index.Node, err error) {
		if !p.All && len(p.Status) == 0 {
			q.Scope = index.UnfinishedIssues
		}
		if p.Sort != "" {
			q.Order, err = parseOrder(p.Sort)
		} else if slices.Equal(q.Statuses, []crumb.Status{crumb.Closed}) {
			q.Order = index.ByClosed
		}
		if err != nil {
			return nil, err
		}
		return index.Take(state.Select(q, p.Reverse), p.Limit), nil
	})
}

func parseOrder(key string) (index.Order, error) {
	keys := []string{"priority", "created", "updated", "id"}
	key = strings.ToLower(key)
	if !slices.Contains(keys, key) {
		return 0, crumb.OneOf("sort", key, keys)
	}
	return []index.Order{index.ByPriority, index.ByCreated, index.ByUpdated, index.ByID}[slices.Index(keys, key)], nil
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

// Search implements rpc.API.
func (s *Service) Search(ctx context.Context, p *rpc.SearchParams) (rpc.Encoded[[]crumb.View], error) {
	if strings.TrimSpace(strings.Join(p.Words, "")) == "" {
		return nil, crumb.Errorf(crumb.Invalid, "search needs a word to look for")
	}
	return s.list(ctx, &p.Filter, func(state *store.State, q index.Query) ([]*index.Node, error) {
		if s.searched.Swap(true) {
			state.IndexText() // a process that searches twice is here to stay
		}
		return state.Search(p.Words, q, p.Limit), nil
	})
}

func (s *Service) listScope(ctx context.Context, f *rpc.Filter, scope index.Scope) (views, error) {
	return s.list(ctx, f, func(state *store.State, q index.Query) ([]*index.Node, error) {
		q.Scope = scope
		return index.Take(state.Select(q, false), f.Limit), nil
	})
}

// list turns the filter into a query, and encodes the issues that choose picks with it.
func (s *Service) list(ctx context.Context, f *rpc.Filter, choose func(*store.State, index.Query) ([]*index.Node, error)) (views, error) {
	v, err := newViewer(f.Projection)
	if err != nil {
		return nil, err
	}
	if f.Limit < 0 {
		return nil, crumb.Errorf(crumb.Invalid, "limit %d is negative; 0 means no limit", f.Limit)
	}
	return read(ctx, s, func(state *store.State) (views, error) {
		q, err := query(state, &f.Criteria)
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

func query(state *store.State, c *rpc.Criteria) (q index.Query, err error) {
	q.Labels, q.Assignee = c.Label, c.Assignee
	if c.Priority != nil {
		q.Priorities = []crumb.Priority{*c.Priority}
	}
	for _, name := range c.Status {
		if name == "all" {
			continue
		}
		status, err := parseStatus(state, name)
		q.Statuses = append(q.Statuses, status)
		if err != nil {
			return q, err
		}
	}
	for _, name := range c.Type {
		issueType, err := parseType(state, name)
		q.Types = append(q.Types, issueType)
		if err != nil && !issueType.IsPlumbing() {
			return q, err
		}
	}
	if c.Parent != "" {
		q.Parent, err = findLive(state, c.Parent)
	}
	if c.Epic != "" && err == nil {
		q.Within, err = findLive(state, c.Epic)
	}
	return q, err
}

// parseStatus accepts a known status, or one that an issue already has.
func parseStatus(state *store.State, name string) (crumb.Status, error) {
	status := crumb.NormalStatus(name)
	err := crumb.OneOf("status", status, crumb.Statuses())
	if err != nil && state.Stats().ByStatus[status] > 0 {
		err = nil
	}
	return status, err
}

// parseType accepts a known type, or one that an issue already has.
func parseType(state *store.State, name string) (crumb.Type, error) {
	issueType := crumb.NormalType(name)
	err := crumb.OneOf("type", issueType, crumb.Types())
	if err != nil && state.Stats().ByType[issueType] > 0 {
		err = nil
	}
	return issueType, err
}
