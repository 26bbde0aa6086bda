package cli

import (
	"context"

	"github.com/crumbs-tracker/crumbs/internal/cli/cmdline"
	"github.com/crumbs-tracker/crumbs/pkg/crumb"
	"github.com/crumbs-tracker/crumbs/pkg/rpc"
)

type createCmd struct{ cmdline.Create }

func (c *createCmd) run(ctx context.Context, a *app) error {
	if err := c.Fill(); err != nil {
		return err
	}
	return call(ctx, a, rpc.Create, &c.CreateParams, a.out.ListFields(), func(v crumb.View) { a.out.Changed("Created", v) })
}

type updateCmd struct{ cmdline.Update }

func (c *updateCmd) run(ctx context.Context, a *app) error {
	if err := c.Fill(); err != nil {
		return err
	}
	return call(ctx, a, rpc.Update, &c.UpdateParams, a.out.ListFields(), func(all rpc.OneOrMany[crumb.View]) { a.out.Changed("Updated", all...) })
}

type deleteCmd struct {
	rpc.IssuesParams
	Anyway bool `name:"force" help:"Delete them although someone else holds one."`
}

func (c *deleteCmd) run(ctx context.Context, a *app) error {
	c.Force = c.Anyway
	return call(ctx, a, rpc.Delete, &c.IssuesParams, a.out.ListFields(), func(all rpc.OneOrMany[crumb.View]) { a.out.Changed("Deleted", all...) })
}

type commentAddCmd struct{ rpc.CommentParams }

func (c *commentAddCmd) run(ctx context.Context, a *app) (err error) {
	if c.Text == "-" {
		c.Text, err = cmdline.ReadText("-")
	}
	if err != nil {
		return err
	}
	return call(ctx, a, rpc.CommentAdd, &c.CommentParams, nil, func(crumb.Comment) { a.out.Done("Commented on", c.ID) })
}
