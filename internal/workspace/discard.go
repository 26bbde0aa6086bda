package workspace

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/crumbs-tracker/crumbs/internal/event"
)

// LogCopies returns every file on this machine that may hold lines of a log:
// the log, its spares, and the logs of linked worktrees. Some may be one file.
func (w *Workspace) LogCopies(log event.Log) []string {
	paths := []string{w.OwnLog(log)}
	stores, _ := w.Worktrees()
	for _, dir := range append(w.SpareDirs(), stores...) {
		paths = append(paths, filepath.Join(dir, log.File()))
	}
	return slices.DeleteFunc(paths, func(path string) bool { return !isFile(path) })
}

// Discard removes the tracker's files from this clone. A linked worktree keeps
// the settings that its branch tracks.
func (w *Workspace) Discard() error {
	if err := w.RemoveCache(); err != nil {
		return fmt.Errorf("cannot discard the tracker: %w", err)
	}
	var paths []string
	stores, _ := w.Worktrees()
	for _, dir := range stores {
		paths = append(paths, entriesBut(dir, configName, ".gitignore", ".gitattributes")...)
	}
	if w.GitDir != "" {
		var shared []string // with the trackers of subfolders
		if len(entriesBut(filepath.Join(w.gitPrivate(), foldersName))) > 0 {
			shared = []string{foldersName, mainName}
		}
		paths = append(paths, entriesBut(w.gitPrivate(), shared...)...)
		defer os.Remove(w.gitPrivate()) //nolint:errcheck // it stays if it is shared
	}
	// The store goes last, so that a failure leaves a tracker to discard again.
	paths = append(paths, w.Dir())
	for _, path := range paths {
		if err := os.RemoveAll(path); err != nil {
			return fmt.Errorf("cannot discard the tracker: %w", err)
		}
	}
	return nil
}

// entriesBut returns the paths of what is in a folder, less the given names.
func entriesBut(dir string, names ...string) (paths []string) {
	entries, _ := os.ReadDir(dir) // there may be no such folder
	for _, entry := range entries {
		if !slices.Contains(names, entry.Name()) {
			paths = append(paths, filepath.Join(dir, entry.Name()))
		}
	}
	return paths
}
