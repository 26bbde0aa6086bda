package client

import (
	"context"
	"time"

	"github.com/crumbs-tracker/crumbs/internal/client/git"
	"github.com/crumbs-tracker/crumbs/internal/client/gitsync"
	"github.com/crumbs-tracker/crumbs/internal/event"
	"github.com/crumbs-tracker/crumbs/internal/service"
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
func (c *Client) PushClose(ctx context.Context, params *rpc.CloseParams, along *git.Move) error {
	c.sign(&params.Write)
	_, err := c.sync(ctx, gitsync.Options{Along: along, Propose: func(ctx context.Context) (event.Batch, error) { return c.api.ProposeClose(ctx, params) }})
	return err
}

// Worklist is how the issues in a run's filters stand.
type Worklist = service.Worklist

// Worklist is for a pinned client, and for the run that began at a time under the name actor.
func (c *Client) Worklist(ctx context.Context, criteria rpc.Criteria, actor string, began time.Time) (Worklist, error) {
	c.nameMe(&criteria)
	return c.api.Worklist(ctx, criteria, actor, began)
}

// CheckBlockers refuses an issue whose blocker was dropped. It is for a pinned client.
func (c *Client) CheckBlockers(ctx context.Context, id string) error {
	return c.api.CheckBlockers(ctx, id)
}

// AssigneeBefore returns whom an issue was assigned to before an actor's claims took it, or "". It is for a pinned client.
func (c *Client) AssigneeBefore(ctx context.Context, id, actor string) (string, error) {
	return c.api.AssigneeBefore(ctx, id, actor)
}
