package cli

import (
	"context"

	"github.com/crumbs-tracker/crumbs/internal/cli/cmdline"
	"github.com/crumbs-tracker/crumbs/pkg/crumb"
	"github.com/crumbs-tracker/crumbs/pkg/rpc"
)

type rememberCmd struct{ rpc.RememberParams }

func (c *rememberCmd) run(ctx context.Context, a *app) (err error) {
	if c.Text == "-" {
		c.Text, err = cmdline.ReadText("-")
	}
	if err != nil {
		return err
	}
	return call(ctx, a, rpc.Remember, &c.RememberParams, nil, func(m crumb.Memory) { a.out.Done("Remembered", m.ID) })
}
