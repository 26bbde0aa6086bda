package cli

import (
	"context"

	"github.com/crumbs-tracker/crumbs/pkg/rpc"
)

type claimCmd struct{ rpc.ClaimParams }

func (c *claimCmd) run(ctx context.Context, a *app) error {
	return changeOne(ctx, a, rpc.Claim, &c.ClaimParams, "Claimed")
}

type releaseCmd struct{ rpc.ReleaseParams }

func (c *releaseCmd) run(ctx context.Context, a *app) error {
	return changeOne(ctx, a, rpc.Release, &c.ReleaseParams, "Released")
}
