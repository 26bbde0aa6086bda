package cli

import (
	"context"

	"github.com/crumbs-tracker/crumbs/pkg/rpc"
)

type graphCmd struct{ rpc.GraphParams }

func (c *graphCmd) run(ctx context.Context, a *app) error {
	return call(ctx, a, rpc.Graph, &c.GraphParams, nil, func(d rpc.Diagram) { a.out.Text(d.Text) })
}
