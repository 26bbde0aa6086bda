package cli

import (
	"context"

	"github.com/crumbs-tracker/crumbs/internal/cli/cmdline"
	"github.com/crumbs-tracker/crumbs/pkg/crumb"
	"github.com/crumbs-tracker/crumbs/pkg/rpc"
)

// changeOne runs a write that returns one issue, and prints it after the verb.
func changeOne[P any](ctx context.Context, a *app, method rpc.Method[P, crumb.View], params *P, verb string) error {
	return call(ctx, a, method, params, a.out.ListFields(), func(v crumb.View) { a.out.Changed(verb, v) })
}

// changeAll is changeOne for a write that takes several ids.
func changeAll[P any](ctx context.Context, a *app, method rpc.Method[P, rpc.OneOrMany[crumb.View]], params *P, verb string) error {
	return call(ctx, a, method, params, a.out.ListFields(), func(views rpc.OneOrMany[crumb.View]) { a.out.Changed(verb, views...) })
}

type createCmd struct{ cmdline.Create }

func (c *createCmd) run(ctx context.Context, a *app) error {
	if err := c.Fill(); err != nil {
		return err
	}
	return changeOne(ctx, a, rpc.Create, &c.CreateParams, "Created")
}

type updateCmd struct{ cmdline.Update }

func (c *updateCmd) run(ctx context.Context, a *app) error {
	if err := c.Fill(); err != nil {
		return err
	}
	return changeAll(ctx, a, rpc.Update, &c.UpdateParams, "Updated")
}

type reopenCmd struct{ rpc.IssuesParams }

func (c *reopenCmd) run(ctx context.Context, a *app) error {
	return changeAll(ctx, a, rpc.Reopen, &c.IssuesParams, "Reopened")
}

type deleteCmd struct{ rpc.IssuesParams }

func (c *deleteCmd) run(ctx context.Context, a *app) error {
	return changeAll(ctx, a, rpc.Delete, &c.IssuesParams, "Deleted")
}
