package jsonl

import (
	"hash/crc32"
	"os"
	"time"
)

// Mark is how far a Tail has come, in a form that can be stored.
type Mark struct {
	Stamp         Stamp
	Offset, Lines int64
	// Sum is that of all the bytes consumed, and EndSum that of the last of them.
	Sum, EndSum uint32
}

// Mark returns the place of the last Read.
func (t *Tail) Mark() Mark {
	return Mark{t.stamp, t.offset, int64(t.scanner.Lines), t.sum, crc32.ChecksumIEEE(t.end())}
}

// ResumeTail goes on from a mark. If the file's stamp is still the mark's, only its end is
// checked, for a write within the same tick. Otherwise the first Read checks all that was consumed.
func ResumeTail(path string, m Mark) (*Tail, error) {
	t, now := NewTail(path), time.Now()
	t.offset, t.scanner.Lines, t.sum, t.last = m.Offset, int(m.Lines), m.Sum, make([]byte, min(m.Offset, window))
	stamp, err := Stat(path)
	if err != nil {
		return nil, err
	}
	readEnd := func(f *os.File) error {
		_, err := f.ReadAt(t.last, m.Offset-int64(len(t.last)))
		return err
	}
	if m.Offset > 0 && !passes(path, readEnd) || crc32.ChecksumIEEE(t.last) != m.EndSum {
		return nil, ErrRewritten
	}
	if stamp == m.Stamp {
		t.stamp, t.appended, t.proven = stamp, true, stamp.Size == m.Offset && stamp.provenAt(now)
	}
	return t, nil
}
