package jsonl

import (
	"bytes"
	"errors"
	"io"
	"io/fs"
	"os"
)

// Overwrite lets edit change a file's bytes where they lie, and returns once
// they are on disk. Only those bytes are written, so the file keeps its inode
// and its length, and what others append meanwhile is safe. No file is no error.
func Overwrite(path string, edit func(content []byte)) (err error) {
	// One descriptor reads and writes, since git may put another file at the path in between.
	f, unwritable := open(path, os.O_RDWR)
	if unwritable != nil { // which matters only if something is to change
		f, err = open(path, os.O_RDONLY)
	}
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, f.Close()) }()
	info, err := f.Stat()
	if err != nil {
		return err
	}
	before := make([]byte, info.Size())
	size, err := f.ReadAt(before, 0)
	if err != nil && !errors.Is(err, io.EOF) {
		return err
	}
	before = before[:size]
	after := bytes.Clone(before)
	edit(after)
	if bytes.Equal(before, after) {
		return nil
	} else if unwritable != nil {
		return unwritable
	}
	offset := 0
	for line := range bytes.Lines(after) {
		if !bytes.Equal(line, before[offset:offset+len(line)]) {
			if _, err := f.WriteAt(line, int64(offset)); err != nil {
				return err
			}
		}
		offset += len(line)
	}
	return f.Sync()
}
