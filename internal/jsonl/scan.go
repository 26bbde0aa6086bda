package jsonl

import (
	"bytes"
	"errors"
	"io"
	"iter"
	"os"

	"github.com/crumbs-tracker/crumbs/internal/codec"
)

const (
	// blockSize fits a core's cache, with the events decoded from it.
	blockSize = 128 << 10
	arenaSize = 32 << 20
	// excerpt is how much of an overlong line is kept to identify it.
	excerpt = 200
)

// Scanner cuts a stream into blocks of whole lines. It holds no more than the
// size limit of any one line, however long that is.
type Scanner struct {
	// Torn is a last line that has no newline and is not JSON: most likely a
	// write in progress. It is in no block.
	Torn []byte
	// Lines counts the newlines passed.
	Lines int
	Err   error

	// offset is that of the next byte to be passed.
	offset int64
	// consumed is told of every byte that is not in Torn, in order.
	consumed func([]byte)
}

// Blocks reads r to its end. size is about how many bytes to expect.
func (s *Scanner) Blocks(r io.Reader, size int64) iter.Seq[Block] {
	return func(yield func(Block) bool) {
		var buf []byte // the unfinished line, with room to read into behind it
		for {
			if len(buf) == cap(buf) {
				// One more byte lets the read that finds the end do without a new arena.
				buf = append(make([]byte, 0, len(buf)+int(min(max(size+1, int64(len(buf)), 64), arenaSize))), buf...)
			}
			n, err := r.Read(buf[len(buf):min(len(buf)+blockSize, cap(buf))])
			buf, size = buf[:len(buf)+n], size-int64(n)
			if size < 0 {
				size = blockSize
			}
			if i := bytes.LastIndexByte(buf[len(buf)-n:], '\n'); i >= 0 {
				end := len(buf) - n + i + 1
				if !yield(s.block(buf[:end:end])) {
					return
				}
				buf = buf[end:]
			} else if len(buf) > codec.MaxBytes+len("\uFEFF\r") {
				long := Block{Data: bytes.Clone(buf[:excerpt]), First: s.Lines + 1, TooLong: true}
				r, err = s.skipLine(r, buf)
				if !yield(long) {
					return
				}
				buf = buf[:0]
			}
			if err != nil {
				s.finish(buf, err, yield)
				return
			}
		}
	}
}

// EachLine calls use on each whole line of a file, and on the start of one that is past the size limit.
func EachLine(path string, use func(line []byte)) error {
	f, err := open(path, os.O_RDONLY)
	if err != nil {
		return err
	}
	defer f.Close()
	info, err := f.Stat()
	if err != nil {
		return err
	}
	var s Scanner
	for block := range s.Blocks(f, info.Size()) {
		for _, line := range block.Lines() {
			use(line)
		}
	}
	return s.Err
}

func (s *Scanner) finish(rest []byte, err error, yield func(Block) bool) {
	switch last := trim(rest); {
	case !errors.Is(err, io.EOF):
		s.Err = err
	case len(last) == 0:
	case isConflictMarker(last) || codec.Check(last) == nil:
		yield(s.block(rest))
	default:
		s.Torn = last
	}
}

func (s *Scanner) block(data []byte) Block {
	b := Block{Data: data, First: s.Lines + 1, Offset: s.offset}
	s.pass(data)
	return b
}

func (s *Scanner) pass(data []byte) {
	s.Lines += bytes.Count(data, []byte("\n"))
	s.offset += int64(len(data))
	if s.consumed != nil {
		s.consumed(data)
	}
}

// skipLine passes over the line that buf begins, and returns a reader for what follows it.
func (s *Scanner) skipLine(r io.Reader, buf []byte) (io.Reader, error) {
	s.pass(buf)
	for {
		n, err := r.Read(buf[:blockSize])
		if i := bytes.IndexByte(buf[:n], '\n'); i >= 0 {
			s.pass(buf[:i+1])
			return io.MultiReader(bytes.NewReader(bytes.Clone(buf[i+1:n])), r), nil
		}
		s.pass(buf[:n])
		if err != nil {
			return r, err
		}
	}
}
