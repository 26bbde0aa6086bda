package store

import (
	"encoding/binary"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/crumbs-tracker/crumbs/internal/codec"
	"github.com/crumbs-tracker/crumbs/internal/event"
	"github.com/crumbs-tracker/crumbs/internal/index"
	"github.com/crumbs-tracker/crumbs/internal/jsonl"
	"github.com/crumbs-tracker/crumbs/internal/workspace"
)

// The cache has a note of what its index was made from. For the logs that is their
// marks, and where their damaged lines are. For files read in place it is their stamps.
const (
	logsNote = "logs:"
	// mostDamage bounds the damaged lines that every command would read back.
	mostDamage = 256
)

var errOtherSource = errors.New("the cache was made from other files")

type marks [event.LogCount]jsonl.Mark

type damagedLine struct{ Log, Offset, Size, Number int64 }

// Watched is a Source that is read whole whenever one of some files changes.
type Watched interface {
	// Sentries are those of the files, as they were when they were last read.
	Sentries() jsonl.Sentries
}

// sourceNote describes what the index holds, and reports whether a cache could stand in for that.
func (s *Store) sourceNote() (note string, ok bool) {
	switch source := s.source.(type) {
	case *logs:
		note, ok = source.note()
	case unchanged:
		note, ok = string(source), true
	case Watched:
		var paths []string
		for _, sentry := range source.Sentries() {
			paths = append(paths, sentry.Path)
		}
		note = s.filesNote() + stampsOf(paths)
		ok = source.Sentries().Fresh() && len(s.source.Damage()) == 0
	}
	return note, ok && s.err == nil
}

// filesNote starts the note of files read in place. It names the project, since a copy of one has a cache that names the original's files.
func (s *Store) filesNote() string { return "files:" + s.Workspace().Root + "\x00" }

func stampsOf(paths []string) (note string) {
	for _, path := range paths {
		stamp, err := jsonl.Stat(path)
		note += fmt.Sprint(path, "\x00", stamp, err, "\x00")
	}
	return note
}

func (l *logs) note() (string, bool) {
	var at marks
	for log, tail := range l.tails {
		at[log] = tail.Mark()
	}
	var damaged []damagedLine
	for _, d := range l.damaged {
		// Such a line is not kept as the file has it.
		if d.Served || errors.Is(d.Cause, codec.ErrTooLong) || len(damaged) == mostDamage {
			return "", false
		}
		log := slices.Index([]string{workspace.LogName(0), workspace.LogName(1), workspace.LogName(2)}, d.File)
		damaged = append(damaged, damagedLine{int64(log), d.Offset, int64(len(d.Line)), int64(d.Number)})
	}
	note, _ := binary.Append([]byte(logsNote), binary.BigEndian, &at) // both have a fixed size
	note, _ = binary.Append(note, binary.BigEndian, damaged)
	return string(note), true
}

func parseLogsNote(note string) (at marks, damaged []damagedLine, ok bool) {
	data, ok := strings.CutPrefix(note, logsNote)
	size, err := binary.Decode([]byte(data), binary.BigEndian, &at)
	if !ok || err != nil {
		return at, nil, false
	}
	damaged = make([]damagedLine, (len(data)-size)/binary.Size(damagedLine{}))
	_, err = binary.Decode([]byte(data[size:]), binary.BigEndian, damaged)
	return at, damaged, err == nil
}

// isBehind reports whether a log has been touched since the open cache was saved.
func (s *Store) isBehind() bool {
	at, _, ok := parseLogsNote(s.cache.file.Source())
	for log := event.Log(0); log < event.LogCount && ok; log++ {
		if stamp, _ := jsonl.Stat(s.Workspace().Log(log)); stamp != at[log].Stamp { // reading it reports the error
			return true
		}
	}
	return false
}

// resumeSource returns a source that goes on from the open cache's note. It panics if there is none, as the index would.
func (s *Store) resumeSource(size int64) Source {
	file := s.cache.file
	note := file.Source()
	if s.state.InPlace {
		var paths []string
		stamps, ours := strings.CutPrefix(note, s.filesNote())
		for pair := range slices.Chunk(strings.Split(strings.TrimSuffix(stamps, "\x00"), "\x00"), 2) {
			paths = append(paths, pair[0])
		}
		if !ours || stampsOf(paths) != stamps {
			panic(errOtherSource)
		}
		return unchanged(note)
	}
	at, damaged, ok := parseLogsNote(note)
	l, known := &logs{ws: s.Workspace()}, int64(0)
	for log := event.Log(0); log < event.LogCount && ok; log++ {
		var err error
		file.Logs[log], known = l.ws.Log(log), known+at[log].Offset
		l.tails[log], err = jsonl.ResumeTail(file.Logs[log], at[log])
		ok = err == nil
	}
	// Past some point, building again is faster than taking in new lines one by one.
	if !ok || size-known > 256<<10+known/10 {
		panic(errOtherSource)
	}
	for _, d := range damaged {
		line := file.Line(event.Log(d.Log), d.Offset, int(d.Size))
		l.load(event.Log(d.Log), slices.Values([]jsonl.Block{{Data: []byte(line), First: int(d.Number), Offset: d.Offset}}), index.New(0))
	}
	return l
}

// unchanged is the source for files that are as the cache's note says.
type unchanged string

func (unchanged) Fresh() bool               { return true }
func (unchanged) Update(*index.Index) error { return nil }
func (unchanged) Size() int64               { return 0 }
func (unchanged) Damage() []Damage          { return nil }
func (unchanged) Folders() []string         { return nil }
