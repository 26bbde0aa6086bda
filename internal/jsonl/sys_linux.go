package jsonl

import (
	"errors"
	"io/fs"
	"os"
	"unsafe"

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

// arena returns an empty buffer of at least the given capacity. A large one
// asks for huge pages: faulting in small ones costs more than the read itself.
func arena(size int) []byte {
	const hugePage = 2 << 20
	if size < hugePage/2 {
		return make([]byte, 0, size)
	}
	size = (size + hugePage - 1) &^ (hugePage - 1)
	buf := make([]byte, size+hugePage)
	buf = buf[-uintptr(unsafe.Pointer(&buf[0]))%hugePage:][:size:size]
	_ = unix.Madvise(buf, unix.MADV_HUGEPAGE) // only advice
	return buf[:0]
}
