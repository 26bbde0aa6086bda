package jsonl

import (
	"errors"
	"io/fs"
	"os"

	"golang.org/x/sys/unix"
)

// reserve claims the disk space for an append, so that a full disk refuses the
// whole write and does not tear a line.
func reserve(f *os.File, offset, size int64) error {
	const smallestBlock = 1024
	if size == 0 || offset > 0 && (offset-1)/smallestBlock == (offset+size-1)/smallestBlock {
		return nil
	}
	err := unix.Fallocate(int(f.Fd()), unix.FALLOC_FL_KEEP_SIZE, offset, size)
	if errors.Is(err, unix.ENOSPC) || errors.Is(err, unix.EDQUOT) {
		return &fs.PathError{Op: "write", Path: f.Name(), Err: err}
	}
	return nil
}
