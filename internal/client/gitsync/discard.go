package gitsync

import (
	"context"

	"github.com/crumbs-tracker/crumbs/internal/store"
	"github.com/crumbs-tracker/crumbs/internal/workspace"
)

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
	remotes := c.settings.names("remote", "url")
	c.last, _ = c.lastDestination(ctx, remotes) // without it, the config's branch is all that there is to go by
	for _, branch := range []string{c.branch, c.last.Branch} {
		refs := []string{"refs/heads/" + branch}
		for _, remote := range remotes {
			refs = append(refs, "refs/remotes/"+remote+"/"+branch)
		}
		for _, ref := range refs {
			if err := c.dropIfOurs(ctx, ref); err != nil {
				return err
			}
		}
	}
	return nil
}

func (c *clone) dropIfOurs(ctx context.Context, ref string) error {
	commit, err := c.objects.commit(ref)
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
	return c.dropRef(ctx, ref, commit)
}
