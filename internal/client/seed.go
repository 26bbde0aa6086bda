package client

import (
	"context"
	"errors"

	"github.com/crumbs-tracker/crumbs/internal/client/gitsync"
	"github.com/crumbs-tracker/crumbs/internal/workspace"
	"github.com/crumbs-tracker/crumbs/pkg/crumb"
	"github.com/crumbs-tracker/crumbs/pkg/rpc"
)

// Seed gives a fresh clone its issues, from the branch that git has already
// fetched, and fails if the clone would look empty for lack of that branch.
// It is for a daemon to call before it serves; a Connection does it by itself.
func Seed(ctx context.Context, ws *workspace.Workspace) error {
	c := &Connection{ws: ws}
	defer c.Close() //nolint:errcheck // it has no socket
	c.unseeded.Store(true)
	return c.seed(ctx, false)
}

// seed looks for the branch again. Without it a clone can still be written to,
// and what has been written is served, with a warning.
func (c *Connection) seed(ctx context.Context, evenIfEmpty bool) (err error) {
	if !c.unseeded.Load() {
		return nil
	}
	if gitsync.NeedsSeed(c.ws) {
		err = gitsync.Seed(ctx, c.Store())
	}
	c.unseeded.Store(err != nil)
	if _, notFetched := errors.AsType[*gitsync.NotFetchedError](err); notFetched && (evenIfEmpty || !gitsync.Empty(c.ws)) {
		failure := crumb.AsError(err)
		rpc.Warn(ctx, crumb.Warning{Message: failure.Message, Hint: failure.Hint})
		return nil
	}
	return err
}
