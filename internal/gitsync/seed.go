package gitsync

import (
	"context"
	"os"
	"path/filepath"
	"slices"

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
	empty := func(path string) bool {
		stamp, err := jsonl.Stat(path)
		return err == nil && stamp.Size == 0
	}
	return empty(ws.Log(event.Issues)) && empty(ws.SpareLog(event.Issues))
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

// notFetched tells a clone of a shared tracker from a tracker that was started
// here, which has logs, and from one that has synced and found nothing.
func (c *clone) notFetched() error {
	if c.remote == "" || !exists(unseededPath(c.ws)) && slices.ContainsFunc([]string{c.ws.Log(event.Issues), c.ws.SpareLog(event.Issues), markPath(c.ws)}, exists) {
		return nil
	}
	c.unseeded()
	return &NotFetchedError{crumb.Errorf(crumb.Failure, "this clone has not fetched the branch %s, which holds the project's issues", c.branch).
		WithHint("get them with: cr sync")}
}

// unseeded also makes the store's folder. It writes neither config.yaml nor .gitignore:
// if this branch lacks them, they would block the checkout of one that has them.
// A folder that cannot be written is for the store to report.
func (c *clone) unseeded() {
	if os.MkdirAll(c.ws.Dir(), 0o777) == nil {
		_ = os.WriteFile(unseededPath(c.ws), nil, 0o666)
	}
}

func (c *clone) seeded() {
	_ = os.Remove(unseededPath(c.ws))
	if !exists(markPath(c.ws)) && os.MkdirAll(c.ws.Private(), 0o777) == nil {
		_ = jsonl.Append(markPath(c.ws), nil) // says that this clone has looked, even if there was no branch
	}
}
