package runner

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"strings"
)

// takeBack is takeFrom, if the worktree's agent has left it on the branch.
func (b *branch) takeBack(ctx context.Context, w *worktree) error {
	if !w.hasMoved() {
		return nil
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	if head, _ := b.git(ctx, "--git-dir="+w.gitDir, "symbolic-ref", "--quiet", "HEAD"); head != b.ref {
		return nil
	}
	return b.takeFrom(ctx, w.gitDir)
}

// takeFrom detaches a worker's worktree from the branch, where it would hold up every landing, and leaves its
// files as they are. What its agent has committed there has passed no check, so the branch goes back to where that found it.
func (b *branch) takeFrom(ctx context.Context, gitDir string) error {
	now, err := b.resolve(ctx, b.ref)
	last, logErr := b.git(ctx, "--git-dir="+gitDir, "log", "--walk-reflogs", "-1", "--no-show-signature", "--format=%H %gs", "--grep-reflog=checkout: moving from ", "HEAD", "--")
	if err = cmp.Or(err, logErr); err == nil {
		_, err = b.git(ctx, "--git-dir="+gitDir, "update-ref", "--no-deref", "HEAD", now.id)
	}
	if found, _, _ := strings.Cut(last, " "); err == nil && strings.HasSuffix(last, " to "+b.name) {
		_, err = b.git(ctx, "update-ref", "-m", "cr run: take out an agent's commits", b.ref, found, now.id)
	}
	return err
}

// fastForward moves a branch that is checked out. update-ref would leave its owner with the reverse change staged.
func (b *branch) fastForward(ctx context.Context, checkout string, to commit) error {
	edits, err := b.gitIn(ctx, checkout, "", "status", "--porcelain", "--untracked-files=no", "--ignore-submodules=all")
	if err == nil && edits != "" {
		return heldError(b.name + " is checked out in " + checkout + ", which has uncommitted changes")
	}
	if head, _ := b.gitIn(ctx, checkout, "", "symbolic-ref", "--quiet", "HEAD"); err == nil && head != b.ref {
		return heldError(b.name + " is being checked out")
	}
	if err == nil {
		_, err = b.gitIn(ctx, checkout, "", "-c", "branch."+b.name+".mergeOptions=", "-c", "gc.auto=0", "-c", "maintenance.auto=false",
			"merge", "--quiet", "--ff-only", "--no-autostash", "--no-overwrite-ignore", "--no-verify-signatures", to.id)
	}
	if err != nil {
		return heldError(b.name + " is checked out in " + checkout + ", and cannot be fast-forwarded there: " + err.Error())
	}
	return nil
}

// isBeingRebased looks where git does. A worktree's HEAD is detached meanwhile, so nothing else shows it.
func (b *branch) isBeingRebased() bool {
	own, _ := filepath.Glob(filepath.Join(globQuote(b.ws.GitDir), "rebase-*", "head-name"))
	others, _ := filepath.Glob(filepath.Join(globQuote(b.ws.WorktreeList()), "*", "rebase-*", "head-name"))
	for _, path := range append(own, others...) {
		if name, _ := os.ReadFile(path); strings.TrimSpace(string(name)) == b.ref {
			return true
		}
	}
	return false
}
