package cli

import (
	"context"
	"fmt"

	"github.com/crumbs-tracker/crumbs/internal/cli/render"
	"github.com/crumbs-tracker/crumbs/internal/client/gitsync"
)

type syncCmd struct {
	Status bool   `xor:"status" help:"Say what is unsent and unreceived, and change no issue."`
	Remote string `xor:"status" placeholder:"NAME" help:"Sync with this git remote, now and from now on."`
}

func (c *syncCmd) run(ctx context.Context, a *app) error {
	ctx = a.showProgress(ctx)
	if c.Status {
		backlog, err := a.client().SyncStatus(ctx)
		return a.answer(backlog, err, func() {
			a.route(backlog.Route, "%s unsent, %d unreceived", render.Count(backlog.Unsent, "event"), backlog.Unreceived)
		})
	}
	result, err := a.client().Sync(ctx, c.Remote)
	return a.answer(result, err, func() {
		a.route(result.Route, "received %s, sent %d", render.Count(result.Received, "event"), result.Sent)
		if result.Rewritten {
			a.out.Line("rewrote the branch's history without the erased text")
		}
		for _, upset := range result.Upsets() {
			a.out.Line("%s", upset)
		}
	})
}

// route prints where the events go, and the given counts if they go on a branch.
func (a *app) route(r gitsync.Route, format string, args ...any) {
	counts := fmt.Sprintf(format, args...)
	switch {
	case r.Mode == gitsync.WithRemote:
		a.out.Line("%s/%s: %s", r.Remote, r.Branch, counts)
	case r.Mode == gitsync.NoRemote:
		a.out.Line("%s (local only: there is no remote): %s", r.Branch, counts)
	case r.Mode == gitsync.NoGit:
		a.out.Line("this is not a git repository, so there is nothing to sync")
	case len(r.ToCommit) == 0:
		a.out.Line("the logs travel with the code, and there is nothing to commit")
	default:
		a.out.Line("the logs travel with the code; commit and push these:")
		for _, file := range r.ToCommit {
			a.out.Line("  %s", file)
		}
	}
}

type whereCmd struct{}

func (*whereCmd) run(ctx context.Context, a *app) error {
	where, err := a.client().Where(ctx)
	return a.answer(where, err, func() { a.out.Line("%s", where.Store) })
}
