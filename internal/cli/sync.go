package cli

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"strings"

	"github.com/crumbs-tracker/crumbs/internal/cli/render"
	"github.com/crumbs-tracker/crumbs/internal/client"
	"github.com/crumbs-tracker/crumbs/internal/client/gitsync"
	"github.com/crumbs-tracker/crumbs/internal/service"
	"github.com/crumbs-tracker/crumbs/internal/store"
	"github.com/crumbs-tracker/crumbs/internal/workspace"
	"github.com/crumbs-tracker/crumbs/pkg/crumb"
	"github.com/crumbs-tracker/crumbs/pkg/rpc"
)

type syncCmd struct {
	Status bool   `xor:"status" help:"Say what is unsent and unreceived, and change no issue."`
	Remote string `xor:"status" placeholder:"NAME" help:"Sync with this git remote, now and from now on."`
}

func (c *syncCmd) run(ctx context.Context, a *app) (err error) {
	// The branch that is checked out may be older than the tracker.
	if a.ws, err = workspace.FindOrNew(a.Dir); err == nil && a.ws.GitDir == "" {
		_, err = workspace.Find(a.Dir)
	}
	if err != nil {
		return err
	}
	st := service.OpenStore(a.ws)
	defer st.Close()
	if c.Status {
		backlog, err := overGit(ctx, a, st, gitsync.Options{}, gitsync.Status)
		if err != nil {
			return err
		}
		return a.print(backlog, func() {
			a.route(backlog.Route, "%s unsent, %d unreceived", render.Count(backlog.Unsent, "event"), backlog.Unreceived)
		})
	}
	result, err := overGit(ctx, a, st, gitsync.Options{Remote: c.Remote}, gitsync.Sync)
	if err != nil {
		a.warnUpsets(result)
		return err
	}
	return a.print(result, func() {
		a.route(result.Route, "received %s, sent %d", render.Count(result.Received, "event"), result.Sent)
		for _, upset := range upsets(result) {
			a.out.Line("%s", upset)
		}
	})
}

// overGit runs a sync or a status, and on a terminal shows how it is getting on.
func overGit[R any](ctx context.Context, a *app, st *store.Store, options gitsync.Options,
	run func(context.Context, *store.Store, gitsync.Options) (R, error),
) (R, error) {
	options.Actor = service.Actor(a.Actor)
	if activity := render.NewActivity(os.Stderr); activity != nil {
		defer activity.Show("")
		options.Progress = activity.Show
		ctx = rpc.OnWarning(ctx, func(w crumb.Warning) {
			activity.Show("")
			a.warn(w)
		})
	}
	return run(ctx, st, options)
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

// upsets words what the arriving events have changed under the user's feet.
func upsets(r gitsync.Result) (lines []string) {
	for _, c := range r.Collisions {
		lines = append(lines, fmt.Sprintf("id collision: the issues created as %s are now %s", c.ID, strings.Join(c.IDs, " and ")))
	}
	for _, lost := range r.LostClaims {
		now := "it is " + string(lost.Status)
		if lost.Status == crumb.InProgress {
			now = cmp.Or(lost.Assignee, "someone") + " holds it from another clone"
		}
		lines = append(lines, fmt.Sprintf("lost claim: %s no longer has %s, as %s", cmp.Or(lost.Actor, "this clone"), lost.ID, now))
	}
	return lines
}

// warnUpsets is for a command whose output is something else. No later sync would report them.
func (a *app) warnUpsets(r gitsync.Result) {
	for _, upset := range upsets(r) {
		a.warn(crumb.Warning{Message: upset})
	}
}

// seed gives a fresh clone its issues, for a command that makes no call and can do without them.
func (a *app) seed(ctx context.Context) {
	if err := client.Seed(ctx, a.ws); err != nil {
		failure := crumb.AsError(err)
		a.warn(crumb.Warning{Message: failure.Message, Hint: failure.Hint})
	}
}
