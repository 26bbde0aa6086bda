package index

import (
	"slices"

	"github.com/crumbs-tracker/crumbs/internal/event"
	"github.com/crumbs-tracker/crumbs/pkg/crumb"
)

// Claim returns the line that put the issue in progress, or nil if it is not in progress.
func (n *Node) Claim() *event.Line {
	if n.Status != crumb.InProgress {
		return nil
	}
	l, _ := n.lastStatusChange()
	return l
}

// ClaimLost reports whether the claim with the given event id no longer counts:
// an earlier change came to light, or someone has taken the issue over as stale.
func (n *Node) ClaimLost(eventID string) bool {
	for l := n.lines; l != nil; l = l.next {
		if l.ID == eventID && !l.shadowed && l.PassedOver {
			return true
		}
	}
	l, h := n.lastStatusChange()
	return l != nil && l.ID != eventID && n.Status == crumb.InProgress && h.Change.FromStatus == crumb.InProgress
}

// lastStatusChange returns the last line that set the status, or nil.
func (n *Node) lastStatusChange() (_ *event.Line, h event.Head) {
	var decoder event.Decoder
	for _, l := range slices.Backward(n.sortedLines(nil, changes)) {
		if decoder.Decode(event.Issues, l.Raw, &h) == nil && h.Change.Set&event.FieldStatus != 0 && !l.PassedOver {
			return &l.Line, h
		}
	}
	return nil, h
}
