package gitsync

import (
	"bytes"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/zeebo/xxh3"

	"github.com/crumbs-tracker/crumbs/internal/codec"
	"github.com/crumbs-tracker/crumbs/internal/event"
	"github.com/crumbs-tracker/crumbs/internal/workspace"
)

// mark records that one commit holds the same lines as the start of each log, so
// that a sync need only look at what came after. It names both by their hashes, so
// it cannot go out of date, only cease to apply. The zero mark always applies.
type mark struct {
	Commit string                 `json:"commit"`
	Logs   [event.LogCount]prefix `json:"logs"`

	// Erasures is whether those lines have any, which saves most syncs the search for them.
	// A mark that does not say was made with no regard to them, and may cover erased text.
	Erasures *bool `json:"erasures"`
	// sums have taken in the prefixes, so that a longer one costs only its new bytes.
	sums [event.LogCount]xxh3.Hasher
}

// unrecorded reports whether the mark is of a sync that kept no record of erasures, or of its destination.
func (m mark) unrecorded() bool { return m.Commit != "" && m.Erasures == nil }

// prefix is the start of a log.
type prefix struct {
	Size int64  `json:"size"`
	Hash uint64 `json:"hash"`
}

func markPath(ws *workspace.Workspace) string { return filepath.Join(ws.Private(), "synced") }

// HasSynced reports whether a clone's issues have been in step with a sync branch.
func HasSynced(ws *workspace.Workspace) bool { return readMark(ws).Commit != "" }

// readMark returns the last mark, whether or not it still applies.
func readMark(ws *workspace.Workspace) (m mark) {
	data, err := os.ReadFile(markPath(ws))
	if err != nil || codec.Unmarshal(data, &m) != nil || strings.Trim(m.Commit, "0123456789abcdef") != "" {
		return mark{}
	}
	return m
}

// loadMark returns the last mark if the logs still begin as it says, and else the zero one.
func loadMark(ws *workspace.Workspace) mark {
	m := readMark(ws)
	if m.Commit == "" || m.unrecorded() {
		return mark{}
	}
	buf := make([]byte, 128<<10)
	for log := range event.LogCount {
		if f, err := os.Open(ws.Log(log)); err == nil {
			_, _ = io.CopyBuffer(&m.sums[log], io.LimitReader(f, m.Logs[log].Size), buf) // a short read gives another hash
			f.Close()
		}
		if m.sums[log].Sum64() != m.Logs[log].Hash {
			return mark{}
		}
	}
	return m
}

// saveMark records a commit that is in step with the logs, if it is. It ignores failure, which costs the next sync only time.
func (c *clone) saveMark(d *difference) {
	if !d.outgoing.Empty() || len(d.exposed) > 0 {
		return
	}
	data, err := codec.Marshal(&mark{Commit: d.commit, Logs: d.read, Erasures: new(!c.erasures.Empty())})
	if err == nil && c.ws.MakePrivate() == nil {
		_ = os.WriteFile(markPath(c.ws), data, 0o666)
	}
}

// after returns the lines of a log that follow the mark, and the prefix that ends with them.
func (m *mark) after(ws *workspace.Workspace, log event.Log) (lines []byte, whole prefix, err error) {
	if lines, err = readFrom(ws.Log(log), m.Logs[log].Size); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, whole, err
	}
	// A last line may be half written, and then it is for the next sync.
	if last := bytes.LastIndexByte(lines, '\n') + 1; last < len(lines) && codec.Check(bytes.TrimPrefix(lines[last:], []byte("\uFEFF"))) != nil {
		lines = lines[:last]
	}
	sum := m.sums[log]
	_, _ = sum.Write(lines) // a hash cannot fail
	return lines, prefix{m.Logs[log].Size + int64(len(lines)), sum.Sum64()}, nil
}

func readFrom(path string, offset int64) ([]byte, error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	info, err := f.Stat()
	if err != nil {
		return nil, err
	}
	data := make([]byte, max(0, info.Size()-offset))
	_, err = f.ReadAt(data, offset)
	return data, err
}
