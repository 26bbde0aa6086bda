package jsonl

import (
	"bytes"
	"errors"
	"io/fs"
	"os"
)

// Overwrite lets edit change a file's bytes where they lie, and returns once
// they are on disk. Only those bytes are written, so the file keeps its inode
// and its length, and what others append meanwhile is safe. No file is no error.
func Overwrite(path string, edit func(content []byte)) (err error) {
	before, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return err
	}
	after := bytes.Clone(before)
	edit(after)
	if bytes.Equal(before, after) {
		return nil
	}
	f, err := open(path, os.O_WRONLY)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, f.Close()) }()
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
