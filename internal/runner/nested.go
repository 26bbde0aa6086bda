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

// snapshotWork is snapshot, for files among which there may be other repositories. A commit
// holds only a link to one, so what no remote has would go with the next checkout.
func (w *worktree) snapshotWork(ctx context.Context) (tree string, failed *failure, err error) {
	for {
		tree, skipped, err := w.snapshot(ctx)
		if err != nil {
			return "", nil, err
		}
		nested, moved, err := w.repositories(ctx, tree, skipped != "")
		if err != nil {
			return "", nil, err
		}
		if len(nested) == 0 {
			if skipped != "" {
				failed = &failure{reason: "some of its files could not be committed", output: skipped}
			}
			tree, inSubmodule, err := w.withoutSubmoduleWork(ctx, tree, moved)
			return tree, cmp.Or(inSubmodule, failed), err
		}
		failed = &failure{reason: "it made a git repository in " + nested[0] + ", which cannot land as one: its files are kept as plain files, without its history"}
		for _, path := range nested {
			if err := os.RemoveAll(filepath.Join(w.dir, path, ".git")); err != nil {
				return "", nil, err
			}
			if _, err := w.git(ctx, "update-index", "--force-remove", "--", path); err != nil {
				return "", nil, err
			}
		}
	}
}

// repositories returns the paths of those that are new and no true submodules, and
// the commit at which each submodule was that is now at one that no remote has.
func (w *worktree) repositories(ctx context.Context, tree string, hasSkipped bool) (nested []string, moved map[string]string, err error) {
	if hasSkipped { // git adds no repository that has no commit
		others, _ := w.git(ctx, "ls-files", "-z", "--others", "--exclude-standard") // what was skipped is reported all the same
		for path := range strings.SplitSeq(others, "\x00") {
			if folder, isFolder := strings.CutSuffix(path, "/"); isFolder {
				nested = append(nested, folder)
			}
		}
	}
	changes, err := w.changes(ctx, w.unsaved.SetUp, tree)
	moved = map[string]string{}
	for _, c := range changes {
		if c.newMode != submoduleMode {
			continue
		}
		shared, _ := w.gitIn(ctx, filepath.Join(w.dir, c.path), "", "for-each-ref", "--count=1", "--contains", c.newID, "refs/remotes")
		switch {
		case shared != "" && slices.ContainsFunc(w.submodules(ctx, w.dir), func(s submodule) bool { return s.path == c.path }):
		case c.oldMode == submoduleMode:
			moved[c.path] = c.oldID
		default:
			nested = append(nested, c.path)
		}
	}
	return nested, moved, err
}

// withoutSubmoduleWork moves what was done inside submodules to the transcript, as a patch.
func (w *worktree) withoutSubmoduleWork(ctx context.Context, tree string, moved map[string]string) (_ string, failed *failure, err error) {
	for path, status := range w.submoduleStatus(ctx) {
		old, isMoved := moved[path]
		if !isMoved && status == w.unsaved.Submodules[path] {
			continue
		}
		if err := w.keepPatch(ctx, path, cmp.Or(old, "HEAD")); err != nil {
			return "", nil, fmt.Errorf("cannot keep the changes to the submodule %s: %w", path, err)
		}
		failed = &failure{reason: "it changed the submodule " + path + ", which cannot land with this repository's commit: those changes are undone, and kept as a patch in its transcript"}
	}
	for path, old := range moved {
		if _, err := w.git(ctx, "update-index", "--cacheinfo", submoduleMode, old, path); err != nil {
			return "", nil, err
		}
	}
	if len(moved) > 0 {
		tree, err = w.git(ctx, "write-tree")
	}
	return tree, failed, err
}

func (w *worktree) keepPatch(ctx context.Context, path, since string) error {
	dir := filepath.Join(w.dir, path)
	if _, err := w.gitIn(ctx, dir, "", "add", "--all", "--intent-to-add"); err != nil {
		return err
	}
	if _, err := w.gitIn(ctx, dir, "", "submodule", "--quiet", "foreach", "--recursive", "git add --all --intent-to-add"); err != nil {
		return err
	}
	patch, err := w.gitIn(ctx, dir, "", "diff-index", "--binary", "--submodule=diff", "--ignore-submodules=none", since, "--")
	if err != nil {
		return err
	}
	file, err := w.files.AppendTranscript(w.unsaved.UID)
	if err != nil {
		return err
	}
	_, err = fmt.Fprintf(file, "=== changes to the submodule %s\n%s\n", path, patch)
	return cmp.Or(err, file.Close())
}

// submoduleStatus returns the git status of each that is checked out, by path.
func (w *worktree) submoduleStatus(ctx context.Context) map[string]string {
	status := map[string]string{}
	for _, s := range w.submodules(ctx, w.dir) {
		dir := filepath.Join(w.dir, s.path)
		if files, _ := os.ReadDir(dir); len(files) == 0 {
			continue
		}
		// Without its link, git would pass over the folder in silence.
		if _, err := os.Lstat(filepath.Join(dir, ".git")); err != nil {
			_ = os.WriteFile(filepath.Join(dir, ".git"), []byte("gitdir: "+filepath.Join(w.gitDir, "modules", s.name)+"\n"), 0o666)
		}
		status[s.path], _ = w.gitIn(ctx, dir, "", "status", "--porcelain", "--untracked-files=all", "--ignore-submodules=none")
	}
	return status
}
