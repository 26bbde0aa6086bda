package workspace

import (
	"fmt"
	"os"
	"path/filepath"

	"github.com/crumbs-tracker/crumbs/internal/event"
	"github.com/crumbs-tracker/crumbs/internal/jsonl"
)

const (
	// TrustName is the trust list's file in the private folder.
	TrustName = "trusted"
	// foldersName holds the private folders of the trackers that are below the top of a worktree.
	foldersName = "folders"
	sealName    = "seal"
)

// Private is the folder for what must stay in this clone and never travel.
//
// Once the git directory has been used for that, the shelter never is again: a
// sandbox that keeps a process out of .git must also keep it off the trust list.
func (w *Workspace) Private() string {
	if w.GitDir == "" || isDir(w.shelteredPrivate()) && len(entriesBut(w.gitPrivate(), foldersName, mainName)) == 0 {
		return w.shelteredPrivate()
	}
	return w.gitPrivate()
}

func (w *Workspace) shelteredPrivate() string { return filepath.Join(w.shelter(), "private") }

func (w *Workspace) gitPrivate() string {
	if w.sub != "" {
		return filepath.Join(w.GitDir, "crumbs", foldersName, event.HashEventID(w.sub))
	}
	return filepath.Join(w.GitDir, "crumbs")
}

// MakePrivate makes the private folder.
func (w *Workspace) MakePrivate() error {
	if dir := w.Private(); dir != w.gitPrivate() {
		return w.makeShelter(dir)
	}
	return os.MkdirAll(w.gitPrivate(), 0o777)
}

// Seal binds what is in the private folder to this very store. The shelter can
// be copied along with the store, and what it trusts must not hold for the copy.
func (w *Workspace) Seal() string {
	if w.Private() == w.gitPrivate() {
		seal, _ := os.ReadFile(filepath.Join(w.gitPrivate(), sealName)) // a tracker that began in git needs none
		return string(seal)
	}
	folder, _ := jsonl.Stat(w.Dir()) // with no folder there is nothing to bind
	return fmt.Sprintf("%s\x00%d\x00", w.Dir(), folder.Inode)
}

// MovePrivate brings private files to where they now belong: into the git
// directory after git init, and outside git into the shelter. If it cannot, they stay.
func (w *Workspace) MovePrivate() {
	from := w.shelteredPrivate()
	if w.GitDir == "" {
		if exposed := filepath.Join(w.Dir(), TrustName); isFile(exposed) && !isFile(filepath.Join(from, TrustName)) && w.MakePrivate() == nil {
			_ = os.Rename(exposed, filepath.Join(from, TrustName))
		}
		return
	}
	if w.Private() != from || keep(filepath.Join(w.gitPrivate(), sealName), []byte(w.Seal()), 0o666) != nil {
		return
	}
	for _, path := range entriesBut(from, sealName, sparesName, foldersName, mainName) {
		_ = os.Rename(path, filepath.Join(w.gitPrivate(), filepath.Base(path)))
	}
	_ = os.Remove(from)
}
