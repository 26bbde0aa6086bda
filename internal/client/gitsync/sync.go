// Package gitsync carries the logs between clones on a branch of their own.
//
// A sync is a set union: it absorbs the lines that only the branch has, and
// pushes a commit with those that only the logs have. A push names the tip that it
// replaces, so it is a compare-and-swap. Only git's plumbing runs, which leaves HEAD, the index,
// the work tree and the stash alone, and no lock on the store is held meanwhile.
package gitsync

import (
	"cmp"
	"context"

	"github.com/crumbs-tracker/crumbs/internal/client/git"
	"github.com/crumbs-tracker/crumbs/internal/event"
	"github.com/crumbs-tracker/crumbs/internal/store"
	"github.com/crumbs-tracker/crumbs/internal/workspace"
	"github.com/crumbs-tracker/crumbs/pkg/crumb"
)

// Options say who syncs, and what else to do on the way.
type Options struct {
	// Actor names the committer where git has no identity.
	Actor string
	// Remote, if set, is where the user has said that the issues go from now on.
	Remote string
	// Progress, if not nil, is told what is happening.
	Progress func(string)
	// Propose, if not nil, is asked before each push, with all of the branch absorbed,
	// for lines that are to count only if that push wins. They reach the logs after
	// it has. It returns none once an earlier proposal of its own is in the logs.
	Propose func(context.Context) (event.Batch, error)
	// Along, if not nil, moves in the same atomic push as the proposal.
	Along *git.Move
}

// Sync exchanges events with the remote. On failure the result still says what was done.
func Sync(ctx context.Context, st *store.Store, options Options) (Result, error) {
	result, err := inTurn(ctx, st, options, func(c *clone) error {
		c.along = options.Along
		tip, err := c.begin(ctx)
		if err != nil {
			return err
		}
		return cmp.Or(c.exchange(ctx, tip, options.Propose), c.forgetHistory(ctx))
	})
	if err == nil && result.Mode == InTree {
		result.ToCommit, err = prepareInTree(ctx, st)
	}
	return result, err
}

// withClone calls use, unless the logs do not travel on a branch.
func withClone(ctx context.Context, st *store.Store, options Options, use func(*clone) error) (Result, error) {
	ws := st.Workspace()
	config, err := ws.LoadConfig()
	result := newResult(config)
	switch {
	case err != nil:
	case ws.GitDir == "":
		result.Mode = NoGit
	case config.Storage == workspace.InTree:
		result.Mode = InTree
		result.ToCommit, err = uncommitted(ctx, ws)
	default:
		c, err := openClone(ctx, st, config, options)
		if err != nil {
			return result, err
		}
		defer c.close()
		if err := c.chooseRemote(ctx, options.Remote); err != nil {
			return result, err
		}
		c.result, c.result.Remote = result, cmp.Or(c.remote, config.Remote)
		if c.remote == "" {
			c.result.Mode = NoRemote
		}
		err = use(c)
		return c.result, err
	}
	return result, err
}

func (c *clone) noStore() error {
	if c.ws.Exists() {
		return crumb.Errorf(crumb.Refused, "this project's issues are in .beads, so Crumbs has nothing to sync").
			WithHint("copy them into a store of its own with: cr import-beads")
	}
	return crumb.Errorf(crumb.NoProject, "there is no %s folder here, and no branch %s to make one from", workspace.StoreName, c.branch).
		WithHint("start a tracker with: cr init")
}
