package client

import (
	"context"

	"github.com/crumbs-tracker/crumbs/internal/client/gitsync"
	"github.com/crumbs-tracker/crumbs/pkg/crumb"
	"github.com/crumbs-tracker/crumbs/pkg/rpc"
)

// Claim takes an issue. With sync the claim is made on the sync branch, and wins only if its push does.
func (c *Client) Claim(ctx context.Context, params rpc.ClaimParams, sync bool) (rpc.JSON, error) {
	if sync {
		if err := c.pushClaim(ctx, &params); err != nil {
			return nil, err
		}
	}
	// A claim that was pushed has landed under its request id, so this only answers it.
	return rpc.Claim.CallRaw(ctx, c, &params)
}

func (c *Client) pushClaim(ctx context.Context, params *rpc.ClaimParams) error {
	if _, err := c.Workspace(); err != nil {
		return err
	}
	_ = c.Seed(quietly(ctx)) // the sync gets what this cannot
	if err := c.checkRequiredDaemon(ctx); err != nil {
		return err
	}
	if err := c.local().API.Permit(ctx, rpc.Claim.Op, params); err != nil {
		return err
	}
	c.sign(&params.Write)
	draft, err := c.api.DraftClaim(params)
	if err != nil {
		return err
	}
	defer draft.Release()
	result, err := c.sync(ctx, gitsync.Options{Propose: draft.Propose})
	switch {
	case err != nil:
	case result.Mode == gitsync.InTree:
		return crumb.Errorf(crumb.Refused, "claim --sync needs a sync branch, and this tracker's logs travel with the code").
			WithHint("claim without --sync, then commit and push")
	case result.Mode != gitsync.WithRemote:
		rpc.Warn(ctx, crumb.Warning{Message: "there is no git remote, so the claim holds only here"})
	}
	return err
}

// checkRequiredDaemon fails now if the call that answers a claim would fail after its push.
func (c *Client) checkRequiredDaemon(ctx context.Context) error {
	if !daemonRequired() {
		return nil
	}
	conn, err := c.borrow()
	if conn == nil {
		return err
	}
	if _, err := rpc.Where.Call(ctx, conn, nil); !c.giveBack(ctx, conn, err) {
		return err
	}
	return nil
}
