package cli

import (
	"context"

	"github.com/crumbs-tracker/crumbs/pkg/crumb"
	"github.com/crumbs-tracker/crumbs/pkg/rpc"
)

type claimCmd struct {
	rpc.ClaimParams
	Sync bool `help:"Make the claim hold across machines: sync, and win only if the push does."`
}

func (c *claimCmd) run(ctx context.Context, a *app) error {
	if c.Sync {
		ctx = a.showProgress(ctx)
	}
	a.wantFields(&c.ClaimParams, a.out.ListFields())
	raw, err := a.client().Claim(ctx, c.ClaimParams, c.Sync)
	return present(a, raw, err, func(v crumb.View) { a.out.Claimed("Claimed", v) })
}
