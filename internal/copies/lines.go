package copies

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/crumbs-tracker/crumbs/internal/event"
	"github.com/crumbs-tracker/crumbs/internal/jsonl"
	"github.com/crumbs-tracker/crumbs/internal/union"
)

// copyLines makes a file with the lines of another, and no more open than that.
func copyLines(log event.Log, from, to string) (bool, error) {
	info, err := os.Stat(from)
	if err != nil {
		return false, err
	}
	f, err := os.OpenFile(to, os.O_WRONLY|os.O_CREATE, info.Mode().Perm()|0o600)
	if err != nil {
		return false, err
	}
	f.Close()
	return absorb(log, from, to)
}

// absorb appends to one copy of a log all that it lacks of another, and reports whether there was any.
func absorb(log event.Log, from, to string) (bool, error) {
	lines, err := lacking(log, from, to, func([]byte) bool { return true })
	if errors.Is(err, fs.ErrNotExist) {
		return false, nil
	} else if lines == nil { // a read-only copy of a clone must stay readable
		return false, err
	}
	return true, jsonl.Append(to, lines)
}

// lacking returns the lines that keep accepts of one copy of a log, less those that another has, or nil.
func lacking(log event.Log, from, to string, keep func(line []byte) bool) ([]byte, error) {
	var lines []byte
	err := jsonl.EachLine(from, func(line []byte) {
		if keep(line) {
			lines = append(append(lines, line...), '\n')
		}
	})
	if err != nil {
		return nil, err
	}
	erasures, err := union.Erasures(filepath.Join(filepath.Dir(to), event.Issues.File()))
	if err != nil {
		return nil, err
	}
	erasures.Scan(lines)
	return union.Missing(log, erasures, to, lines)
}
