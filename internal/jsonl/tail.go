package jsonl

import (
	"bytes"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"io/fs"
	"iter"
	"os"
	"sync"
	"time"
)

// window is how many of the last bytes consumed are checked before a tail resumes.
const window = 32 << 10

// ErrRewritten means that bytes already handed out have changed. Start over with a new Tail.
var ErrRewritten = errors.New("the file was rewritten")

// Tail follows one append-only file. A missing file is an empty one.
type Tail struct {
	Path   string
	stamp  Stamp
	proven bool
	// appended is whether the stamp came from an append, so that doubt about
	// it is resolved at the end of the file and the rest is left to a Checksum.
	appended bool
	offset   int64
	// stop, if not nil, is where the next Read ends.
	stop    *int64
	sum     uint32
	last    []byte
	scanner Scanner
}

// NewTail starts at the top of the file at path.
func NewTail(path string) *Tail {
	t := &Tail{Path: path}
	t.scanner.consumed = t.consume
	return t
}

// Stamp is the file's state at the last Read.
func (t *Tail) Stamp() Stamp { return t.stamp }

// StopAt has the next Read take the file for no longer than size.
func (t *Tail) StopAt(size int64) { t.stop = &size }

// Torn returns the unfinished last line that the last Read left, and its number.
func (t *Tail) Torn() ([]byte, int) { return t.scanner.Torn, t.scanner.Lines + 1 }

// Fresh reports whether the file surely holds nothing new. It changes nothing,
// so readers can ask side by side. It costs one stat and, for the tick after an
// append, a look at the end of the file.
func (t *Tail) Fresh() bool {
	stamp, err := Stat(t.Path)
	if err != nil || stamp != t.stamp || t.proven {
		return err == nil && stamp == t.stamp
	}
	return t.appended && stamp.Size == t.offset && !stamp.provenAt(time.Now()) && passes(t.Path, t.checkEnd)
}

// passes reports whether the file at path can be opened, and check finds nothing wrong with it.
func passes(path string, check func(*os.File) error) bool {
	f, err := open(path, os.O_RDONLY)
	if err != nil {
		return false
	}
	defer f.Close()
	return check(f) == nil
}

// Read passes the lines added since the last call to use. It returns
// ErrRewritten, and passes nothing, if the earlier ones have changed.
func (t *Tail) Read(use func(iter.Seq[Block])) error {
	now := time.Now()
	stamp, err := Stat(t.Path)
	if err != nil || t.proven && stamp == t.stamp {
		return err
	}
	if t.stop != nil {
		stamp.Size, t.stop = min(stamp.Size, *t.stop), nil
	}
	if stamp.Size < t.offset {
		return ErrRewritten
	}
	grew := t.offset > 0 && stamp.Inode == t.stamp.Inode && stamp.Size > t.stamp.Size
	appended := grew || stamp == t.stamp && t.appended
	t.scanner.Torn = nil
	if stamp.Size > 0 {
		if err := t.resume(stamp.Size, appended, use); err != nil {
			t.proven = false
			return err
		}
	}
	t.stamp, t.proven, t.appended = stamp, stamp.provenAt(now), appended
	return nil
}

func (t *Tail) resume(size int64, appended bool, use func(iter.Seq[Block])) error {
	f, err := open(t.Path, os.O_RDONLY)
	if errors.Is(err, fs.ErrNotExist) {
		return ErrRewritten
	} else if err != nil {
		return err
	}
	defer f.Close()
	check := t.Checksum().check
	if appended {
		check = t.checkEnd
	}
	if err := check(f); err != nil || size == t.offset {
		return err
	}
	if err := t.checkSeam(f); err != nil {
		return err
	}
	t.scanner.Err, t.scanner.offset = nil, t.offset
	use(t.scanner.Blocks(io.NewSectionReader(f, t.offset, size-t.offset), size-t.offset))
	return t.scanner.Err
}

// windows are buffers for checkEnd. On the stack, one would grow that of every connection's goroutine.
var windows = sync.Pool{New: func() any { return new([window]byte) }}

func (t *Tail) end() []byte { return t.last[max(0, len(t.last)-window):] }

func (t *Tail) checkEnd(f *os.File) error {
	want := t.end()
	buf := windows.Get().(*[window]byte)
	defer windows.Put(buf)
	n, err := f.ReadAt(buf[:len(want)], t.offset-int64(len(want)))
	if err != nil && !errors.Is(err, io.EOF) {
		return err
	}
	if !bytes.Equal(buf[:n], want) {
		return ErrRewritten
	}
	return nil
}

// checkSeam looks at the first new bytes. A last line that was handed out
// without its newline must not have gone on.
func (t *Tail) checkSeam(f *os.File) error {
	if t.offset > 0 && bytes.HasSuffix(t.last, []byte("\n")) {
		return nil
	}
	var next [2]byte // the second stays 0 at the end of the file
	if _, err := f.ReadAt(next[:], t.offset); err != nil && !errors.Is(err, io.EOF) {
		return err
	}
	switch start := string(next[:]); {
	case t.offset == 0:
		return refuseUTF16(t.Path, start)
	case next[0] != '\n' && start != "\r\n" && start != "\r\x00":
		return ErrRewritten
	}
	return nil
}

func refuseUTF16(path, start string) error {
	if start == "\xff\xfe" || start == "\xfe\xff" {
		return fmt.Errorf("%s is in UTF-16, and a log must be in UTF-8: save it again as UTF-8", path)
	}
	return nil
}

func (t *Tail) consume(data []byte) {
	t.sum = crc32.Update(t.sum, crc32.IEEETable, data)
	t.offset += int64(len(data))
	if keep := window - len(data); len(t.last)+len(data) > 2*window {
		t.last = append(t.last[:0], t.last[len(t.last)-min(max(keep, 0), len(t.last)):]...)
	}
	t.last = append(t.last, data[max(0, len(data)-window):]...)
}

// Checksum is of all that a Tail had consumed at one moment. It shares nothing
// with the Tail, so it can run beside it.
type Checksum struct {
	path   string
	offset int64
	sum    uint32
}

// Checksum returns that of all that was consumed so far.
func (t *Tail) Checksum() Checksum { return Checksum{t.Path, t.offset, t.sum} }

// Unchecked reports whether the last Read looked only at the end of a longer file.
func (t *Tail) Unchecked() bool { return t.appended && t.offset > window }

// Matches reports whether the file still begins with those bytes.
func (c Checksum) Matches() bool { return c.offset == 0 || passes(c.path, c.check) }

func (c Checksum) check(f *os.File) error {
	if c.offset == 0 {
		return nil
	}
	sum := crc32.NewIEEE()
	if _, err := io.CopyBuffer(sum, io.NewSectionReader(f, 0, c.offset), make([]byte, min(c.offset, blockSize))); err != nil {
		return err
	}
	if sum.Sum32() != c.sum {
		return ErrRewritten
	}
	return nil
}
