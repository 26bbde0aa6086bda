package jsonl

import (
	"bytes"
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"golang.org/x/sys/unix"
)

// Append adds lines, each with its newline, to the file at path and returns
// once they are on disk. With no lines it makes what is there durable. It never
// takes a byte back: the caller holds whatever lock its writers share.
func Append(path string, lines []byte) error {
	_, err := AppendAll([]string{path}, [][]byte{lines})
	return err
}

// AppendAll is Append for each path that is not "", in order, and says at which
// one it failed. All that can refuse an append is tried for every file before
// any is written, since lines that are in one file count without the rest.
func AppendAll(paths []string, lines [][]byte) (failed int, err error) {
	writes, count := make([]func() error, len(paths)), 0
	for _, text := range lines {
		count += bytes.Count(text, []byte("\n"))
	}
	for i, path := range paths {
		if path == "" {
			continue
		}
		f, err := open(path, os.O_RDWR|os.O_APPEND|os.O_CREATE)
		if err != nil {
			return i, err
		}
		defer f.Close()
		writes[i], err = prepare(f, lines[i], count > 1)
		if err != nil {
			return i, err
		}
	}
	for i, write := range writes {
		if write == nil {
			continue
		}
		if err := write(); err != nil {
			return i, err
		}
	}
	return 0, nil
}

// prepare makes sure that a file can take the lines, and returns what appends them.
func prepare(f *os.File, lines []byte, several bool) (write func() error, err error) {
	info, err := f.Stat()
	if err != nil {
		return nil, err
	}
	if info.Size() > 0 && len(lines) > 0 {
		var first [2]byte
		_, _ = f.ReadAt(first[:], 0) // the file may be shorter, and the next read reports any other error
		if err := refuseUTF16(f.Name(), string(first[:])); err != nil {
			return nil, err
		}
		var last [1]byte
		if _, err := f.ReadAt(last[:], info.Size()-1); err != nil {
			return nil, err
		}
		if last[0] != '\n' {
			lines = append([]byte("\n"), lines...)
		}
	}
	// A lone line that the limit cuts short changes no answer, and most writes are one.
	var limit unix.Rlimit
	if several && unix.Getrlimit(unix.RLIMIT_FSIZE, &limit) == nil && uint64(info.Size())+uint64(len(lines)) > limit.Cur {
		return nil, &fs.PathError{Op: "write", Path: f.Name(), Err: unix.EFBIG}
	}
	return func() error {
		// A line that lacks only its newline counts for every reader, so it has not failed.
		if n, err := f.Write(lines); err != nil && n != len(lines)-1 {
			return err
		}
		if err := f.Sync(); err != nil || info.Size() > 0 {
			return err
		}
		return SyncDir(filepath.Dir(f.Name()))
	}, reserve(f, info.Size(), int64(len(lines)))
}

// Writable reports whether there is a file at path that Append can open. Only
// trying tells: a sandbox may refuse what the file's mode allows.
func Writable(path string) bool {
	f, err := open(path, os.O_RDWR|os.O_APPEND)
	return err == nil && f.Close() == nil
}

// SyncDir makes the names in a folder durable.
func SyncDir(path string) error {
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
