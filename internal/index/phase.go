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
}

// EachPhase visits the phase records in order.
func (n *Node) EachPhase(visit func(PhaseLine)) {
	var buf [8]*line
	counters := map[crumb.Phase]PhaseCounter{}
	for _, l := range n.sortedLines(buf[:0], phases) {
		counter := counters[l.Phase()]
		visit(PhaseLine{&l.Line, counter.Record(l.PhaseStatus(), int(l.Attempt))})
		counters[l.Phase()] = counter
	}
}

// NextAttempt returns the attempt that a new record would have.
func (n *Node) NextAttempt(phase crumb.Phase, status crumb.PhaseStatus) int {
	var counter PhaseCounter
	n.EachPhase(func(l PhaseLine) {
		if l.Phase() == phase {
			counter.Record(l.PhaseStatus(), l.Attempt)
		}
	})
	return counter.Next(status)
}

// PhaseState returns the latest record, and the review with the highest attempt, then the latest.
func (n *Node) PhaseState() (latest, review PhaseLine) {
	n.EachPhase(func(l PhaseLine) {
		latest = l
		if verdict := l.Verdict(); verdict != "" && verdict != crumb.Skipped && l.Attempt >= review.Attempt {
			review = l
		}
	})
	return latest, review
}

// HasRework reports whether the review that stands asks for changes.
func (n *Node) HasRework() bool {
	_, review := n.PhaseState()
	return review.Line != nil && review.Verdict() == crumb.NeedsChanges
}
