package jsonl

import (
	"bytes"
	"errors"
	"iter"
	"unicode/utf8"
	"unsafe"

	"github.com/crumbs-tracker/crumbs/internal/codec"
)

// Block is a run of whole lines. Its bytes never change, so a reader may keep them.
type Block struct {
	Data []byte
	// First is the number of its first line in the file, from 1, and Offset where it starts.
	First  int
	Offset int64
	// TooLong is set on a block that stands for one line past the size limit.
	TooLong bool
}

// Lines yields each line that holds data, with its number, less any byte order
// mark and surrounding space. Git's conflict markers are passed over, so that
// both sides of a conflict are read.
func (b Block) Lines() iter.Seq2[int, []byte] {
	return func(yield func(int, []byte) bool) {
		number := b.First - 1
		for line := range bytes.Lines(b.Data) {
			number++
			line = trim(line)
			if len(line) > 0 && !isConflictMarker(line) && !yield(number, line) {
				return
			}
		}
	}
}

// OffsetOf returns where in the file one of the block's Lines starts.
func (b Block) OffsetOf(line []byte) int64 {
	return b.Offset + int64(uintptr(unsafe.Pointer(unsafe.SliceData(line)))-uintptr(unsafe.Pointer(unsafe.SliceData(b.Data))))
}

// Conflicts returns the number of each line at which git began a conflict.
func (b Block) Conflicts() (numbers []int) {
	if !bytes.Contains(b.Data, []byte("<<<<<<<")) {
		return nil
	}
	number := b.First
	for line := range bytes.Lines(b.Data) {
		if bytes.HasPrefix(trim(line), []byte("<<<<<<<")) {
			numbers = append(numbers, number)
		}
		number++
	}
	return numbers
}

func trim(line []byte) []byte {
	return bytes.TrimSpace(bytes.TrimPrefix(line, []byte("\uFEFF")))
}

func isConflictMarker(line []byte) bool {
	switch line[0] {
	case '<', '=', '>', '|':
		return len(line) >= 7 && bytes.Count(line[:7], line[:1]) == 7
	}
	return false
}

// Damage is a line that could not be read as it stands.
type Damage struct {
	Number int
	Offset int64
	Line   string
	// Cause reads on from "a line that".
	Cause error
	// Served is true when the line was used in spite of the damage.
	Served bool
}

// ErrNotUTF8 is the Cause for a line that was served with U+FFFD for some bytes.
var ErrNotUTF8 = errors.New("is not UTF-8, so some of its characters show as \uFFFD")

// Each calls read on every line of the block, and returns the damage: the
// lines that read refused, and those past a limit or not in UTF-8.
func (b Block) Each(read func(number int, line []byte) error) (damage []Damage) {
	if b.TooLong {
		return []Damage{{Number: b.First, Line: string(b.Data), Cause: codec.ErrTooLong}}
	}
	clean := utf8.Valid(b.Data)
	for number, line := range b.Lines() {
		text, garbled := line, !clean && !utf8.Valid(line)
		if garbled {
			text = bytes.ToValidUTF8(line, []byte("\uFFFD"))
		}
		err := codec.CheckLimits(line)
		if err == nil {
			err = read(number, text)
		}
		if err != nil {
			damage = append(damage, Damage{Number: number, Offset: b.OffsetOf(line), Line: codec.Shared(line), Cause: err})
		} else if garbled {
			damage = append(damage, Damage{Number: number, Line: codec.Shared(line), Cause: ErrNotUTF8, Served: true})
		}
	}
	return damage
}
