package cli

import (
	"context"

	"github.com/crumbs-tracker/crumbs/internal/cli/bd"
)

type bdCmd struct {
	Args []string `arg:"" optional:"" passthrough:"all" help:"bd's command line."`
}

func (c *bdCmd) run(ctx context.Context, a *app) error {
	if len(c.Args) > 0 && c.Args[0] == "--" {
		c.Args = c.Args[1:]
	}
	a.asBD = true
	shim := bd.Shim{Globals: &a.Globals, Out: a.out, Answer: a.answer, Client: a.client, Gates: a.gates, Cr: a.execute}
	return shim.Run(ctx, c.Args)
}
