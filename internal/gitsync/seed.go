package gitsync

import (
	"context"
	"os"
	"path/filepath"

	"github.com/crumbs-tracker/crumbs/internal/event"
	"github.com/crumbs-tracker/crumbs/internal/jsonl"
	"github.com/crumbs-tracker/crumbs/internal/store"
	"github.com/crumbs-tracker/crumbs/internal/workspace"
	"github.com/crumbs-tracker/crumbs/pkg/crumb"
)

// unseededPath is a file that exists from when a fresh clone is first seen until its
// logs have all of the branch, so that neither a rival nor a crash has half of it served.
func unseededPath(ws *workspace.Workspace) string { return filepath.Join(ws.Dir(), "unseeded") }

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

// Empty reports whether the store has no issue at all.
func Empty(ws *workspace.Workspace) bool {
	stamp, err := jsonl.Stat(ws.Log(event.Issues))
	return err == nil && stamp.Size == 0
}

// NeedsSeed reports, at the cost of two stats, whether this may be a fresh clone.
func NeedsSeed(ws *workspace.Workspace) bool {
	return ws.GitDir != "" && (Empty(ws) && ws.HasStore() || exists(unseededPath(ws)))
}

// NotFetchedError means that a clone lacks the branch that holds its project's issues.
type NotFetchedError struct{ Cause *crumb.Error }

func (e *NotFetchedError) Error() string { return e.Cause.Error() }
func (e *NotFetchedError) Unwrap() error { return e.Cause }

// Seed fills the logs of a fresh clone from the branch as git has already fetched it.
// It returns a *NotFetchedError if that takes a sync.
func Seed(ctx context.Context, st *store.Store) error {
	ws := st.Workspace()
	config, err := ws.LoadConfig()
	if err != nil || config.Storage != workspace.OnBranch {
		return nil //nolint:nilerr // the store reports a bad config, and doctor must get as far as the store
	}
	c, err := openClone(ctx, st, config, Options{})
	if err != nil {
		return nil //nolint:nilerr // without a working git there is no branch, and sync says why
	}
	defer c.close()
	copies, err := c.known()
	if err != nil {
		return nil //nolint:nilerr // likewise
	}
	if err := c.gather(ctx); err != nil || !NeedsSeed(ws) {
		return err
	}
	if len(copies) == 0 {
		return c.notFetched()
	}
	for _, s := range copies {
		d, err := c.receive(ctx, s)
		if err != nil {
			return err
		}
		if d.outgoing.Empty() {
			saveMark(ws, s.commit, d.read)
		}
	}
	c.seeded()
	return nil
}

// notFetched tells a clone of a shared tracker from a tracker that was started here.
func (c *clone) notFetched() error {
	if c.remote == "" || !exists(unseededPath(c.ws)) && exists(c.ws.Log(event.Issues)) && (exists(markPath(c.ws)) || !c.configIsCommitted()) {
		return nil
	}
	c.unseeded()
	return &NotFetchedError{crumb.Errorf(crumb.Failure, "this clone has not fetched the branch %s, which holds the project's issues", c.branch).
		WithHint("get them with: cr sync")}
}

func (c *clone) configIsCommitted() bool {
	id, _, err := c.objects.read("HEAD:./" + workspace.StoreName + "/config.yaml")
	return err == nil && id != ""
}

// The marker only guards against half an answer, so a folder that cannot take it is no failure.
func (c *clone) unseeded() { _ = os.WriteFile(unseededPath(c.ws), nil, 0o666) }

func (c *clone) seeded() {
	_ = os.Remove(unseededPath(c.ws))
	if !exists(markPath(c.ws)) && os.MkdirAll(c.ws.Private(), 0o777) == nil {
		_ = jsonl.Append(markPath(c.ws), nil) // says that this clone has looked, even if there was no branch
	}
}

// makeRoom readies an empty store for its first lines. It writes neither config.yaml nor
// .gitignore: if this branch lacks them, they would block the checkout of one that has them.
func (c *clone) makeRoom() error {
	if !Empty(c.ws) {
		return nil
	}
	if err := os.MkdirAll(c.ws.Dir(), 0o777); err != nil {
		return err
	}
	c.unseeded()
	return nil
}
