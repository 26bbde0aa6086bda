package index

import (
	"github.com/crumbs-tracker/crumbs/internal/event"
	"github.com/crumbs-tracker/crumbs/pkg/crumb"
)

// A round is one go at an issue. Reopening it or retrying it starts the next.

// followStatus notes what a change of status that applied means for the round.
func (n *Node) followStatus(l *line, terms *event.Terms, was crumb.Status) {
	n.statusLine, n.resolution = l, 0
	for i, resolution := range resolutions {
		if terms.Resolution == resolution {
			n.resolution = uint8(i)
		}
	}
	if terms.Retry || was.Finished() && !n.Status.Finished() {
		n.roundStart, n.failures = l, 0
		n.reopenings++
	} else if terms.Failed {
		n.failures++
	}
}

var resolutions = [...]crumb.Resolution{crumb.Done, crumb.Dropped, crumb.Duplicate}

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
