package gitsync

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/crumbs-tracker/crumbs/internal/client/git"
	"github.com/crumbs-tracker/crumbs/internal/event"
	"github.com/crumbs-tracker/crumbs/internal/store"
	"github.com/crumbs-tracker/crumbs/internal/workspace"
	"github.com/crumbs-tracker/crumbs/pkg/crumb"
)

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
		tracked, _ := c.git.Run(ctx, nil, args...) // a bare repository has no index, and tracks nothing
		for file := range git.Fields(tracked) {
			found("TRACKED_LOG", crumb.Warn, file+" is tracked by git, so a checkout or a merge can rewrite it",
				"untrack the logs, and commit that: git rm --cached '"+workspace.StoreName+"/*.jsonl'")
		}
		tip, err := c.at(c.sharedRef())
		if err = cmp.Or(err, c.checkNotInUse(ctx), c.checkPushAddress(ctx)); err != nil || c.remote == "" {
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
