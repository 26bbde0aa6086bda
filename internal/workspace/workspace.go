// Package workspace finds a project's store, reads its config and names its socket.
//
// Every worktree of a clone arrives at the same store. Git's files are read
// directly, because starting git costs more than a whole query.
package workspace

import (
	"os"
	"path/filepath"
	"sync/atomic"

	"github.com/crumbs-tracker/crumbs/internal/event"
	"github.com/crumbs-tracker/crumbs/pkg/crumb"
)

// Names of the folders that hold a project's issues.
const (
	StoreName = ".crumbs"
	BeadsName = ".beads"
)

// Workspace is a project as one caller sees it. Its paths have no symlinks.
type Workspace struct {
	// Root is the folder that holds the store, or the beads folder that stands in for it.
	Root string
	// Tree is the project's folder in the caller's own worktree.
	Tree string
	// GitDir is git's common directory, or "" outside git.
	GitDir string

	// sub is the project's folder relative to the top of a worktree: "" or "/path".
	sub string
	// ownGitDir is the git directory of the caller's own worktree.
	ownGitDir string
	// sparse is set if the store was found by a config.yaml that a sparse checkout leaves out.
	sparse bool
	// detours has the spare that stands in for each log that cannot be put back for now.
	detours [event.LogCount]atomic.Pointer[string]
}

// Dir is the store's folder. It need not exist.
func (w *Workspace) Dir() string { return filepath.Join(w.Root, StoreName) }

// Folder is the project's folder relative to the top of a worktree: "" or "/path".
func (w *Workspace) Folder() string { return w.sub }

// Log is the file that holds one of the store's logs: OwnLog, unless a spare stands in for it.
func (w *Workspace) Log(log event.Log) string {
	if spare := w.detours[log].Load(); spare != nil {
		return *spare
	}
	return w.OwnLog(log)
}

// OwnLog is the path of a log in the store's folder.
func (w *Workspace) OwnLog(log event.Log) string { return filepath.Join(w.Root, StoreName, log.File()) }

// LogName is how messages name a log.
func LogName(log event.Log) string { return filepath.Join(StoreName, log.File()) }

// HasStore reports whether the project has a store. Its folder may be missing
// for the moment: git may have cleaned it away, or only a linked worktree may
// be on a branch that has it.
func (w *Workspace) HasStore() bool {
	return isDir(w.Dir()) || w.sparse || w.HasSpare() || w.Tree != w.Root && isDir(filepath.Join(w.Tree, StoreName))
}

// Exists reports whether there is still a store, or a beads folder, to serve.
func (w *Workspace) Exists() bool { return w.HasStore() || isDir(filepath.Join(w.Root, BeadsName)) }

// Find returns the project that the folder start is in. It looks no higher
// than the top of a git work tree. A tracker that is out of reach is an error
// of another kind than NoProject, so that nobody starts a second one.
func Find(start string) (*Workspace, error) {
	start, repo, err := locate(start)
	if err != nil {
		return nil, err
	}
	for dir := range repo.upFrom(start) {
		if w := repo.project(dir); w != nil {
			if err := repo.checkReach(w); err != nil {
				return nil, err
			}
			return w, nil
		}
	}
	if err := repo.checkNoneElsewhere(start); err != nil {
		return nil, err
	}
	if w, err := repo.sparseProject(start); w != nil || err != nil {
		return w, err
	}
	return nil, crumb.Errorf(crumb.NoProject, "no %s or %s folder in %s or above it", StoreName, BeadsName, start).
		WithHint("start a tracker with: cr init")
}

// FindOrNew is Find for commands that create a store. With no project yet, it
// is to be at the top of the work tree, or in start outside git.
func FindOrNew(start string) (*Workspace, error) {
	w, err := Find(start)
	if !crumb.IsKind(err, crumb.NoProject) {
		return w, err
	}
	start, repo, err := locate(start)
	if err != nil {
		return nil, err
	}
	if repo.top != "" {
		start = repo.top
	}
	return repo.shared(start), nil
}

func locate(start string) (string, repository, error) {
	dir, err := filepath.Abs(start)
	if err == nil {
		dir, err = filepath.EvalSymlinks(dir)
	}
	if err != nil {
		return "", repository{}, crumb.Errorf(crumb.NoProject, "cannot work in %s: %v", start, err)
	}
	return dir, findRepository(dir), nil
}

func isDir(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

func isFile(path string) bool {
	info, err := os.Stat(path)
	return err == nil && !info.IsDir()
}

// OwnGitDir is the git directory of the caller's own worktree.
func (w *Workspace) OwnGitDir() string { return w.ownGitDir }
