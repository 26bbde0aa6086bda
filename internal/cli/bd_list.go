package cli

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"github.com/crumbs-tracker/crumbs/pkg/crumb"
	"github.com/crumbs-tracker/crumbs/pkg/rpc"
)

// ready includes epics, and puts the last two days' issues first by priority, then the rest by age.
func (b *bdRun) ready(ctx context.Context, p *rpc.ReadyParams) error {
	recent := time.Now().Add(-48 * time.Hour)
	rank := func(v *crumb.View) int {
		if v.CreatedAt.Before(recent) {
			return 5
		}
		return int(v.Priority)
	}
	p.IncludeEpics = true
	views, err := bdSelect(ctx, b, rpc.Ready, p, &p.Filter, 10, func(x, y *crumb.View) int {
		return cmp.Or(rank(x)-rank(y), x.CreatedAt.Compare(y.CreatedAt))
	})
	if err != nil {
		return err
	}
	return b.print(bdIssues(views), func() { b.out.List(views, "ready issue") })
}

// list is by priority and then newest first. As in bd, --sort orders only what the limit has left.
func (b *bdRun) list(ctx context.Context, p *rpc.ListParams) error {
	orders := map[string]func(x, y crumb.View) int{
		"":         func(_, _ crumb.View) int { return 0 },
		"priority": func(x, y crumb.View) int { return cmp.Compare(x.Priority, y.Priority) },
		"created":  func(x, y crumb.View) int { return y.CreatedAt.Compare(x.CreatedAt) },
		"updated":  func(x, y crumb.View) int { return y.UpdatedAt.Compare(x.UpdatedAt) },
		"id":       func(x, y crumb.View) int { return strings.Compare(x.ID, y.ID) },
	}
	order, reverse, limit := orders[p.Sort], p.Reverse, 50
	if order != nil { // if not, cr names the choices
		p.Sort = ""
	}
	if p.All {
		limit = 0
	}
	views, err := bdSelect(ctx, b, rpc.List, p, &p.Filter, limit, func(x, y *crumb.View) int {
		return cmp.Or(cmp.Compare(x.Priority, y.Priority), y.CreatedAt.Compare(x.CreatedAt))
	})
	if err != nil {
		return err
	}
	slices.SortStableFunc(views, func(x, y crumb.View) int {
		switch {
		case order == nil:
			return 0
		case reverse:
			return order(y, x)
		}
		return order(x, y)
	})
	return b.print(bdIssues(views), func() { b.out.List(views, "issue") })
}

// bdSelect returns the first issues of a list in another order than its own.
// It sorts on a few fields of all, and fetches the rest of only those that it keeps.
func bdSelect[P any](ctx context.Context, b *bdRun, method rpc.Method[P, []crumb.View], params *P, f *rpc.Filter, limit int, order func(x, y *crumb.View) int) ([]crumb.View, error) {
	if b.flags["--limit"] {
		limit = f.Limit
	}
	if f.Limit, f.Fields = min(f.Limit, 0), nil; limit > 0 {
		f.Fields = crumb.List{"id", "priority", "created_at", "depth"}
	}
	views, err := fetch(ctx, b.app, method, params)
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
	return b.views(ctx, ids)
}
