package erase

import (
	"bytes"
	"cmp"
	"slices"

	"github.com/crumbs-tracker/crumbs/internal/codec"
	"github.com/crumbs-tracker/crumbs/internal/event"
	"github.com/crumbs-tracker/crumbs/internal/jsonl"
)

// Set is the erasures that a reader knows of. The zero Set has none.
type Set struct {
	// groups are by log and length, which rules out nearly every line at no cost.
	groups map[shape]*group
}

type shape struct {
	log  string
	size int
}

type group struct {
	// named has each target under its event id, and under each hash that it has once masked.
	named map[string]*target
	// overlaid are those with several masks.
	overlaid []*target
}

// target is a line that has erased text.
type target struct {
	id    string
	masks []event.Mask
	whole bool
}

// Empty reports whether nothing is erased.
func (s *Set) Empty() bool { return len(s.groups) == 0 }

// Add takes in a line if it is an erasure, and reports whether it is a new one.
func (s *Set) Add(line string) (added bool) {
	masking := event.MaskingOf(line)
	for _, m := range masking.Masks {
		if s.groups == nil {
			s.groups = map[shape]*group{}
		}
		g := s.groups[shape{m.Log, m.Size}]
		if g == nil {
			g = &group{named: map[string]*target{}}
			s.groups[shape{m.Log, m.Size}] = g
		}
		t := cmp.Or(g.named[m.Line], &target{id: m.Line})
		if masking.Whole && !t.whole {
			t.whole, added = true, true
		}
		if slices.ContainsFunc(t.masks, func(known event.Mask) bool { return known.Hash == m.Hash }) {
			continue
		}
		g.named[m.Line], g.named[m.Hash], added = t, t, true
		t.masks = append(t.masks, m)
		if len(t.masks) == 2 {
			g.overlaid = append(g.overlaid, t)
		}
	}
	return added
}

// Scan takes in the erasures among lines of the issues log, and reports whether any is new.
func (s *Set) Scan(lines []byte) (found bool) {
	marker := []byte(`"event_type":"erasure"`)
	if !bytes.Contains(lines, marker) {
		return false
	}
	for _, line := range (jsonl.Block{Data: lines}).Lines() {
		if bytes.Contains(line, marker) && s.Add(string(line)) {
			found = true
		}
	}
	return found
}

func (s *Set) find(log event.Log, line string) *target {
	g := s.groups[shape{log.Name(), len(line)}]
	if g == nil {
		return nil
	}
	if id := ownID(log, line); id != "" {
		return g.named[id]
	}
	if t := g.named[event.HashEventID(line)]; t != nil {
		return t
	}
	// Two clones each masked it, and neither could know the hash that it has under both masks.
	for _, t := range g.overlaid {
		applied := 0
		for _, m := range t.masks {
			if len(withoutMasked(line, m.Ranges)) == 0 {
				applied++
			}
		}
		if applied >= 2 {
			return t
		}
	}
	return nil
}

func (t *target) ranges() (all []codec.Span) {
	for _, m := range t.masks {
		all = append(all, m.Ranges...)
	}
	return all
}

// Apply returns a line without its erased text.
func (s *Set) Apply(log event.Log, line string) string {
	if t := s.find(log, line); t != nil {
		return Masked(line, t.ranges())
	}
	return line
}

// Amend takes the erased text out of a decoded line, which keeps the event id that it had.
func (s *Set) Amend(l *event.Line) {
	if t := s.find(l.Kind.Log(), l.Raw); t != nil {
		l.Raw, l.ID = Masked(l.Raw, t.ranges()), t.id
	}
}

// Exposed returns the pieces of erased text that a line still holds or, if its issue has lost all its text, the line's event id.
func (s *Set) Exposed(log event.Log, line string) (pieces []string, whole string) {
	t := s.find(log, line)
	if t == nil {
		return nil, ""
	} else if t.whole {
		return nil, t.id
	}
	for _, r := range withoutMasked(line, t.ranges()) {
		pieces = append(pieces, Decode(line[r[0]:r[1]]))
	}
	return pieces, ""
}

// Mask returns what an erasure must say to take the ranges out of a line.
func (s *Set) Mask(log event.Log, line string, ranges []codec.Span) event.Mask {
	id := cmp.Or(ownID(log, line), event.HashEventID(line))
	if t := s.find(log, line); t != nil {
		id = t.id
	}
	return event.Mask{Log: log.Name(), Size: len(line), Line: id, Hash: event.HashEventID(Masked(line, ranges)), Ranges: ranges}
}

// Scrub masks lines of a log where they lie, and reports whether any byte changed.
func (s *Set) Scrub(log event.Log, lines []byte) (changed bool) {
	if s.Empty() {
		return false
	}
	for _, line := range (jsonl.Block{Data: lines}).Lines() {
		if masked := s.Apply(log, codec.Shared(line)); masked != codec.Shared(line) {
			copy(line, masked)
			changed = true
		}
	}
	return changed
}

// ownID returns the event id that a line states, or "".
func ownID(log event.Log, line string) string {
	var ids struct {
		EventID string `json:"event_id"`
	}
	if log != event.Phases {
		_ = codec.UnmarshalString(line, &ids) // a damaged line is known by its hash
		return ids.EventID
	}
	var record struct {
		ID string `json:"id"`
	}
	_ = codec.UnmarshalString(line, &record)
	return record.ID
}
