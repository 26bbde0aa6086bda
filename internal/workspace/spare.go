package workspace

import (
	"bytes"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"github.com/google/renameio/v2"

	"github.com/crumbs-tracker/crumbs/internal/event"
	"github.com/crumbs-tracker/crumbs/internal/jsonl"
)

// git clean -fdx deletes ignored files, so there is a spare: a hard link to each
// log, which is current at no cost, and a copy of the config. It is in the git
// directory, or failing that in the shelter.

const sparesName = "spare"

func (w *Workspace) gitSpares() string       { return filepath.Join(w.gitPrivate(), sparesName) }
func (w *Workspace) shelteredSpares() string { return filepath.Join(w.shelter(), sparesName) }

// SpareDirs are the folders that may hold spares, the best place first. If both hold one, the last is the newer.
func (w *Workspace) SpareDirs() []string {
	if w.GitDir == "" {
		return []string{w.shelteredSpares()}
	}
	return []string{w.gitSpares(), w.shelteredSpares()}
}

// Spares are the paths that a log has in SpareDirs.
func (w *Workspace) Spares(log event.Log) (paths []string) {
	for _, dir := range w.SpareDirs() {
		paths = append(paths, filepath.Join(dir, log.File()))
	}
	return paths
}

// HasSpare reports whether the project is in git, and has a spare of the store.
func (w *Workspace) HasSpare() bool {
	return w.GitDir != "" && slices.ContainsFunc(w.SpareDirs(), isDir)
}

// SpareLog is the path of a log's newest spare, or where that would be.
func (w *Workspace) SpareLog(log event.Log) string { return w.spare(log.File()) }

// SteadyLog is a path to read a log by, which git cannot clean away meanwhile: that of its spare, unless the two have parted.
func (w *Workspace) SteadyLog(log event.Log) string {
	// Whoever reads the file reports an error.
	own, _ := jsonl.Stat(w.Log(log))
	spare, _ := jsonl.Stat(w.SpareLog(log))
	if w.GitDir != "" && spare.Exists() && (!own.Exists() || own.Inode == spare.Inode) {
		return w.SpareLog(log)
	}
	return w.Log(log)
}

func (w *Workspace) spare(name string) string {
	if sheltered := filepath.Join(w.shelteredSpares(), name); w.GitDir == "" || isFile(sheltered) {
		return sheltered
	}
	return filepath.Join(w.gitSpares(), name)
}

// InSpareDir calls write with the first of SpareDirs in which that succeeds.
func (w *Workspace) InSpareDir(write func(dir string) error) (err error) {
	for _, dir := range w.SpareDirs() {
		if err = w.makeSpareDir(dir); err == nil {
			err = write(dir)
		}
		if err == nil {
			break
		}
	}
	return err
}

func (w *Workspace) makeSpareDir(dir string) error {
	if dir == w.shelteredSpares() {
		return w.makeShelter(dir)
	}
	if isDir(dir) {
		return nil
	}
	w.MovePrivate()
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return err
	}
	return w.GuardSpare()
}

// LinkSpare makes the log its own spare, in place of any other. The caller has seen to it that it lacks no line.
func (w *Workspace) LinkSpare(log event.Log) error {
	path, err := filepath.EvalSymlinks(w.OwnLog(log))
	if err != nil {
		return err
	}
	return w.InSpareDir(func(dir string) error {
		spare := filepath.Join(dir, log.File())
		next := spare + ".new"
		defer os.RemoveAll(next) // rename leaves it if both are one file already
		_ = os.Remove(next)      // from a crash
		if err := os.Link(path, next); err != nil {
			return err
		}
		if err := os.Rename(next, spare); err != nil || dir == w.shelteredSpares() {
			return err
		}
		return os.RemoveAll(filepath.Join(w.shelteredSpares(), log.File()))
	})
}

// KeepConfig brings the spare config up to date. It is read whenever the work
// tree has none, and is never copied back: on a branch older than the store it
// would be an untracked file, in the way of the next checkout.
func (w *Workspace) KeepConfig() error {
	config, err := os.ReadFile(w.ConfigPath())
	if err != nil {
		return err
	}
	if kept, err := os.ReadFile(w.spare(configName)); err == nil && bytes.Equal(kept, config) {
		return w.noteMain()
	}
	info, err := os.Stat(w.ConfigPath())
	if err != nil {
		return err
	}
	return errors.Join(w.InSpareDir(func(dir string) error {
		if err := keep(filepath.Join(dir, configName), config, info.Mode().Perm()); err != nil || dir == w.shelteredSpares() {
			return err
		}
		return os.RemoveAll(filepath.Join(w.shelteredSpares(), configName))
	}), w.noteMain())
}

// GuardSpare opens the spare's folder in the git directory to those who can reach
// the store's folder, and to nobody else. A log and its spare have one mode anyway.
func (w *Workspace) GuardSpare() error {
	const group, others fs.FileMode = 0o070, 0o007
	spares, err := os.Stat(w.gitSpares())
	if err != nil {
		return err
	}
	open := group | others
	for dir := range (repository{}).upFrom(w.Dir()) {
		if strings.HasPrefix(w.GitDir+"/", strings.TrimSuffix(dir, "/")+"/") {
			break // what is above both guards both
		}
		info, err := os.Stat(dir)
		if err != nil {
			return nil // the store was cleaned away, and the spare keeps the mode that it had
		}
		mode := info.Mode().Perm()
		if groupOf(info) != groupOf(spares) {
			mode = mode&others | (mode&others)<<3
		}
		for _, class := range []fs.FileMode{group, others} {
			if mode&class&0o011 == 0 {
				open &^= class
			}
		}
		if dir == w.Dir() {
			open &= mode
		}
	}
	if spares.Mode()&(group|others) == open {
		return nil
	}
	return os.Chmod(w.gitSpares(), spares.Mode()&^(group|others)|open)
}

func groupOf(info fs.FileInfo) uint32 { return info.Sys().(*syscall.Stat_t).Gid }

// MakeDir makes the store's folder. One that git removed comes back no more open than it was.
func (w *Workspace) MakeDir() error {
	if isDir(w.Dir()) {
		return nil
	}
	mode := fs.ModePerm
	if spares, err := os.Stat(w.gitSpares()); err == nil && w.GitDir != "" {
		mode = spares.Mode().Perm() | 0o700
	}
	if err := os.MkdirAll(w.Root, 0o777); err != nil {
		return err
	}
	return os.MkdirAll(w.Dir(), mode)
}

// keep gives a file the content, unless it has it.
func keep(path string, content []byte, mode fs.FileMode) error {
	if kept, err := os.ReadFile(path); err == nil && bytes.Equal(kept, content) {
		return nil
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	return renameio.WriteFile(path, content, mode, renameio.WithTempDir(filepath.Dir(path)))
}
