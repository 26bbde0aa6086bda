package cli

import (
	"context"

	"github.com/crumbs-tracker/crumbs/pkg/crumb"
	"github.com/crumbs-tracker/crumbs/pkg/rpc"
)

// list runs a method that returns issues of the kind named.
func list[P any](ctx context.Context, a *app, method rpc.Method[P, []crumb.View], params *P, limit int, kind string) error {
	return call(ctx, a, method, params, a.out.ListFields(), func(views []crumb.View) {
		a.out.List(views, kind)
		a.out.NoteLimit(len(views), limit)
	})
}

type readyCmd struct{ rpc.ReadyParams }

func (c *readyCmd) run(ctx context.Context, a *app) error {
	return list(ctx, a, rpc.Ready, &c.ReadyParams, c.Limit, "ready issue")
}

type listCmd struct{ rpc.ListParams }

func (c *listCmd) run(ctx context.Context, a *app) error {
	return list(ctx, a, rpc.List, &c.ListParams, c.Limit, "issue")
}

type childrenCmd struct{ rpc.ChildrenParams }

func (c *childrenCmd) run(ctx context.Context, a *app) error {
	return list(ctx, a, rpc.Children, &c.ChildrenParams, c.Limit, "child issue")
}

type searchCmd struct{ rpc.SearchParams }

func (c *searchCmd) run(ctx context.Context, a *app) error {
	return list(ctx, a, rpc.Search, &c.SearchParams, c.Limit, "matching issue")
}

type closeEligibleCmd struct{ rpc.Filter }

func (c *closeEligibleCmd) run(ctx context.Context, a *app) error {
	return list(ctx, a, rpc.CloseEligible, &c.Filter, c.Limit, "close-eligible issue")
}

type blockedCmd struct{ rpc.Filter }

func (c *blockedCmd) run(ctx context.Context, a *app) error {
	return call(ctx, a, rpc.Blocked, &c.Filter, append(a.out.ListFields(), "blocked_by"), func(views []crumb.View) {
		a.out.Blocked(views)
		a.out.NoteLimit(len(views), c.Limit)
	})
}

type stuckCmd struct{ rpc.Filter }

func (c *stuckCmd) run(ctx context.Context, a *app) error {
	return call(ctx, a, rpc.Stuck, &c.Filter, a.out.ListFields(), func(views []crumb.View) {
		a.out.Stuck(views)
		a.out.NoteLimit(len(views), c.Limit)
	})
}

type primeCmd struct{}

func (*primeCmd) run(ctx context.Context, a *app) error {
	// A session hook runs in every folder that an agent opens.
	if _, err := a.client().Workspace(); crumb.IsKind(err, crumb.NoProject) {
		return nil
	}
	return call(ctx, a, rpc.Prime, nil, nil, a.out.Briefing)
}
