package store

import (
	"slices"
	"time"

	"github.com/crumbs-tracker/crumbs/internal/jsonl"
)

// audit paces the background check of whole logs, which finds an edit that came together with an append.
type audit struct {
	scheduled bool
	// took is the length of the last check. Waiting many times as long bounds its share of a core.
	took time.Duration
}

func (s *Store) scheduleAudit() {
	if l, ok := s.source.(*logs); ok && l.unchecked && !s.audit.scheduled {
		s.audit.scheduled = true
		time.AfterFunc(max(100*time.Millisecond, 20*s.audit.took), func() { s.runAudit(l) })
	}
}

func (s *Store) runAudit(l *logs) {
	if s.life.Err() != nil {
		return
	}
	var checks []jsonl.Checksum
	s.mu.Lock()
	l.unchecked = false
	for _, tail := range l.tails {
		if tail.Unchecked() {
			checks = append(checks, tail.Checksum())
		}
	}
	s.mu.Unlock()

	began := time.Now()
	rewritten := slices.ContainsFunc(checks, func(c jsonl.Checksum) bool { return !c.Matches() })

	s.mu.Lock()
	defer s.mu.Unlock()
	s.audit = audit{took: time.Since(began)}
	if rewritten && s.source == Source(l) {
		s.source = nil
		s.err = s.catchUp(unlocked)
	}
	s.scheduleAudit()
}
