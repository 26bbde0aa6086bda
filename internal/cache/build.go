package cache

import (
	"io"
	"os"
	"slices"
	"strings"
	"time"

	"golang.org/x/sys/unix"

	"github.com/crumbs-tracker/crumbs/internal/index"
)

const (
	// batch is how many entries a transaction takes. bbolt searches and splits them all as one page.
	batch = 4096
	// rest is how long a build that failed, as on a full disk, is not tried again.
	rest = 10 * time.Minute
)

// WorthBuilding counts a miss, and reports whether the source has had three. A build costs about
// two more loads, which would be wasted on a source that changes between one command and the next.
func WorthBuilding(dir, source string) bool {
	file, err := os.OpenFile(pathIn(dir)+".missed", os.O_RDWR|os.O_CREATE|unix.O_NOFOLLOW, 0o600)
	if err != nil {
		return false
	}
	defer file.Close()
	noted, _ := io.ReadAll(file) // a count that is lost starts again
	misses, same := strings.CutPrefix(string(noted), source)
	if !same {
		misses = ""
		_ = file.Truncate(0)
	}
	if len(misses) >= 2 {
		return true
	}
	_, _ = file.WriteAt([]byte(source+misses+"+"), 0)
	return false
}

// Build puts a new cache in dir, unless another process is doing so. It calls save only if it is going to.
func Build(dir, source string, save func() []index.Entry) (err error) {
	path := pathIn(dir)
	if failed, err := os.Stat(path + ".failed"); err == nil && time.Since(failed.ModTime()).Abs() < rest {
		return ErrBusy
	}
	f := new(File)
	f.file, err = os.OpenFile(path+".new", os.O_RDWR|os.O_CREATE|unix.O_NOFOLLOW, 0o600)
	if err != nil {
		return err
	}
	defer f.Close()
	if unix.Flock(int(f.file.Fd()), unix.LOCK_EX|unix.LOCK_NB) != nil || !stillAt(f.file) {
		return ErrBusy
	}
	if err = f.fill(source, save()); err == nil {
		return os.Rename(f.file.Name(), path)
	}
	_ = f.file.Truncate(0) // to give the space back
	_ = os.Rename(f.file.Name(), path+".failed")
	return err
}

// stillAt reports whether an open file has not been renamed, as it is by a build that has just finished.
func stillAt(file *os.File) bool {
	opened, err := file.Stat()
	named, namedErr := os.Stat(file.Name())
	return err == nil && namedErr == nil && os.SameFile(opened, named)
}

func (f *File) fill(source string, entries []index.Entry) error {
	size := 0
	for _, e := range entries {
		size += len(e.Key) + len(e.Value) + 32
	}
	if err := f.file.Truncate(0); err != nil {
		return err
	}
	err := f.begin(true, 2*size)
	if err == nil {
		f.bucket, err = f.tx.CreateBucket([]byte(bucket))
	}
	for some := range slices.Chunk(entries, batch) {
		if err == nil {
			f.bucket.FillPercent = 0.9
			err = f.put(some)
		}
		if err == nil {
			f.tx, err = f.db.Begin(true)
		}
		if err == nil {
			f.bucket = f.tx.Bucket([]byte(bucket))
		}
	}
	if err != nil {
		return err
	}
	return f.Commit(source, []index.Entry{{Key: []byte(originKey), Value: []byte(origin())}})
}
