package client

import (
	"context"

	"github.com/crumbs-tracker/crumbs/internal/client/gitsync"
	"github.com/crumbs-tracker/crumbs/internal/event"
	"github.com/crumbs-tracker/crumbs/internal/store"
	"github.com/crumbs-tracker/crumbs/pkg/crumb"
	"github.com/crumbs-tracker/crumbs/pkg/rpc"
)

// Pin has this client go by the config and the templates as they are now, and returns the workflows, among which
// there is always one for tasks. From then on it works on the files, since a daemon follows the config. Call it first.
func (c *Client) Pin(ctx context.Context, review bool) ([]crumb.Workflow, error) {
	if err := c.Seed(ctx); err != nil {
		return nil, err
	}
	if err := c.refuseWorker("start a run"); err != nil {
		return nil, err
	}
	c.options.NoDaemon = true
	c.ownStore()
	return c.api.Pin(ctx, review)
}

// RunFiles returns where a run keeps its files. It is for a pinned client.
func (c *Client) RunFiles() store.RunFiles { return c.ownStore().RunFiles() }

// CanClose makes all of close's checks, and writes nothing. It is for a pinned client.
func (c *Client) CanClose(ctx context.Context, params *rpc.CloseParams) error {
	c.sign(&params.Write)
	_, err := c.api.ProposeClose(ctx, params)
	return err
}

// PushClose closes issues only if one push of the close, and of the move if there is one, wins.
// It is for a pinned client, and safe to repeat under the same request id.
func (c *Client) PushClose(ctx context.Context, params *rpc.CloseParams, along *gitsync.Move) error {
	c.sign(&params.Write)
	_, err := c.sync(ctx, gitsync.Options{Along: along, Propose: func(ctx context.Context) (event.Batch, error) { return c.api.ProposeClose(ctx, params) }})
	return err
}

// IsUnheld is readiness for an epic, which is never listed as ready. It is for a pinned client.
func (c *Client) IsUnheld(ctx context.Context, id string) bool {
	unheld, _ := c.api.IsUnheld(ctx, id) // the caller has just shown it
	return unheld
}
