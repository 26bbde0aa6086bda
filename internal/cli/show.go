package cli

import (
	"context"
	"time"

	"github.com/crumbs-tracker/crumbs/internal/codec"
	"github.com/crumbs-tracker/crumbs/pkg/crumb"
	"github.com/crumbs-tracker/crumbs/pkg/rpc"
)

type showCmd struct {
	rpc.ShowParams
	Commits bool `help:"List the commits that name it. A terminal gets them anyway."`
}

func (c *showCmd) run(ctx context.Context, a *app) error {
	if c.Commits && c.Fields != nil {
		return crumb.Errorf(crumb.Invalid, "--commits does not go with --fields").WithHint("use --json")
	}
	if !c.Commits && (a.JSON || c.Fields != nil || !a.out.Terminal) {
		return call(ctx, a, rpc.Show, &c.ShowParams, nil, a.out.Details)
	}
	details, err := rpc.Show.Call(ctx, a.client(), &c.ShowParams)
	if err != nil {
		return err
	}
	if err := c.addCommits(ctx, a, details); err != nil {
		return err
	}
	if a.JSON && len(c.IDs) == 1 {
		return a.print(&details[0], nil)
	}
	a.page()
	return a.print(details, func() { a.out.Details(details) })
}

// glance is how long git may search a history for commits that nobody asked for.
const glance = 500 * time.Millisecond

func (c *showCmd) addCommits(ctx context.Context, a *app, details []crumb.Detail) error {
	if !c.Commits {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, glance)
		defer cancel()
	}
	ids := make([]string, len(details))
	for i := range details {
		ids[i] = details[i].ID
	}
	commits, err := a.client().Commits(ctx, ids...)
	if err != nil && !c.Commits {
		a.warn(crumb.Warning{Message: "the commits that name it are left out", Hint: "wait for them, or see why, with: cr show --commits " + codec.ShellWord(ids[0])})
		return nil
	}
	for i := range details {
		details[i].Commits = append([]crumb.Commit{}, commits[ids[i]]...)
	}
	return err
}
