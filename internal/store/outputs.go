package store

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"github.com/crumbs-tracker/crumbs/internal/event"
)

// maxOutputs bounds the outputs in a folder, each of TailSize at most.
const maxOutputs = 1000

const ignoreFile = ".gitignore"

// Outputs are what failed gates, checks and agents printed on this clone: a plain file for each,
// which only its owner can read. They go by the event id of the failure's line,
// which stays the same if the issue gets another id or uid.
type Outputs struct {
	// folders has the private one, and then the store's. That is used before git
	// init, and in sandboxes that make the git directory read-only.
	folders []string
}

// TailSize is how much of a failing command's output is kept.
const TailSize = 4096

// Tail returns the end of a command's output, as much as is kept.
func Tail(output string) string {
	return strings.ToValidUTF8(output[max(0, len(output)-TailSize):], "")
}

// Outputs returns this clone's outputs.
func (s *Store) Outputs() Outputs {
	ws := s.Workspace()
	return Outputs{slices.Compact([]string{filepath.Join(ws.Private(), "output"), filepath.Join(ws.Dir(), "output")})}
}

// outputPath hashes the event id, which any writer may have chosen.
func outputPath(folder, eventID string) string {
	return filepath.Join(folder, event.HashEventID(eventID))
}

// Get returns the output of a try, if it is here.
func (o Outputs) Get(eventID string) (output string, found bool) {
	for _, folder := range o.folders {
		path := outputPath(folder, eventID)
		// A checkout could put a link to any file in the store's folder.
		if info, err := os.Lstat(path); err != nil || !info.Mode().IsRegular() {
			continue
		}
		if data, err := os.ReadFile(path); err == nil {
			return Tail(string(data)), true
		}
	}
	return "", false
}

// Keep saves the end of a try's output, and drops the oldest if there are too many.
func (o Outputs) Keep(eventID, output string) (first error) {
	for _, folder := range o.folders {
		err := keepIn(folder, eventID, Tail(output))
		if err == nil {
			return nil
		}
		first = cmp.Or(first, err)
	}
	return first
}

func keepIn(folder, eventID, output string) error {
	if err := cmp.Or(os.MkdirAll(filepath.Dir(folder), 0o777), os.MkdirAll(folder, 0o700)); err != nil {
		return err
	}
	if info, err := os.Lstat(folder); err != nil || !info.IsDir() {
		return cmp.Or(err, errors.New(folder+" is a link, and not a folder"))
	}
	// On a branch older than the store, nothing else keeps git add -A from the folder.
	if err := writePrivate(filepath.Join(folder, ignoreFile), "*\n"); err != nil {
		return err
	}
	dropOldest(folder, maxOutputs-1)
	return writePrivate(outputPath(folder, eventID), output)
}

func writePrivate(path, text string) error {
	f, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_TRUNC|syscall.O_NOFOLLOW, 0o600)
	if err != nil {
		return err
	}
	_, err = f.WriteString(text)
	return cmp.Or(err, f.Close())
}

// dropOldest does what it can: an output that stays is tried again the next time.
func dropOldest(folder string, keep int) {
	entries, _ := os.ReadDir(folder)
	if len(entries) <= keep {
		return
	}
	var files []fs.FileInfo
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && entry.Name() != ignoreFile {
			files = append(files, info)
		}
	}
	slices.SortFunc(files, func(a, b fs.FileInfo) int { return b.ModTime().Compare(a.ModTime()) })
	for _, file := range files[min(keep, len(files)):] {
		_ = os.Remove(filepath.Join(folder, file.Name()))
	}
}

// Remove deletes the outputs of the tries among an issue's lines.
func (o Outputs) Remove(lines []*event.Line) (err error) {
	for _, l := range lines {
		if l.Kind == event.Gate || l.Kind == event.Phase {
			err = cmp.Or(err, o.Drop(l.ID))
		}
	}
	return err
}

// Drop deletes the output of one try, if it is here.
func (o Outputs) Drop(eventID string) (err error) {
	for _, folder := range o.folders {
		path := outputPath(folder, eventID)
		// A read-only file system refuses to remove even what is not there.
		if _, missing := os.Lstat(path); !errors.Is(missing, fs.ErrNotExist) && !errors.Is(missing, syscall.ENOTDIR) {
			err = cmp.Or(err, os.Remove(path))
		}
	}
	return err
}
