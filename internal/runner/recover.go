package runner

import (
	"cmp"
	"context"
	"path/filepath"
	"slices"
	"strings"

	"github.com/crumbs-tracker/crumbs/internal/client"
	"github.com/crumbs-tracker/crumbs/internal/client/git"
	"github.com/crumbs-tracker/crumbs/internal/store"
	"github.com/crumbs-tracker/crumbs/pkg/crumb"
)

// recover deals with all that a run that was killed has left.
func (r *run) recover(ctx context.Context) (err error) {
	if err := endLeftovers(ctx, client.RunVariable+"="+r.repo.worktreeGitDir(""), r.repo.tag); err != nil {
		return err
	}
	locks, _ := filepath.Glob(filepath.Join(globQuote(r.ws.GitDir), store.WorkRefs+"*.lock"))
	for _, path := range append(locks, filepath.Join(r.ws.GitDir, r.branch.ref+".lock")) {
		if err := git.ClearStaleLock(ctx, path); err != nil {
			return err
		}
	}
	for _, tree := range r.repo.leftWorktrees() {
		if tree.unsaved != nil {
			if _, _, err := tree.save(ctx); err != nil {
				return crumb.Errorf(crumb.Failure, "cannot save the work that an earlier run left in %s: %v", tree.dir, err).
					WithHint("mend that, or remove the folder to do without it")
			}
		}
		if err := tree.remove(); err != nil {
			return err
		}
	}
	if r.Sync {
		if err := r.joinRemote(ctx); err != nil {
			return err
		}
	}
	if err := r.find(ctx); err != nil {
		return err
	}
	return r.endOldClaims(ctx)
}

// endOldClaims closes the issues that landed just before a run was killed, and releases those that this one will not take up.
func (r *run) endOldClaims(ctx context.Context) error {
	held, err := r.ownClaims(ctx)
	wanted, wantedErr := r.worklist(ctx)
	if err = cmp.Or(err, wantedErr); err != nil {
		return err
	}
	for _, uid := range held {
		j := &job{run: r, uid: uid}
		if err := j.refresh(ctx); err != nil || j.issue.Claim == nil {
			return err
		}
		j.token = j.issue.Claim.Token
		closed, err := j.closeIfLanded(ctx)
		if err == nil && !closed && (!slices.Contains(wanted.Own, uid) || j.issue.Stuck != nil) {
			err = j.release(ctx)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// globQuote makes a path stand for itself in a pattern.
func globQuote(path string) string {
	return strings.NewReplacer(`\`, `\\`, "*", `\*`, "?", `\?`, "[", `\[`).Replace(path)
}
