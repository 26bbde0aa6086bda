package workspace

import (
	"errors"
	"os"
	"path/filepath"

	"golang.org/x/sys/unix"

	"github.com/crumbs-tracker/crumbs/internal/event"
)

const cacheName = "cache"

// ownCache is for where the git directory is missing or, as in a sandbox, read-only. Git sees nothing in a folder named .git.
func (w *Workspace) ownCache() string { return filepath.Join(w.Dir(), cacheName, ".git") }

// gitCache is not in the private folder, whose place depends on what is in it.
func (w *Workspace) gitCache() string {
	return filepath.Join(w.GitDir, "crumbs-"+cacheName, event.HashEventID(w.sub))
}

// CacheDir returns the folder for the index's cache, which need not exist, or "" if there is no place for one.
func (w *Workspace) CacheDir() string {
	switch {
	case w.GitDir != "" && unix.Access(w.GitDir, unix.W_OK) == nil:
		return w.gitCache()
	case unix.Access(w.Dir(), unix.W_OK) == nil && w.HasStore():
		return w.ownCache()
	case w.GitDir != "" && isDir(w.gitCache()):
		return w.gitCache()
	case isDir(w.ownCache()):
		return w.ownCache()
	}
	return ""
}

// RemoveCache removes every cache of the tracker.
func (w *Workspace) RemoveCache() error {
	err := os.RemoveAll(filepath.Dir(w.ownCache()))
	if w.GitDir != "" {
		err = errors.Join(err, os.RemoveAll(w.gitCache()))
		_ = os.Remove(filepath.Dir(w.gitCache())) // it stays if the tracker of another folder has one
	}
	return err
}
