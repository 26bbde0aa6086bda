package runner

import (
	"cmp"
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
	if _, err := os.Stat(filepath.Join(dir, ".gitmodules")); err != nil {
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

// updateSubmodules has those in dir follow its checkout. Each comes
// from the user's own copy in userGitDir if that has the commit, which needs no network and no credentials.
// git submodule init and sync are never run: they write to the config, which is the user's too.
func (w *worktree) updateSubmodules(ctx context.Context, dir, userGitDir string) error {
	for _, s := range w.submodules(ctx, dir) {
		inner, users, setting := filepath.Join(dir, s.path), filepath.Join(userGitDir, "modules", s.name), "submodule."+s.name
		update := []string{"-c", setting + ".active=true", "-c", "fetch.recurseSubmodules=false", "submodule", "--quiet", "update", "--checkout", "--force", "--", s.path}
		_, err := os.Stat(users)
		if err == nil {
			// The clone keeps the true address, from which agents fetch, and against which those of its own submodules are resolved.
			address, _ := w.gitIn(ctx, dir, "", "config", "--file", filepath.Join(users, "config"), "remote.origin.url") // it may have none
			address = cmp.Or(address, users)
			_, err = w.gitIn(ctx, dir, "", slices.Concat(
				[]string{"-c", setting + ".url=" + address, "-c", "url." + users + ".insteadOf=" + address, "-c", "protocol.file.allow=always"}, update)...)
		}
		if err != nil {
			_, err = w.gitIn(ctx, dir, "", update...)
		}
		if err == nil {
			_, err = w.gitIn(ctx, inner, "", "clean", "-ffdq")
		}
		if err == nil {
			err = w.updateSubmodules(ctx, inner, users)
		}
		if err != nil {
			return fmt.Errorf("cannot check out the submodule %s: %w", s.path, err)
		}
	}
	return nil
}
