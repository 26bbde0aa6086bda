package jsonl

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"golang.org/x/sys/unix"
)

// Append adds lines, each with its newline, to the file at path and returns
// once they are on disk. With no lines it makes what is there durable. It never
// takes a byte back: the caller holds whatever lock its writers share.
func Append(path string, lines []byte) (err error) {
	f, err := open(path, os.O_RDWR|os.O_APPEND|os.O_CREATE)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, f.Close()) }()
	info, err := f.Stat()
	if err != nil {
		return err
	}
	if info.Size() > 0 && len(lines) > 0 {
		var first [2]byte
		_, _ = f.ReadAt(first[:], 0) // the file may be shorter, and the next read reports any other error
		if err := refuseUTF16(path, string(first[:])); err != nil {
			return err
		}
		var last [1]byte
		if _, err := f.ReadAt(last[:], info.Size()-1); err != nil {
			return err
		}
		if last[0] != '\n' {
			lines = append([]byte("\n"), lines...)
		}
	}
	if err := reserve(f, info.Size(), int64(len(lines))); err != nil {
		return err
	}
	// A line that lacks only its newline counts for every reader, so it has not failed.
	if n, err := f.Write(lines); err != nil && n != len(lines)-1 {
		return err
	}
	if err := f.Sync(); err != nil || info.Size() > 0 {
		return err
	}
	return syncDir(filepath.Dir(path))
}

// Writable reports whether there is a file at path that Append can open. Only
// trying tells: a sandbox may refuse what the file's mode allows.
func Writable(path string) bool {
	f, err := open(path, os.O_RDWR|os.O_APPEND)
	return err == nil && f.Close() == nil
}

func syncDir(path string) error {
	dir, err := open(path, os.O_RDONLY)
	if err != nil {
		return err
	}
	return errors.Join(dir.Sync(), dir.Close())
}

// open is os.OpenFile without the five system calls that offer a file to the
// network poller, which refuses regular files anyway.
func open(path string, flag int) (*os.File, error) {
	for {
		fd, err := unix.Open(path, flag|unix.O_CLOEXEC, 0o666)
		if err == nil {
			return os.NewFile(uintptr(fd), path), nil
		}
		if !errors.Is(err, unix.EINTR) {
			return nil, &fs.PathError{Op: "open", Path: path, Err: err}
		}
	}
}
