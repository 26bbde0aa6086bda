package bd

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"github.com/crumbs-tracker/crumbs/pkg/crumb"
	"github.com/crumbs-tracker/crumbs/pkg/rpc"
)

type readyCmd struct {
	rpc.Criteria
	Limit        int  `short:"n" default:"10" help:"Return at most this many; 0 means all."`
	IncludeEpics bool `hidden:""`
}

// run includes epics, and puts the last two days' issues first by priority, then the rest by age.
func (c *readyCmd) run(ctx context.Context, s *Shim) error {
	recent := time.Now().Add(-48 * time.Hour)
	rank := func(v *crumb.View) int {
		if v.CreatedAt.Before(recent) {
			return 5
		}
		return int(v.Priority)
	}
	p := &rpc.ReadyParams{IncludeEpics: true, Filter: rpc.Filter{Criteria: c.Criteria, Limit: c.Limit}}
	views, err := first(ctx, s, rpc.Ready, p, &p.Filter, func(x, y *crumb.View) int {
		return cmp.Or(rank(x)-rank(y), x.CreatedAt.Compare(y.CreatedAt))
	})
	return s.Answer(issuesOf(views), err, func() { s.Out.List(views, "ready issue") })
}

type listCmd struct {
	All     bool   `help:"Include closed issues."`
	Sort    string `placeholder:"KEY" help:"Order by priority, created, updated or id."`
	Reverse bool   `short:"r" help:"Reverse the order of --sort."`
	Flat    bool   `hidden:""`
	Limit   *int   `short:"n" placeholder:"N" help:"Return at most this many: 50 without --all, and 0 means all."`
	rpc.Criteria
}

// run lists by priority and then newest first. As in bd, --sort orders only what the limit has left.
func (c *listCmd) run(ctx context.Context, s *Shim) error {
	orders := map[string]func(x, y crumb.View) int{
		"":         func(_, _ crumb.View) int { return 0 },
		"priority": func(x, y crumb.View) int { return cmp.Compare(x.Priority, y.Priority) },
		"created":  func(x, y crumb.View) int { return y.CreatedAt.Compare(x.CreatedAt) },
		"updated":  func(x, y crumb.View) int { return y.UpdatedAt.Compare(x.UpdatedAt) },
		"id":       func(x, y crumb.View) int { return strings.Compare(x.ID, y.ID) },
	}
	order, limit := orders[strings.ToLower(c.Sort)], 50
	if order == nil {
		return crumb.OneOf("sort", c.Sort, []string{"priority", "created", "updated", "id"})
	}
	if c.All {
		limit = 0
	}
	p := &rpc.ListParams{All: c.All, Filter: rpc.Filter{Criteria: c.Criteria, Limit: *cmp.Or(c.Limit, &limit)}}
	views, err := first(ctx, s, rpc.List, p, &p.Filter, func(x, y *crumb.View) int {
		return cmp.Or(cmp.Compare(x.Priority, y.Priority), y.CreatedAt.Compare(x.CreatedAt))
	})
	slices.SortStableFunc(views, func(x, y crumb.View) int {
		if c.Reverse {
			return order(y, x)
		}
		return order(x, y)
	})
	return s.Answer(issuesOf(views), err, func() { s.Out.List(views, "issue") })
}

// first returns the first issues of a list in another order than its own.
// It sorts on a few fields of all, and fetches the rest of only those that it keeps.
func first[P any](ctx context.Context, s *Shim, method rpc.Method[P, []crumb.View], params *P, f *rpc.Filter, order func(x, y *crumb.View) int) ([]crumb.View, error) {
	limit := f.Limit
	if limit > 0 {
		f.Limit, f.Fields = 0, crumb.List{"id", "priority", "created_at", "depth"}
	}
	views, err := method.Call(ctx, s.Client(), params)
	// bd leaves ties in the order of its rows, which its import fills tier by tier.
	slices.SortStableFunc(views, func(x, y crumb.View) int {
		return cmp.Or(order(&x, &y), cmp.Compare(x.Priority, y.Priority), x.Depth-y.Depth, strings.Compare(x.ID, y.ID))
	})
	if err != nil || limit == 0 {
		return views, err
	}
	ids := make([]string, min(limit, len(views)))
	for i := range ids {
		ids[i] = views[i].ID
	}
	return s.views(ctx, ids)
}

type childrenCmd struct{ rpc.ChildrenParams }

func (c *childrenCmd) run(ctx context.Context, s *Shim) error {
	return reshape(ctx, s, rpc.Children, &c.ChildrenParams, issuesOf)
}

type searchCmd struct{ rpc.SearchParams }

func (c *searchCmd) run(ctx context.Context, s *Shim) error {
	return reshape(ctx, s, rpc.Search, &c.SearchParams, issuesOf)
}

type blockedCmd struct{ rpc.Filter }

func (c *blockedCmd) run(ctx context.Context, s *Shim) error {
	return reshape(ctx, s, rpc.Blocked, &c.Filter, blockedOf)
}

type statsCmd struct{}

func (*statsCmd) run(ctx context.Context, s *Shim) error {
	return reshape(ctx, s, rpc.Stats, nil, statsOf)
}
