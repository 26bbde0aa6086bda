// Package jsonl reads and appends to files of lines that other programs change too.
//
// A Tail hands out each complete line once, and notices when bytes that it
// already handed out have changed. The one change that it can miss for a while
// is an edit far from the end that arrives together with an append; a Checksum finds
// that. The package knows nothing about issues.
package jsonl

import (
	"errors"
	"io/fs"
	"slices"
	"time"

	"golang.org/x/sys/unix"
)

// Stamp is what stat says about a file. The zero Stamp is a missing file.
type Stamp struct {
	Inode    uint64
	Size     int64
	Modified int64
	Changed  int64
}

// Stat returns the stamp of path, following symlinks.
func Stat(path string) (Stamp, error) {
	var st unix.Stat_t
	switch err := unix.Stat(path, &st); {
	case err == nil:
		return Stamp{st.Ino, st.Size, st.Mtim.Nano(), st.Ctim.Nano()}, nil
	case errors.Is(err, unix.ENOENT), errors.Is(err, unix.ENOTDIR):
		return Stamp{}, nil
	default:
		return Stamp{}, &fs.PathError{Op: "stat", Path: path, Err: err}
	}
}

// Exists reports whether there was a file.
func (s Stamp) Exists() bool { return s != Stamp{} }

// provenAt reports whether any write after now must change the stamp. File
// times advance in ticks, so a second write within one tick can leave it as it
// was. A time with no fraction comes from a file system that counts in seconds.
func (s Stamp) provenAt(now time.Time) bool {
	tick := 15 * time.Millisecond
	if s.Changed%int64(time.Second) == 0 {
		tick = 2 * time.Second
	}
	return now.Sub(time.Unix(0, s.Changed)).Abs() > tick
}

// Sentry tells whether a file that is always read whole needs reading again.
type Sentry struct {
	Path   string
	stamp  Stamp
	proven bool
}

// Fresh reports whether the file is surely as it was at the last Note.
func (s *Sentry) Fresh() bool {
	stamp, err := Stat(s.Path)
	return s.proven && err == nil && stamp == s.stamp
}

// Note takes down the file's state. Call it before reading the file.
func (s *Sentry) Note() (Stamp, error) {
	now := time.Now()
	stamp, err := Stat(s.Path)
	s.stamp, s.proven = stamp, err == nil && stamp.provenAt(now)
	return stamp, err
}

// Sentries are the sentries of several files.
type Sentries []Sentry

// NoteAll notes the state of each file. One that cannot be looked at is never fresh.
func NoteAll(paths ...string) Sentries {
	all := make(Sentries, len(paths))
	for i, path := range paths {
		all[i].Path = path
		_, _ = all[i].Note()
	}
	return all
}

// Fresh reports whether there are files, and all are surely as they were.
func (all Sentries) Fresh() bool {
	return len(all) > 0 && !slices.ContainsFunc(all, func(s Sentry) bool { return !s.Fresh() })
}
