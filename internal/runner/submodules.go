package runner

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

type submodule struct{ name, path string }

// submodules lists those of the checkout in dir.
func (w *worktree) submodules(ctx context.Context, dir string) (all []submodule) {
	if !hasSubmodules(dir) {
		return nil
	}
	out, _ := w.gitIn(ctx, dir, "", "config", "-z", "--file", ".gitmodules", "--get-regexp", `^submodule\..*\.path$`) // it fails if there is none
	for entry := range strings.SplitSeq(out, "\x00") {
		key, path, _ := strings.Cut(entry, "\n")
		name := strings.TrimSuffix(strings.TrimPrefix(key, "submodule."), ".path")
		if !filepath.IsLocal(name) || !filepath.IsLocal(path) {
			continue
		}
		// The file can still name one that has been removed.
		if staged, _ := w.gitIn(ctx, dir, "", "ls-files", "--stage", "--", ":(literal)"+path); strings.HasPrefix(staged, submoduleMode) {
			all = append(all, submodule{name, path})
		}
	}
	return all
}

// updateSubmodules has those in dir follow its checkout. Each comes from the user's own
// copy in gitDir if that has the commit, which needs no network and no credentials.
func (w *worktree) updateSubmodules(ctx context.Context, dir, gitDir string) error {
	for _, s := range w.submodules(ctx, dir) {
		own, setting := filepath.Join(gitDir, "modules", s.name), "submodule."+s.name
		update := []string{"submodule", "--quiet", "update", "--checkout", "--force"}
		_, err := os.Stat(own)
		if err == nil {
			_, err = w.gitIn(ctx, dir, "", slices.Concat(
				[]string{"-c", setting + ".url=" + own, "-c", setting + ".active=true", "-c", "protocol.file.allow=always"}, update, []string{"--", s.path})...)
		}
		if err != nil {
			_, _ = w.gitIn(ctx, dir, "", "submodule", "--quiet", "sync", "--", s.path) // back to its true address, if it has been cloned
			_, err = w.gitIn(ctx, dir, "", append(update, "--init", "--", s.path)...)
		}
		inner := filepath.Join(dir, s.path)
		if err == nil {
			_, err = w.gitIn(ctx, inner, "", "clean", "-ffdq")
		}
		if err == nil {
			err = w.updateSubmodules(ctx, inner, own)
		}
		if err != nil {
			return fmt.Errorf("cannot check out the submodule %s: %w", s.path, err)
		}
	}
	return nil
}
