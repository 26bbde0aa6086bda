package cli

import (
	"context"

	"github.com/crumbs-tracker/crumbs/pkg/crumb"
	"github.com/crumbs-tracker/crumbs/pkg/rpc"
)

type depAddCmd struct{ rpc.DepAddParams }

func (c *depAddCmd) run(ctx context.Context, a *app) error {
	return call(ctx, a, rpc.DepAdd, &c.DepAddParams, nil, func(d crumb.Dependency) { a.out.Edges("Added", d) })
}

type depRemoveCmd struct{ rpc.DepParams }

func (c *depRemoveCmd) run(ctx context.Context, a *app) error {
	return call(ctx, a, rpc.DepRemove, &c.DepParams, nil, func(removed []crumb.Dependency) { a.out.Edges("Removed", removed...) })
}

type depListCmd struct{ rpc.IssueParams }

func (c *depListCmd) run(ctx context.Context, a *app) error {
	return call(ctx, a, rpc.DepList, &c.IssueParams, nil, func(r rpc.DepListResult) { a.out.Dependencies(r.ID, r.Dependencies, r.Dependents) })
}

type depTreeCmd struct{ rpc.ViewParams }

func (c *depTreeCmd) run(ctx context.Context, a *app) error {
	return call(ctx, a, rpc.DepTree, &c.ViewParams, a.out.TreeFields(), a.out.Tree)
}
