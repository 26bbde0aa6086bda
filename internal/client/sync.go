package client

import (
	"context"

	"github.com/crumbs-tracker/crumbs/internal/client/gitsync"
	"github.com/crumbs-tracker/crumbs/internal/request"
	"github.com/crumbs-tracker/crumbs/internal/workspace"
	"github.com/crumbs-tracker/crumbs/pkg/crumb"
	"github.com/crumbs-tracker/crumbs/pkg/rpc"
)

// Sync exchanges events with the other clones, from now on through remote if that is not "".
// A sync that fails gives the upsets that it caused as warnings, since no later one would report them.
func (c *Client) Sync(ctx context.Context, remote string) (gitsync.Result, error) {
	if _, err := c.find(findForSync); err != nil {
		return gitsync.Result{}, err
	}
	return c.sync(ctx, gitsync.Options{Remote: remote})
}

func (c *Client) sync(ctx context.Context, options gitsync.Options) (gitsync.Result, error) {
	if err := c.refuseWorker("sync"); err != nil {
		return gitsync.Result{}, err
	}
	options.Actor, options.Progress = c.Actor(), request.Value[progress](ctx)
	result, err := gitsync.Sync(ctx, c.ownStore(), options)
	say(ctx, "")
	if err != nil || options.Propose != nil {
		for _, upset := range result.Upsets() {
			rpc.Warn(ctx, crumb.Warning{Message: upset})
		}
	}
	return result, err
}

// SyncStatus says what Sync would do, and changes no issue.
func (c *Client) SyncStatus(ctx context.Context) (gitsync.Backlog, error) {
	if _, err := c.find(findForSync); err != nil {
		return gitsync.Backlog{}, err
	}
	defer say(ctx, "")
	return gitsync.Status(ctx, c.ownStore(), gitsync.Options{Actor: c.Actor(), Progress: request.Value[progress](ctx)})
}

// findForSync needs no project in a git repository: the branch that is checked out may be older than the tracker.
func findForSync(dir string) (*workspace.Workspace, error) {
	if ws, err := workspace.FindOrNew(dir); err != nil || ws.GitDir != "" {
		return ws, err
	}
	return workspace.Find(dir)
}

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
