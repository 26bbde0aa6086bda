// Package cache keeps a saved index in a file, and reads lines back from the logs for it.
//
// A cache may be deleted at any moment, so nothing here is made durable, and any
// doubt is an error: it is from another build, the machine has restarted since (and
// may have lost some of its pages), or another program has written to it.
// The package knows nothing of what the entries mean, or whether the logs have changed.
package cache

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"iter"
	"os"
	"path/filepath"
	"strconv"
	"time"

	"github.com/zeebo/xxh3"
	"go.etcd.io/bbolt"
	"golang.org/x/sys/unix"

	"github.com/crumbs-tracker/crumbs/internal/build"
	"github.com/crumbs-tracker/crumbs/internal/codec"
	"github.com/crumbs-tracker/crumbs/internal/event"
	"github.com/crumbs-tracker/crumbs/internal/index"
)

// ErrBusy means that another process has the cache, which is no reason to build it again.
var ErrBusy = errors.New("the cache is in use")

const (
	bucket = "index"
	// originKey names the build and the boot, and sourceKey holds the caller's note of what the index was made from.
	originKey = "#origin"
	sourceKey = "#source"
	// sealed is the modification time that each writer gives the file when it is done. Any other write, or a kill halfway, leaves another.
	sealed = 1_000_000_000
)

// File is an open cache. It implements index.Saved, and is for one goroutine.
type File struct {
	// Logs are the paths that Line reads from.
	Logs [event.LogCount]string

	file   *os.File
	db     *bbolt.DB
	tx     *bbolt.Tx
	bucket *bbolt.Bucket
	logs   [event.LogCount]*os.File
}

// Each user has a file that only they can read.
func pathIn(dir string) string { return filepath.Join(dir, "index-"+strconv.Itoa(os.Getuid())) }

// Open opens the cache in dir. Readers share it, and a writer has it alone. Neither waits longer than patience.
func Open(dir string, write bool, patience time.Duration) (_ *File, err error) {
	flag, lock := os.O_RDONLY, unix.LOCK_SH
	if write {
		flag, lock = os.O_RDWR, unix.LOCK_EX
	}
	f := new(File)
	// O_NONBLOCK saves the calls with which Go would set it and take it back.
	f.file, err = os.OpenFile(pathIn(dir), flag|unix.O_NONBLOCK|unix.O_NOFOLLOW, 0)
	if err != nil {
		return nil, err
	}
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("the cache is damaged: %v", cause)
		}
		if err != nil {
			f.Close()
		}
	}()
	// bbolt would take this lock too, but tries only twenty times a second.
	for began := time.Now(); unix.Flock(int(f.file.Fd()), lock|unix.LOCK_NB) != nil; time.Sleep(100*time.Microsecond + time.Since(began)/16) {
		if time.Since(began) > patience {
			return nil, ErrBusy
		}
	}
	if info, err := f.file.Stat(); err != nil || !info.ModTime().Equal(time.Unix(sealed, 0)) || info.Size() == 0 {
		return nil, errors.New("the cache was not left by a writer that finished")
	}
	if err := f.begin(write, 0); err != nil {
		return nil, err
	}
	if f.Get(originKey) != origin() {
		return nil, errors.New("the cache is from another build, or from before a restart")
	}
	return f, nil
}

func (f *File) begin(write bool, size int) (err error) {
	f.db, err = bbolt.Open(f.file.Name(), 0, &bbolt.Options{
		ReadOnly: !write, NoSync: true, NoGrowSync: true, NoStatistics: true, InitialMmapSize: size, PageSize: 4096,
		OpenFile: func(string, int, os.FileMode) (*os.File, error) { return f.file, nil },
	})
	if err == nil {
		f.tx, err = f.db.Begin(write)
	}
	if err == nil {
		f.bucket = f.tx.Bucket([]byte(bucket))
	}
	return err
}

// origin tells builds apart by their files too, since all that are not releases may have one version.
func origin() string {
	var program unix.Stat_t
	if path, err := os.Executable(); err == nil {
		_ = unix.Stat(path, &program) // the version is left
	}
	return fmt.Sprint(build.Version(), " ", program.Size, " ", program.Mtim.Nano(), " ", bootID())
}

// Close releases the file, and drops what was not committed.
func (f *File) Close() {
	if f.tx != nil {
		_ = f.tx.Rollback() // it may have been committed
	}
	if f.db != nil {
		_ = f.db.Close()
	}
	for _, file := range append(f.logs[:], f.file) {
		file.Close()
	}
}

// Writable reports whether it was opened for writing.
func (f *File) Writable() bool { return f.tx.Writable() }

// Source returns the note that the last writer gave.
func (f *File) Source() string { return f.Get(sourceKey) }

const sumSize = 4

func sum(key, value []byte) uint32 { return uint32(xxh3.HashSeed(value, xxh3.Hash(key))) }

// checked returns a stored value without its checksum.
func checked(key, stored []byte) []byte {
	value := stored[:len(stored)-sumSize]
	if binary.BigEndian.Uint32(stored[len(value):]) != sum(key, value) {
		panic("an entry of the cache has a wrong checksum")
	}
	return value
}

// Get implements index.Saved.
func (f *File) Get(key string) string {
	if stored := f.bucket.Get([]byte(key)); stored != nil {
		return string(checked([]byte(key), stored))
	}
	return ""
}

// Keys implements index.Saved.
func (f *File) Keys(prefix string) iter.Seq[string] {
	return func(yield func(string) bool) {
		cursor, start := f.bucket.Cursor(), []byte(prefix)
		for key, stored := cursor.Seek(start); bytes.HasPrefix(key, start); key, stored = cursor.Next() {
			checked(key, stored)
			if !yield(string(key[len(start):])) {
				return
			}
		}
	}
}

// Line implements index.Saved.
func (f *File) Line(log event.Log, offset int64, size int) string {
	var err error
	if f.logs[log] == nil {
		f.logs[log], err = os.OpenFile(f.Logs[log], os.O_RDONLY|unix.O_NONBLOCK, 0)
	}
	line := make([]byte, size)
	if err == nil {
		_, err = f.logs[log].ReadAt(line, offset)
	}
	if err != nil {
		panic(err)
	}
	return codec.Shared(line)
}

// Commit makes the changes, which are in the order of their keys. After it the file is only good for Close.
func (f *File) Commit(source string, entries []index.Entry) error {
	if err := f.put(append(entries, index.Entry{Key: []byte(sourceKey), Value: []byte(source)})); err != nil {
		return err
	}
	at := unix.Timeval{Sec: sealed}
	return unix.Futimes(int(f.file.Fd()), []unix.Timeval{at, at})
}

// put makes changes, and ends the transaction.
func (f *File) put(entries []index.Entry) (err error) {
	size := 0
	for _, e := range entries {
		size += len(e.Value) + sumSize
	}
	values := make([]byte, 0, size)
	for _, e := range entries {
		if e.Value == nil {
			err = f.bucket.Delete(e.Key)
		} else {
			from := len(values)
			values = binary.BigEndian.AppendUint32(append(values, e.Value...), sum(e.Key, e.Value))
			err = f.bucket.Put(e.Key, values[from:])
		}
		if err != nil {
			return err
		}
	}
	return f.tx.Commit()
}
