package index

import (
	"slices"
	"time"

	"github.com/crumbs-tracker/crumbs/internal/event"
	"github.com/crumbs-tracker/crumbs/pkg/crumb"
)

// A round is one go at an issue. Reopening it or retrying it starts the next.

// followStatus notes what a change of status that applied means for the round.
func (n *Node) followStatus(l *line, h *event.Head, was crumb.Status) {
	terms := &h.Terms
	if was != crumb.InProgress && n.Status == crumb.InProgress {
		n.stints = &stint{h.Time, event.Never, n.stints}
	} else if was == crumb.InProgress && n.Status != was {
		n.stints.until = h.Time
	}
	n.statusLine = l
	n.resolve(terms.Resolution)
	if terms.Retry || was.Finished() && !n.Status.Finished() {
		n.roundStart, n.failures = l, 0
		n.reopenings++
	} else if terms.Failed {
		n.failures++
	}
}

var resolutions = [...]crumb.Resolution{crumb.Done, crumb.Dropped, crumb.Duplicate}

func (n *Node) resolve(resolution crumb.Resolution) {
	n.resolution = uint8(max(0, slices.Index(resolutions[:], resolution)))
}

// Resolution says how the issue was closed, or is "" if it is not closed.
func (n *Node) Resolution() crumb.Resolution {
	if n.Status != crumb.Closed {
		return ""
	}
	return resolutions[n.resolution]
}

// Round numbers the rounds from 1.
func (n *Node) Round() int { return int(n.reopenings) + 1 }

// InRound reports whether one of the lines belongs to the present round.
func (n *Node) InRound(l *event.Line) bool {
	return !l.EarlierRound && (n.roundStart == nil || event.Compare(&n.roundStart.Line, l) < 0)
}

// Failures counts the times that the issue was released as failed in this round.
func (n *Node) Failures() int { return int(n.failures) }

// StatusLine returns the last line that set the status, or nil.
func (n *Node) StatusLine() *event.Line {
	if n.statusLine == nil {
		return nil
	}
	return &n.statusLine.Line
}

// StatusSince is the time of that line.
func (n *Node) StatusSince() event.Time {
	if n.statusLine == nil {
		return n.CreatedAt
	}
	return event.At(n.statusLine.Body().At)
}

// Stuck reports whether the issue will not move without a person.
func (n *Node) Stuck() bool {
	return n.Unfinished() && (n.Exhausted() || n.Status == crumb.Blocked || n.knot != nil)
}

// stint is a time during which an issue was in progress.
type stint struct {
	from, until event.Time
	prev        *stint
}

// StartedAt is when the issue last became in progress, or 0.
func (n *Node) StartedAt() event.Time {
	if n.stints == nil {
		return 0
	}
	return n.stints.from
}

// TimeInProgress adds up how long the issue was in progress between two times.
func (n *Node) TimeInProgress(from, until event.Time) (total time.Duration) {
	for s := n.stints; s != nil; s = s.prev {
		total += time.Duration(max(0, min(until, s.until)-max(from, s.from)))
	}
	return total
}

// RoundSince is when the issue was last reopened or retried, or 0.
func (n *Node) RoundSince() event.Time {
	if n.roundStart == nil {
		return 0
	}
	return event.At(n.roundStart.Body().At)
}
