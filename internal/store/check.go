package store

import (
	"slices"
	"time"

	"github.com/crumbs-tracker/crumbs/internal/jsonl"
)

// scheduleCheck has whole logs checked in the background, which finds an edit that came together
// with an append. Waiting many times as long as the last check took bounds its share of a core.
func (s *Store) scheduleCheck() {
	if l, ok := s.source.(*logs); ok && l.unchecked && s.cache.file == nil && !s.checkScheduled {
		s.checkScheduled = true
		time.AfterFunc(max(100*time.Millisecond, 20*s.checkTook), func() { s.runCheck(l) })
	}
}

func (s *Store) runCheck(l *logs) {
	if s.life.Err() != nil {
		return
	}
	var sums []jsonl.Checksum
	s.mu.Lock()
	l.unchecked = false
	for _, tail := range l.tails {
		if tail.Unchecked() {
			sums = append(sums, tail.Checksum())
		}
	}
	s.mu.Unlock()

	began := time.Now()
	rewritten := slices.ContainsFunc(sums, func(c jsonl.Checksum) bool { return !c.Matches() })

	s.mu.Lock()
	defer s.mu.Unlock()
	s.checkScheduled, s.checkTook = false, time.Since(began)
	if rewritten && s.source == Source(l) {
		s.source = nil
		s.err = s.catchUp(unlocked)
	}
	s.scheduleCheck()
}
