package workspace

import (
	"errors"
	"os"
	"path/filepath"

	"github.com/crumbs-tracker/crumbs/internal/event"
)

// The shelter is a folder in the store that no git command touches. It takes the
// git directory's place while there is none, or none that can be written.
//
// Its name is .git, so status, add and stash do not see it and no commit can
// carry it. It has no HEAD, so it is not a repository itself. But it holds the
// least that counts as one, and git clean passes over a folder that does.

func (w *Workspace) shelter() string { return filepath.Join(w.Dir(), "local", ".git") }

// makeShelter makes a folder in the shelter. It does not bring back a store that was removed.
func (w *Workspace) makeShelter(dir string) error {
	if _, err := os.Stat(w.Dir()); err != nil {
		return err
	}
	repo := filepath.Join(w.shelter(), ".git")
	for _, folder := range []string{filepath.Join(repo, "objects"), filepath.Join(repo, "refs"), dir} {
		if err := os.MkdirAll(folder, 0o777); err != nil {
			return err
		}
	}
	return keep(filepath.Join(repo, "HEAD"), []byte("ref: refs/heads/main\n"), 0o666)
}

// LeaveShelter removes the shelter once the git directory has all that it held. The caller holds the writers' lock.
func (w *Workspace) LeaveShelter() {
	spares := w.shelteredSpares()
	if w.GitDir == "" || !isDir(w.shelter()) || isDir(w.shelteredPrivate()) && w.Private() != w.gitPrivate() {
		return
	}
	for log := range event.LogCount {
		if isFile(filepath.Join(spares, log.File())) {
			return
		}
	}
	// Whatever cannot be moved keeps its folder, and so the shelter.
	_ = os.Rename(filepath.Join(spares, configName), filepath.Join(w.gitSpares(), configName))
	if err := os.Remove(spares); err == nil || errors.Is(err, os.ErrNotExist) {
		_ = os.RemoveAll(w.shelter())
		_ = os.Remove(filepath.Dir(w.shelter()))
	}
}
