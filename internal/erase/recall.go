package erase

import (
	"slices"
	"strings"

	"github.com/crumbs-tracker/crumbs/internal/codec"
	"github.com/crumbs-tracker/crumbs/internal/event"
)

// Recall returns the texts that several erasures took from an imported line, as far as source has them anywhere.
// Each mask has the hash that it left the line with, and the line's id is a hash of what it said at first, so
// undoing the masks from the last proves one text at a time. known are those that the importer may have masked itself.
func (s *Set) Recall(l *event.Line, source string, known []string) (found []string) {
	t := s.find(l.Kind.Log(), l.Raw)
	if t == nil {
		return nil
	}
	line, left := l.Raw, slices.Clone(t.masks)
	wasSo := func(earlier string) bool {
		if len(left) == 1 {
			return slices.ContainsFunc(fillings(earlier, known), func(raw string) bool { return (&event.Line{Raw: raw, ID: l.ID}).Hashed() })
		}
		hash := event.HashEventID(earlier)
		return slices.ContainsFunc(left, func(m event.Mask) bool { return m.Hash == hash })
	}
	for i := len(left) - 1; i >= 0; i-- {
		if text, earlier := undo(line, left[i].Ranges, source, wasSo); text != "" {
			found, line, left = append(found, Decode(text)), earlier, slices.Delete(left, i, i+1)
			i = len(left) // the order of erasures from several clones says nothing
		}
	}
	return found
}

// undo fills the ranges with each stretch of source's strings in turn, until wasSo accepts the line.
func undo(line string, ranges []codec.Span, source string, wasSo func(string) bool) (text, earlier string) {
	if len(ranges) == 0 || slices.ContainsFunc(ranges, func(r codec.Span) bool { return r[0] < 0 || r[0] >= r[1] || r[1] > len(line) }) {
		return "", ""
	}
	filled, size := []byte(line), ranges[0][1]-ranges[0][0]
	for _, within := range codec.Strings(source) {
		for at := within[0]; at+size <= within[1]; at++ {
			for _, r := range ranges {
				copy(filled[r[0]:r[1]], source[at:at+size])
			}
			if codec.Shared(filled) != line && wasSo(codec.Shared(filled)) {
				return source[at : at+size], string(filled)
			}
		}
	}
	return "", ""
}

// fillings returns the line, and the first few ways to fill its runs of asterisks with texts of their lengths.
func fillings(line string, texts []string) []string {
	const most = 16
	all, at := []string{line}, 0
	for run := range strings.FieldsFuncSeq(line, func(r rune) bool { return r != star }) {
		at += strings.Index(line[at:], run)
		var next []string
		for _, text := range texts {
			for i := 0; i < len(all) && len(next) < most && len(text) == len(run); i++ {
				next = append(next, all[i][:at]+text+all[i][at+len(run):])
			}
		}
		at += len(run)
		if next != nil {
			all = next
		}
	}
	return append(all, line)
}
