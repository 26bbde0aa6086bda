package cli

import (
	"context"

	"github.com/crumbs-tracker/crumbs/internal/cli/cmdline"
	"github.com/crumbs-tracker/crumbs/pkg/crumb"
	"github.com/crumbs-tracker/crumbs/pkg/rpc"
)

type commentAddCmd struct{ rpc.CommentParams }

func (c *commentAddCmd) run(ctx context.Context, a *app) (err error) {
	if c.Text == "-" {
		if c.Text, err = cmdline.ReadText("-"); err != nil {
			return err
		}
	}
	return call(ctx, a, rpc.CommentAdd, &c.CommentParams, nil, func(crumb.Comment) { a.out.Done("Commented on", c.ID) })
}

type commentListCmd struct{ rpc.IssueParams }

func (c *commentListCmd) run(ctx context.Context, a *app) error {
	return call(ctx, a, rpc.CommentList, &c.IssueParams, nil, a.out.Comments)
}
