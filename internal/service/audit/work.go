package audit

import (
	"slices"
	"time"

	"github.com/crumbs-tracker/crumbs/pkg/crumb"
)

func closedAgainstReview(s *subject) []string {
	if s.Resolution() != crumb.Done {
		return nil
	}
	verdict := s.Verdict()
	return when(verdict == crumb.NeedsChanges || verdict == crumb.VerdictBlocked, "it is closed as done, and its last review said "+string(verdict))
}

func overdue(s *subject) []string {
	if !s.Overdue(s.Now) {
		return nil
	}
	return []string{"it was due at " + s.DueAt.Format(time.RFC3339)}
}

func abandonedPhase(s *subject) (messages []string) {
	if !s.Unfinished() || s.Claim() != nil && !s.Lapsed() {
		return nil
	}
	var started []crumb.Phase
	for _, l := range s.RoundRecords() {
		started = slices.DeleteFunc(started, func(phase crumb.Phase) bool { return phase == l.Phase() })
		if l.PhaseStatus() == crumb.Started {
			started = append(started, l.Phase())
		}
	}
	for _, phase := range started {
		messages = append(messages, "its "+string(phase)+" phase was started and never ended, and nobody holds it")
	}
	return messages
}
