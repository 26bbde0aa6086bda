package gitsync

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"syscall"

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

// NeedsSeed reports, at the cost of a few stats, whether this may be a fresh clone.
func NeedsSeed(ws *workspace.Workspace) bool {
	return ws.GitDir != "" && ((Empty(ws) || unseen(ws)) && ws.HasStore() || exists(unseededPath(ws)))
}

// unseen reports whether Crumbs has yet to leave a trace in the git directory, though
// it could. Then any lines in the logs are another program's, and say nothing of the branch.
func unseen(ws *workspace.Workspace) bool {
	const writable = 2
	return !exists(ws.SpareLog(event.Issues)) && !exists(markPath(ws)) && syscall.Access(ws.GitDir, writable) == nil
}

// NotFetchedError means that a clone lacks the branch that holds its project's issues.
type NotFetchedError struct{ Cause *crumb.Error }

func (e *NotFetchedError) Error() string { return e.Cause.Error() }
func (e *NotFetchedError) Unwrap() error { return e.Cause }

// Seed fills the logs of a fresh clone from the branch as git has already fetched it.
// It returns a *NotFetchedError if that takes a sync.
func Seed(ctx context.Context, st *store.Store) error {
	ws := st.Workspace()
	// The store reports a bad config, and doctor must get as far as the store.
	config, err := ws.LoadConfig()
	if usable := err == nil && config.Storage == workspace.OnBranch; !usable {
		return nil
	}
	var copies []*snapshot
	c, err := openClone(ctx, st, config, Options{})
	if err == nil {
		defer c.close()
		if c.discarded(config.Tracker) && !exists(ws.Dir()) && !ws.HasSpare() {
			return crumb.Errorf(crumb.NoProject, "the tracker that %s names was discarded from this clone", ws.ConfigPath()).
				WithHint("start another with cr init in %s, or get this one back with: cr sync", ws.Root)
		}
		copies, err = c.seeds(ctx)
	}
	switch {
	case err != nil:
		return notFetched(ws, "cannot read the branch %s, which holds the project's issues:\n%v", config.SyncBranch, err)
	case len(copies) == 0 && c.remote != "":
		return notFetched(ws, "this clone has not fetched the branch %s, which holds the project's issues", config.SyncBranch)
	case len(copies) == 0:
		return nil
	case unseen(ws):
		setUnseeded(ws)
	}
	if s, _ := c.at(c.sharedRef()); slices.Contains(copies, s) {
		_ = c.noteSource(s) // in a git directory that is read-only, no sync can follow either
	}
	for _, s := range copies {
		d, err := c.receive(ctx, s)
		if err != nil {
			return err
		}
		c.saveMark(d)
	}
	setSeeded(ws)
	return nil
}

// seeds returns the copies of the branch that this clone has, less those of another tracker.
func (c *clone) seeds(ctx context.Context) (ours []*snapshot, err error) {
	if err := c.chooseRemote(ctx, ""); err != nil {
		return nil, err
	}
	copies, err := c.known()
	for _, s := range copies {
		d, err := c.compare(s)
		if err != nil {
			return nil, err
		}
		if c.isOurs(ctx, d) {
			ours = append(ours, s)
		}
	}
	return ours, err
}

// notFetched returns nil for a tracker that was started here, which has all
// of its logs or their spare, and for one that has synced and found nothing.
func notFetched(ws *workspace.Workspace, format string, args ...any) error {
	started := exists(ws.Log(event.Issues)) && exists(ws.Log(event.Deps)) && exists(ws.Log(event.Phases))
	if !exists(unseededPath(ws)) && (started || exists(ws.SpareLog(event.Issues)) || exists(markPath(ws))) {
		return nil
	}
	setUnseeded(ws)
	return &NotFetchedError{crumb.Errorf(crumb.Failure, format, args...).WithHint("get them with: cr sync")}
}

// setUnseeded also makes the store's folder. It writes neither config.yaml nor .gitignore:
// if this branch lacks them, they would block the checkout of one that has them.
// A folder that cannot be written is for the store to report.
func setUnseeded(ws *workspace.Workspace) {
	if os.MkdirAll(ws.Dir(), 0o777) == nil {
		_ = os.WriteFile(unseededPath(ws), nil, 0o666)
	}
}

func setSeeded(ws *workspace.Workspace) {
	_ = os.Remove(unseededPath(ws))
	if !exists(markPath(ws)) && ws.MakePrivate() == nil {
		_ = jsonl.Append(markPath(ws), nil) // says that this clone has looked, even if there was no branch
	}
}
