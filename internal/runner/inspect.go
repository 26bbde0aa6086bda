package runner

import (
	"context"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// The modes of a path that is not there, and of a submodule.
const (
	noMode        = "000000"
	submoduleMode = "160000"
)

// change is a path that differs between two trees.
type change struct{ oldMode, newMode, oldID, newID, path string }

func (r *repo) changes(ctx context.Context, from, to string) (changes []change, err error) {
	out, err := r.git(ctx, "diff-tree", "-r", "-z", "--no-renames", "--ignore-submodules=none", from, to)
	for pair := range slices.Chunk(strings.Split(out, "\x00"), 2) {
		if f := strings.Fields(strings.TrimPrefix(pair[0], ":")); len(pair) == 2 && len(f) >= 4 {
			changes = append(changes, change{f[0], f[1], f[2], f[3], pair[1]})
		}
	}
	return changes, err
}

// inspect says why the work that was just saved from the worktree may not land, or returns nil.
func (w *worktree) inspect(ctx context.Context, saved work) (*failure, error) {
	if dirty := w.dirtySubmodule(ctx); dirty != "" {
		return &failure{reason: "it changed files in the submodule " + dirty + ", which cannot land with this repository's commit"}, nil
	}
	if saved.isEmpty() {
		return nil, nil
	}
	// A line of equals signs is left out: it also underlines headings.
	const pattern = `^(<<<<<<<+|>>>>>>>+) `
	patch, err := w.repo.git(ctx, "-c", "core.quotePath=false", "diff-tree", "-r", "-p", "-U0", "--no-prefix", "--ignore-submodules=none", "-G"+pattern, saved.base.tree, saved.tree)
	if err != nil {
		return nil, err
	}
	marker, path, marked := regexp.MustCompile(`^\+(<{7,}|>{7,}) `), "", []string(nil)
	for line := range strings.Lines(patch) {
		if name, isHeader := strings.CutPrefix(line, "+++ "); isHeader {
			path = strings.TrimSpace(name)
		} else if marker.MatchString(line) {
			marked = append(marked, path)
		}
	}
	if len(marked) > 0 {
		return &failure{reason: "it left conflict markers", output: strings.Join(slices.Compact(marked), "\n")}, nil
	}
	return w.inspectSubmodules(ctx, saved)
}

// inspectSubmodules refuses a link to a commit that only this worktree has, and that would go with it.
func (w *worktree) inspectSubmodules(ctx context.Context, saved work) (*failure, error) {
	changes, err := w.changes(ctx, saved.base.tree, saved.tree)
	for _, c := range changes {
		if c.newMode != submoduleMode {
			continue
		}
		if shared, _ := w.gitIn(ctx, filepath.Join(w.dir, c.path), "", "for-each-ref", "--count=1", "--contains", c.newID, "refs/remotes", "refs/tags"); shared == "" {
			return &failure{reason: c.path + " is a repository of its own, at a commit that no remote has, so its files cannot land"}, nil
		}
	}
	return nil, err
}

func hasSubmodules(dir string) bool {
	_, err := os.Stat(filepath.Join(dir, ".gitmodules"))
	return err == nil
}

// dirtySubmodule returns the path of one with edits, which no commit here can hold.
func (w *worktree) dirtySubmodule(ctx context.Context) string {
	for _, s := range w.submodules(ctx, w.dir) {
		dir := filepath.Join(w.dir, s.path)
		if _, err := os.Stat(filepath.Join(dir, ".git")); err != nil {
			continue
		}
		if edits, _ := w.gitIn(ctx, dir, "", "status", "--porcelain"); edits != "" {
			return s.path
		}
	}
	return ""
}
