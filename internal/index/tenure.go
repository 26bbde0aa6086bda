package index

import (
	"iter"

	"github.com/crumbs-tracker/crumbs/internal/event"
)

// Claims yields every claim that the issue has had, the latest first.
func (n *Node) Claims() iter.Seq[*Claim] {
	return func(yield func(*Claim) bool) {
		for c := n.claims; c != nil && yield(c); {
			c = c.prev
		}
	}
}

// Ended returns the line that ended the claim, or nil if it stands.
func (c *Claim) Ended() *event.Line { return c.until }
