package client

import (
	"context"
	"errors"

	"github.com/crumbs-tracker/crumbs/internal/client/gitsync"
	"github.com/crumbs-tracker/crumbs/pkg/crumb"
	"github.com/crumbs-tracker/crumbs/pkg/rpc"
)

// Seed gives a fresh clone its issues, from the branch that git has already
// fetched, and fails if the clone would look empty for lack of that branch.
// It is for a daemon to call before it serves; other methods do it by themselves.
func (c *Client) Seed(ctx context.Context) error { return c.seed(ctx, false) }

// seed looks for the branch at each call until it is there. Without it a clone
// can still be written to, and what has been written is served, with a warning.
func (c *Client) seed(ctx context.Context, evenIfEmpty bool) error {
	ws, err := c.Workspace()
	if err != nil || c.seeded.Load() {
		return err
	}
	if gitsync.NeedsSeed(ws) {
		err = gitsync.Seed(ctx, c.ownStore())
	}
	c.seeded.Store(err == nil)
	if _, notFetched := errors.AsType[*gitsync.NotFetchedError](err); notFetched && (evenIfEmpty || !gitsync.Empty(ws)) {
		warnOf(ctx, err)
		return nil
	}
	return err
}

// warnOf passes on the failure, if any, of a step that the work can do without.
func warnOf(ctx context.Context, err error) {
	if err != nil {
		failure := crumb.AsError(err)
		rpc.Warn(ctx, crumb.Warning{Message: failure.Message, Hint: failure.Hint})
	}
}

// quietly returns a context that drops warnings.
func quietly(ctx context.Context) context.Context { return rpc.OnWarning(ctx, func(crumb.Warning) {}) }
