package store

import "time"

// Overdue reports whether a writer has waited longer than any query on a small project may make it.
func (s *Store) Overdue() bool { return s.mu.wantedFor(leastPatience + 5*time.Millisecond) }

// HasSecond reports whether some query has moved to the second store.
func (s *Store) HasSecond() bool {
	s.second.mu.Lock()
	defer s.second.mu.Unlock()
	return s.second.store != nil
}
