package gitsync

import (
	"cmp"
	"context"
	"slices"

	"github.com/crumbs-tracker/crumbs/internal/client/git"
	"github.com/crumbs-tracker/crumbs/internal/store"
	"github.com/crumbs-tracker/crumbs/internal/workspace"
)

// discardedKey is the git setting that lists the ids of discarded trackers, with "" for one that had none.
// The remote still has their branch, and the next tracker must not take it for its own.
const discardedKey = "crumbs.discarded"

func (c *clone) discarded(tracker string) bool {
	return slices.Contains(c.settings[discardedKey], tracker)
}

func (c *clone) noteDiscarded(ctx context.Context, tracker string) error {
	if c.discarded(tracker) {
		return nil
	}
	c.settings[discardedKey] = append(c.settings[discardedKey], tracker)
	_, err := c.git.Run(ctx, nil, "config", "--local", "--add", "--", discardedKey, tracker)
	return err
}

// Discard removes this clone's copies of the tracker's branch, from which its
// issues would come back. It changes no remote.
func Discard(ctx context.Context, st *store.Store) error {
	ws := st.Workspace()
	config, err := ws.LoadConfig()
	if err != nil { // a tracker whose config is broken can be discarded too
		config = ws.DefaultConfig()
	}
	if ws.GitDir == "" || config.Storage == workspace.InTree {
		return nil
	}
	c, err := openClone(ctx, st, config, Options{})
	if err != nil {
		return err
	}
	defer c.close()
	if err := c.checkNotInUse(ctx); err != nil {
		return err
	}
	remotes := c.settings.Names("remote", "url")
	c.last, _ = c.lastDestination(ctx, remotes) // without it, the config's branch is all that there is to go by
	for _, branch := range []string{c.branch, c.last.Branch} {
		refs := []string{"refs/heads/" + branch}
		for _, remote := range remotes {
			refs = append(refs, git.Tracking(remote, branch))
		}
		for _, ref := range refs {
			if err := c.dropIfOurs(ctx, ref); err != nil {
				return err
			}
		}
	}
	return cmp.Or(c.noteDiscarded(ctx, cmp.Or(c.last.Tracker, config.Tracker)), c.noteDiscarded(ctx, config.Tracker))
}

func (c *clone) dropIfOurs(ctx context.Context, ref string) error {
	commit, err := c.objects.Commit(ref)
	if err != nil || commit == "" {
		return err
	}
	s, err := c.snapshot(commit)
	if err != nil || s.code {
		return err
	}
	d, err := c.compare(s)
	if err != nil || !c.isOurs(ctx, d) {
		return err
	}
	return cmp.Or(c.noteDiscarded(ctx, c.config.Tracker), c.noteDiscarded(ctx, s.label.Tracker), c.dropRef(ctx, ref, commit))
}
