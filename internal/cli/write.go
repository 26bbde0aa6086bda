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
	return change(ctx, a, rpc.Update, &c.UpdateParams, "Updated")
}

type deleteCmd struct {
	rpc.IssuesParams
	Anyway bool `name:"force" help:"Delete them although someone else holds one."`
}

func (c *deleteCmd) run(ctx context.Context, a *app) error {
	c.Force = c.Anyway
	return change(ctx, a, rpc.Delete, &c.IssuesParams, "Deleted")
}

type commentAddCmd struct{ rpc.CommentParams }

func (c *commentAddCmd) run(ctx context.Context, a *app) (err error) {
	c.Text, err = textOrStdin(c.Text)
	if err != nil {
		return err
	}
	return call(ctx, a, rpc.CommentAdd, &c.CommentParams, nil, func(crumb.Comment) { a.out.Done("Commented on", c.ID) })
}

type rememberCmd struct{ rpc.RememberParams }

func (c *rememberCmd) run(ctx context.Context, a *app) (err error) {
	c.Text, err = textOrStdin(c.Text)
	if err != nil {
		return err
	}
	return call(ctx, a, rpc.Remember, &c.RememberParams, nil, func(m crumb.Memory) { a.out.Done("Remembered", m.ID) })
}

// textOrStdin returns an argument's text, which for "-" is on standard input.
func textOrStdin(arg string) (string, error) {
	if arg == "-" {
		return cmdline.ReadText(arg)
	}
	return arg, nil
}

// change runs a write to several issues, and lists them after a verb such as "Updated".
func change[P any](ctx context.Context, a *app, method rpc.Method[P, rpc.OneOrMany[crumb.View]], params *P, verb string) error {
	return call(ctx, a, method, params, a.out.ListFields(), func(all rpc.OneOrMany[crumb.View]) { a.out.Changed(verb, all...) })
}
