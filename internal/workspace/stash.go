package workspace

import (
	"bytes"
	"path/filepath"
	"slices"
	"strings"

	"github.com/crumbs-tracker/crumbs/internal/event"
)

// StashSigns are the files that change with the list of stashes, in either of git's formats for refs.
func (w *Workspace) StashSigns() []string {
	return []string{filepath.Join(w.GitDir, "logs", "refs", "stash"), filepath.Join(w.GitDir, "reftable", "tables.list")}
}

// Stashed reports whether git stash --all has taken a log. Git refuses to pop such a stash over a file of that name.
func (w *Workspace) Stashed(log event.Log) bool {
	if !slices.ContainsFunc(w.StashSigns(), isFile) {
		return false
	}
	stashes, _ := w.git("", "rev-list", "--walk-reflogs", "refs/stash", "--") // it fails if there is none
	if len(stashes) == 0 {
		return false
	}
	// A stash's third parent holds its untracked files.
	names := strings.ReplaceAll(string(stashes), "\n", "^3:"+w.gitPath(log.File())+"\n")
	types, _ := w.git(names, "cat-file", "--batch-check=%(objecttype)") // what git cannot read, it cannot pop
	return slices.ContainsFunc(bytes.Split(types, []byte("\n")), func(line []byte) bool { return string(line) == "blob" })
}

// Detour makes Log give the path of a spare, or with "" the log's own again.
func (w *Workspace) Detour(log event.Log, spare string) {
	if spare == "" {
		w.detours[log].Store(nil)
	} else {
		w.detours[log].Store(&spare)
	}
}

// Detoured reports whether a spare stands in for the log.
func (w *Workspace) Detoured(log event.Log) bool { return w.detours[log].Load() != nil }
