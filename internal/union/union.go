// Package union says which lines one copy of a log has and another lacks.
//
// Two lines are one if their bytes are the same once erased text is masked, so
// no copy gives back what another has erased. The package does not know where
// copies come from, and writes to none.
package union

import (
	"cmp"
	"errors"
	"io/fs"
	"iter"

	"github.com/crumbs-tracker/crumbs/internal/codec"
	"github.com/crumbs-tracker/crumbs/internal/erase"
	"github.com/crumbs-tracker/crumbs/internal/event"
	"github.com/crumbs-tracker/crumbs/internal/jsonl"
)

// Set is some lines of one log. It shares their bytes, which must not change.
type Set struct {
	log      event.Log
	erasures *erase.Set
	lines    map[string]struct{}
}

// Of returns the set of the lines in text. erasures may be nil.
func Of(log event.Log, erasures *erase.Set, text []byte) *Set {
	s := &Set{log, cmp.Or(erasures, new(erase.Set)), map[string]struct{}{}}
	s.Add(text)
	return s
}

// Has reports whether the line is in the set.
func (s *Set) Has(line string) bool {
	_, ok := s.lines[s.erasures.Apply(s.log, line)]
	return ok
}

// HasAny reports whether the set has a line of text.
func (s *Set) HasAny(text []byte) bool {
	for _, line := range (jsonl.Block{Data: text}).Lines() {
		if s.Has(codec.Shared(line)) {
			return true
		}
	}
	return false
}

// Add adds the lines of text, and reports whether the set lacked any.
func (s *Set) Add(text []byte) (grew bool) {
	for range s.Take(text) {
		grew = true
	}
	return grew
}

// Take adds the lines of text, and yields those that the set lacked, with their numbers.
func (s *Set) Take(text []byte) iter.Seq2[int, []byte] {
	return func(yield func(int, []byte) bool) {
		for number, line := range (jsonl.Block{Data: text, First: 1}).Lines() {
			before := len(s.lines)
			s.lines[s.erasures.Apply(s.log, codec.Shared(line))] = struct{}{}
			if len(s.lines) > before && !yield(number, line) {
				return
			}
		}
	}
}

// remove reports whether the line was in the set.
func (s *Set) remove(line []byte) bool {
	before := len(s.lines)
	delete(s.lines, s.erasures.Apply(s.log, codec.Shared(line)))
	return len(s.lines) < before
}

// Missing masks the erased text in lines, and returns those that the file at
// path lacks, each once, or nil. It never holds a huge line of the file whole.
func Missing(log event.Log, erasures *erase.Set, path string, lines []byte) (missing []byte, err error) {
	if len(lines) == 0 {
		return nil, nil
	}
	erasures.Scrub(log, lines)
	wanted := Of(log, erasures, lines)
	if err := eachLine(path, func(line []byte) { wanted.remove(line) }); err != nil {
		return nil, err
	}
	for _, line := range (jsonl.Block{Data: lines}).Lines() {
		if wanted.remove(line) {
			missing = append(append(missing, line...), '\n')
		}
	}
	return missing, nil
}

// Erasures reads the erasures in a copy of the issues log.
func Erasures(path string) (*erase.Set, error) {
	erasures := new(erase.Set)
	return erasures, eachLine(path, func(line []byte) { erasures.Scan(line) })
}

// eachLine takes a file that is not there for an empty one.
func eachLine(path string, use func(line []byte)) error {
	if err := jsonl.EachLine(path, use); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}
