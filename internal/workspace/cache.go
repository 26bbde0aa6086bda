package workspace

import (
	"cmp"
	"errors"
	"os"
	"path/filepath"

	"golang.org/x/sys/unix"

	"github.com/crumbs-tracker/crumbs/internal/event"
)

const cacheName = "cache"

// ownCache is for where the git directory is missing or, as in a sandbox, read-only. Git sees nothing in a folder named .git.
func (w *Workspace) ownCache() string { return filepath.Join(w.Dir(), cacheName, ".git") }

// cacheGitDir is the git directory of the worktree that has the store. Those that each have their own would spoil a shared cache by turns.
func (w *Workspace) cacheGitDir() string {
	if w.Root == w.Tree {
		return cmp.Or(w.ownGitDir, w.GitDir)
	}
	return w.GitDir
}

// cacheIn is not the private folder, whose place depends on what is in it.
func (w *Workspace) cacheIn(gitDir string) string {
	return filepath.Join(gitDir, "crumbs-"+cacheName, event.HashEventID(w.sub))
}

// CacheDir returns the folder for the index's cache, which need not exist, or "" if there is no place for one.
func (w *Workspace) CacheDir() string {
	switch gitDir := w.cacheGitDir(); {
	case gitDir != "" && unix.Access(gitDir, unix.W_OK) == nil:
		return w.cacheIn(gitDir)
	case unix.Access(w.Dir(), unix.W_OK) == nil && w.HasStore():
		return w.ownCache()
	case gitDir != "" && isDir(w.cacheIn(gitDir)):
		return w.cacheIn(gitDir)
	case isDir(w.ownCache()):
		return w.ownCache()
	}
	return ""
}

// RemoveCache removes every cache of the tracker.
func (w *Workspace) RemoveCache() error {
	err := os.RemoveAll(filepath.Dir(w.ownCache()))
	if w.GitDir == "" {
		return err
	}
	gitDirs := []string{w.GitDir}
	linked, _ := os.ReadDir(w.WorktreeList()) // most clones have none
	for _, entry := range linked {
		if entry.IsDir() {
			gitDirs = append(gitDirs, filepath.Join(w.WorktreeList(), entry.Name()))
		}
	}
	for _, gitDir := range gitDirs {
		err = errors.Join(err, os.RemoveAll(w.cacheIn(gitDir)))
		_ = os.Remove(filepath.Dir(w.cacheIn(gitDir))) // it stays if the tracker of another folder has one
	}
	return err
}
