package index

import (
	"github.com/crumbs-tracker/crumbs/internal/event"
	"github.com/crumbs-tracker/crumbs/pkg/crumb"
)

// PhaseCounter counts the attempts at one phase of one issue.
type PhaseCounter struct {
	last int
	open bool
}

// Next is the attempt of a new record: a start opens the next one, and an end
// finishes the open one, or else takes the next.
func (a PhaseCounter) Next(status crumb.PhaseStatus) int {
	if a.open && status != crumb.Started {
		return a.last
	}
	return a.last + 1
}

// Record notes a record and returns its attempt, which is counted if it is given as 0.
func (a *PhaseCounter) Record(status crumb.PhaseStatus, attempt int) int {
	if attempt == 0 {
		attempt = a.Next(status)
	}
	if attempt >= a.last {
		a.last, a.open = attempt, status == crumb.Started
	}
	return attempt
}

// PhaseLine is a phase record with its attempt.
type PhaseLine struct {
	*event.Line
	Attempt int
	// OutOfTurn is set if it was written under one claim while another stood. Then only its usage counts.
	OutOfTurn bool
}

// EachPhase visits the phase records in order.
func (n *Node) EachPhase(visit func(PhaseLine)) {
	var buf [8]*line
	counters := map[crumb.Phase]PhaseCounter{}
	for _, l := range n.sortedLines(buf[:0], phases) {
		if c := n.claimAt(&l.Line); l.PassedOver || c != nil && l.NamesOtherClaim(c.Token()) {
			visit(PhaseLine{&l.Line, int(l.Attempt), true})
			continue
		}
		phase := l.Phase()
		counter := counters[phase]
		visit(PhaseLine{&l.Line, counter.Record(l.PhaseStatus(), int(l.Attempt)), false})
		counters[phase] = counter
	}
}

// NextAttempt returns the attempt that a new record would have.
func (n *Node) NextAttempt(phase crumb.Phase, status crumb.PhaseStatus) int {
	var counter PhaseCounter
	n.EachPhase(func(l PhaseLine) {
		if !l.OutOfTurn && l.Phase() == phase {
			counter.Record(l.PhaseStatus(), l.Attempt)
		}
	})
	return counter.Next(status)
}

// PhaseState returns the latest record, and the review that stands: the
// latest, unless one of the same phase has a higher attempt.
func (n *Node) PhaseState() (latest, review PhaseLine) {
	n.EachPhase(func(l PhaseLine) {
		if l.OutOfTurn {
			return
		}
		latest = l
		if l.Voids() && review.Line != nil && review.Verdict() == crumb.Approved {
			review = PhaseLine{}
		}
		if l.IsReview() && l.Verdict() != crumb.Skipped && (l.Attempt >= review.Attempt || l.Phase() != review.Phase()) {
			review = l
		}
	})
	return latest, review
}

// Verdict is that of the review that stands, or "".
func (n *Node) Verdict() crumb.Verdict {
	if _, review := n.PhaseState(); review.Line != nil {
		return review.Verdict()
	}
	return ""
}

// RoundRecords returns the phase records that count in this round, in order.
func (n *Node) RoundRecords() (records []*event.Line) {
	n.EachPhase(func(l PhaseLine) {
		if !l.OutOfTurn && n.InRound(l.Line) {
			records = append(records, l.Line)
		}
	})
	return records
}

// LastEndedPhase returns the record of the last phase to complete or fail, or nil.
func (n *Node) LastEndedPhase() (ended *event.Line) {
	n.EachPhase(func(l PhaseLine) {
		if !l.OutOfTurn && l.PhaseStatus() != crumb.Started {
			ended = l.Line
		}
	})
	return ended
}
