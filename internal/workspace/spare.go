package workspace

import (
	"bytes"
	"errors"
	"os"
	"path/filepath"

	"github.com/google/renameio/v2"

	"github.com/crumbs-tracker/crumbs/internal/event"
)

// git clean -fdx deletes ignored files, so the git directory keeps a spare: a
// hard link to each log, which is current at no cost, and a copy of the config.

func (w *Workspace) spareDir() string { return filepath.Join(w.Private(), "spare") }

// HasSpare reports whether the git directory holds a spare of the store.
func (w *Workspace) HasSpare() bool { return w.GitDir != "" && isDir(w.spareDir()) }

// SpareLog is the path of a log's spare.
func (w *Workspace) SpareLog(log event.Log) string { return filepath.Join(w.spareDir(), log.File()) }

// LinkSpare makes the log its own spare, in place of any other. The caller has seen to it that it lacks no line.
func (w *Workspace) LinkSpare(log event.Log) error {
	path, err := filepath.EvalSymlinks(w.Log(log))
	if err == nil {
		err = os.MkdirAll(w.spareDir(), 0o777)
	}
	if err != nil {
		return err
	}
	next := w.SpareLog(log) + ".new"
	defer os.RemoveAll(next) // rename leaves it if both are one file already
	_ = os.Remove(next)      // from a crash
	if err := os.Link(path, next); err != nil {
		return err
	}
	return os.Rename(next, w.SpareLog(log))
}

// KeepConfig brings the spare config up to date. It is read whenever the work
// tree has none, and is never copied back: on a branch older than the store it
// would be an untracked file, in the way of the next checkout.
func (w *Workspace) KeepConfig() error {
	config, err := os.ReadFile(w.ConfigPath())
	if err != nil {
		return err
	}
	return errors.Join(keep(filepath.Join(w.spareDir(), configName), config), w.noteMain())
}

// keep gives a file the content, unless it has it.
func keep(path string, content []byte) error {
	if kept, err := os.ReadFile(path); err == nil && bytes.Equal(kept, content) {
		return nil
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	return renameio.WriteFile(path, content, 0o666)
}
