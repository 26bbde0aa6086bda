package store

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"unicode/utf8"

	"github.com/crumbs-tracker/crumbs/internal/event"
)

const (
	// A transcript that has grown past maxTranscript loses its older half before the next phase.
	maxTranscript  = 4 << 20
	maxTranscripts = 500
)

// RunFiles are what cr run leaves on this clone for each issue: a transcript, and a note that it has kept work.
type RunFiles struct{ Dir string }

// RunFiles returns this clone's.
func (s *Store) RunFiles() RunFiles { return RunFiles{filepath.Join(s.Workspace().Private(), "run")} }

// WorkName is the uid, or its hash if it could not be part of a ref's or a file's name.
func WorkName(uid string) string {
	if uid != "" && len(uid) <= 64 && strings.Trim(uid, "abcdefghijklmnopqrstuvwxyz0123456789-_") == "" {
		return uid
	}
	return event.HashEventID(uid)
}

// WorkRefs holds the WorkRef of each issue.
const WorkRefs = "refs/crumbs/work/"

// WorkRef is where an issue's work is kept until it lands.
func WorkRef(uid string) string { return WorkRefs + WorkName(uid) }

func (r RunFiles) workNote(uid string) string { return filepath.Join(r.Dir, "work", WorkName(uid)) }

// HasWork reports whether the WorkRef is there, at the cost of a stat where git would cost a process.
func (r RunFiles) HasWork(uid string) bool {
	_, err := os.Stat(r.workNote(uid))
	return err == nil
}

// NoteWork records whether the WorkRef is there.
func (r RunFiles) NoteWork(uid string, kept bool) error {
	if !kept {
		return os.RemoveAll(r.workNote(uid))
	}
	return cmp.Or(os.MkdirAll(filepath.Dir(r.workNote(uid)), 0o777), os.WriteFile(r.workNote(uid), nil, 0o666))
}

func (r RunFiles) transcripts() string { return filepath.Join(r.Dir, "transcripts") }

func (r RunFiles) transcript(uid string) string { return filepath.Join(r.transcripts(), WorkName(uid)) }

// AppendTranscript opens an issue's transcript, which only its owner can read.
func (r RunFiles) AppendTranscript(uid string) (*os.File, error) {
	if err := cmp.Or(os.MkdirAll(r.Dir, 0o777), os.MkdirAll(r.transcripts(), 0o700)); err != nil {
		return nil, err
	}
	path := r.transcript(uid)
	if info, err := os.Stat(path); err != nil {
		dropOldest(r.transcripts(), maxTranscripts-1)
	} else if info.Size() > maxTranscript {
		later, _, err := r.Transcript(uid, info.Size()-maxTranscript/2)
		if err == nil {
			err = writePrivate(path, "[older output was dropped]\n"+later)
		}
		if err != nil {
			return nil, err
		}
	}
	return os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_APPEND|syscall.O_NOFOLLOW, 0o600)
}

// Transcript returns an issue's transcript from an offset on, and where that ends. It is empty if there is none.
func (r RunFiles) Transcript(uid string, offset int64) (text string, end int64, err error) {
	f, err := os.Open(r.transcript(uid))
	if errors.Is(err, fs.ErrNotExist) {
		return "", 0, nil
	} else if err != nil {
		return "", 0, err
	}
	defer f.Close()
	info, err := f.Stat()
	if err != nil {
		return "", 0, err
	}
	if offset < 0 || offset > info.Size() { // it has been cut since
		offset = 0
	}
	data := make([]byte, info.Size()-offset)
	size, _ := f.ReadAt(data, offset) // it may be cut meanwhile
	// A character that is half written waits for the next call.
	for start := size - 1; start >= max(0, size-utf8.UTFMax+1); start-- {
		if utf8.RuneStart(data[start]) && !utf8.FullRune(data[start:size]) {
			size = start
			break
		}
	}
	return strings.ToValidUTF8(string(data[:size]), "\uFFFD"), offset + int64(size), nil
}

// DropTranscript deletes an issue's transcript, if it has one.
func (r RunFiles) DropTranscript(uid string) error { return os.RemoveAll(r.transcript(uid)) }
