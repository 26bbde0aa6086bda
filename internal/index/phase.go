package index

import (
	"github.com/crumbs-tracker/crumbs/internal/event"
	"github.com/crumbs-tracker/crumbs/pkg/crumb"
)

// Attempts counts the attempts at one phase of one issue.
type Attempts struct {
	last int
	open bool
}

// Next is the attempt of a new record: a start opens the next one, and an end
// finishes the open one, or else takes the next.
func (a Attempts) Next(status crumb.PhaseStatus) int {
	if a.open && status != crumb.Started {
		return a.last
	}
	return a.last + 1
}

// Record notes a record and returns its attempt, which is counted if it is given as 0.
func (a *Attempts) Record(status crumb.PhaseStatus, attempt int) int {
	if attempt == 0 {
		attempt = a.Next(status)
	}
	if attempt >= a.last {
		a.last, a.open = attempt, status == crumb.Started
	}
	return attempt
}

// phaseLine is a phase record with its attempt.
type phaseLine struct {
	*event.Line
	attempt int
}

type phaseAttempts struct {
	phase crumb.Phase
	Attempts
}

// eachPhase visits the issue's phase records in order, and returns the count for one phase.
func (n *Node) eachPhase(of crumb.Phase, visit func(phaseLine)) Attempts {
	var buf [8]*line
	counts := make([]phaseAttempts, 0, 6)
	count := func(phase crumb.Phase) int {
		for i := range counts {
			if counts[i].phase == phase {
				return i
			}
		}
		counts = append(counts, phaseAttempts{phase: phase})
		return len(counts) - 1
	}
	for _, l := range n.sortedLines(buf[:0], phases) {
		i := count(l.Phase())
		visit(phaseLine{&l.Line, counts[i].Record(l.PhaseStatus(), int(l.Attempt))})
	}
	i := count(of)
	return counts[i].Attempts
}

// PhaseAttempts returns the count of attempts at a phase so far.
func (n *Node) PhaseAttempts(phase crumb.Phase) Attempts {
	return n.eachPhase(phase, func(phaseLine) {})
}

// phaseState returns the latest record, and the review with the highest attempt, then the latest.
func (n *Node) phaseState() (latest, review phaseLine) {
	n.eachPhase(crumb.Serve, func(l phaseLine) {
		latest = l
		if verdict := l.Verdict(); verdict != "" && verdict != crumb.Skipped && l.attempt >= review.attempt {
			review = l
		}
	})
	return latest, review
}

// PhaseHistory returns the issue's phase records in order.
func (n *Node) PhaseHistory() []crumb.PhaseRecord {
	records := []crumb.PhaseRecord{}
	n.eachPhase(crumb.Serve, func(l phaseLine) { records = append(records, n.PhaseRecord(l.Line, l.attempt)) })
	return records
}

// PhaseRecord decodes one of the issue's phase lines.
func (n *Node) PhaseRecord(l *event.Line, attempt int) crumb.PhaseRecord {
	body := l.Body()
	return crumb.PhaseRecord{
		ID: l.ID, IssueID: n.ID, Phase: l.Phase(), Status: l.PhaseStatus(), Attempt: attempt, Timestamp: body.At, Payload: body.Payload,
	}
}

// LastVerdict returns the review that stands, or nil.
func (n *Node) LastVerdict() *crumb.LastVerdict {
	_, review := n.phaseState()
	if review.Line == nil {
		return nil
	}
	return &crumb.LastVerdict{IssueID: n.ID, Attempt: review.attempt, Timestamp: review.Body().At, ServePayload: review.Review()}
}

// HasRework reports whether the review that stands asks for changes.
func (n *Node) HasRework() bool {
	_, review := n.phaseState()
	return review.Line != nil && review.Verdict() == crumb.NeedsChanges
}
