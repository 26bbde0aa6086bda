package cli

import (
	"context"

	"github.com/crumbs-tracker/crumbs/internal/client/gitsync"
	"github.com/crumbs-tracker/crumbs/internal/service"
	"github.com/crumbs-tracker/crumbs/pkg/crumb"
	"github.com/crumbs-tracker/crumbs/pkg/rpc"
)

type claimCmd struct {
	rpc.ClaimParams
	Sync bool `help:"Make the claim hold across machines: sync, and win only if the push does."`
}

func (c *claimCmd) run(ctx context.Context, a *app) error {
	if c.Sync {
		if err := c.push(ctx, a); err != nil {
			return err
		}
	}
	// A claim that was pushed has landed under its request id, so this only answers it.
	return changeOne(ctx, a, rpc.Claim, &c.ClaimParams, "Claimed")
}

// push makes the claim on the sync branch.
func (c *claimCmd) push(ctx context.Context, a *app) error {
	conn, err := a.connect()
	if err != nil {
		return err
	}
	c.Actor = conn.Actor()
	draft, err := service.New(conn.Store()).DraftClaim(&c.ClaimParams)
	if err != nil {
		return err
	}
	defer draft.Release()
	result, err := overGit(ctx, a, conn.Store(), gitsync.Options{Propose: draft.Propose}, gitsync.Sync)
	a.warnUpsets(result)
	switch {
	case err != nil:
	case result.Mode == gitsync.InTree:
		return crumb.Errorf(crumb.Refused, "claim --sync needs a sync branch, and this tracker's logs travel with the code").
			WithHint("claim without --sync, then commit and push")
	case result.Mode != gitsync.WithRemote:
		a.warn(crumb.Warning{Message: "there is no git remote, so the claim holds only here"})
	}
	return err
}

type releaseCmd struct{ rpc.ReleaseParams }

func (c *releaseCmd) run(ctx context.Context, a *app) error {
	return changeOne(ctx, a, rpc.Release, &c.ReleaseParams, "Released")
}
