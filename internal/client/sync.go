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
