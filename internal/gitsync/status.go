package gitsync

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/crumbs-tracker/crumbs/internal/event"
	"github.com/crumbs-tracker/crumbs/internal/store"
	"github.com/crumbs-tracker/crumbs/internal/workspace"
	"github.com/crumbs-tracker/crumbs/pkg/crumb"
)

// Backlog is what a sync would do. Its numbers count events.
type Backlog struct {
	Route
	Unreceived int `json:"unreceived"`
	Unsent     int `json:"unsent"`
}

// Status fetches the branch and compares it with the logs, which it leaves as they are.
func Status(ctx context.Context, st *store.Store, options Options) (backlog Backlog, err error) {
	result, err := withClone(ctx, st, options, func(c *clone) error {
		unlock, err := c.lock(ctx)
		if err != nil {
			return err
		}
		defer unlock()
		tip, err := c.fetch(ctx)
		if err != nil {
			return err
		}
		if !c.ws.HasStore() && tip.commit == "" {
			return c.noStore()
		}
		backlog, err = c.backlog(ctx, tip)
		return err
	})
	backlog.Route = result.Route
	return backlog, err
}

func (c *clone) backlog(ctx context.Context, tip *snapshot) (Backlog, error) {
	if err := cmp.Or(c.gather(ctx), c.useMark(loadMark(c.ws))); err != nil {
		return Backlog{}, err
	}
	d, err := c.compareWhole(ctx, tip)
	return Backlog{Unreceived: count(d.incoming), Unsent: count(d.outgoing)}, err
}

// Check returns doctor's findings about git. It does not use the network.
func Check(ctx context.Context, st *store.Store) (findings []crumb.Problem) {
	if _, err := st.Workspace().LoadConfig(); err != nil || !st.Workspace().HasStore() {
		return nil // the store's own checks report it
	}
	found := func(check string, severity crumb.Severity, message, hint string) {
		findings = append(findings, crumb.Problem{Check: check, Severity: severity, Message: message, Hint: hint})
	}
	result, err := withClone(ctx, st, Options{}, func(c *clone) error {
		args := []string{"ls-files", "-z", "--"}
		for log := range event.LogCount {
			args = append(args, workspace.StoreName+"/"+log.File())
		}
		tracked, _ := c.git.run(ctx, nil, args...) // a bare repository has no index, and tracks nothing
		for file := range strings.FieldsFuncSeq(tracked, isNUL) {
			found("TRACKED_LOG", crumb.Warn, file+" is tracked by git, so a checkout or a merge can rewrite it",
				"untrack the logs, and commit that: git rm --cached '"+workspace.StoreName+"/*.jsonl'")
		}
		tip, err := c.at(c.sharedRef())
		if err = cmp.Or(err, c.checkNotInUse(ctx)); err != nil || c.remote == "" {
			return err
		}
		backlog, err := c.backlog(ctx, tip)
		if backlog.Unsent+backlog.Unreceived > 0 {
			found("UNSYNCED", crumb.Info, fmt.Sprintf("events not synced with %s, as of the last fetch: %d unsent, %d unreceived",
				c.remote, backlog.Unsent, backlog.Unreceived), "exchange them with: cr sync")
		}
		return err
	})
	if err != nil {
		failure := crumb.AsError(err)
		found("SYNC", crumb.Warn, failure.Message, failure.Hint)
	}
	if len(result.ToCommit) > 0 {
		found("UNSYNCED", crumb.Info, "not committed yet: "+strings.Join(result.ToCommit, ", "), "commit them with the code")
	}
	return findings
}

// uncommitted lists the files of an in-tree store that differ from HEAD.
func uncommitted(ctx context.Context, ws *workspace.Workspace) ([]string, error) {
	out, err := newGit(ws.Root, nil).run(ctx, nil, "status", "--porcelain", "-z", "--no-renames", "--untracked-files=all", "--", workspace.StoreName)
	files := []string{}
	for entry := range strings.FieldsFuncSeq(out, isNUL) {
		files = append(files, entry[len("XY "):])
	}
	return files, err
}

func isNUL(r rune) bool { return r == 0 }
