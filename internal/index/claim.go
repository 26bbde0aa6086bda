package index

import (
	"iter"

	"github.com/crumbs-tracker/crumbs/internal/event"
	"github.com/crumbs-tracker/crumbs/pkg/crumb"
)

// Claim is a change to in_progress that assigned the issue to its own actor.
// Replay never asks what the time is: a claim whose lease has run out stands until a line ends it.
type Claim struct {
	Actor string
	Lease crumb.Duration
	// Renewed is when the lease last began.
	Since, Renewed event.Time

	// from made the claim, and until ended it.
	from, until *event.Line
	// taken is set if it was not its holder who ended it.
	taken bool
	prev  *Claim
}

// Token is the id of the event that made the claim.
func (c *Claim) Token() string { return c.from.ID }

// Expires is when the claim lapses, or event.Never.
func (c *Claim) Expires() event.Time { return event.Expiry(c.Renewed, c.Lease) }

// Claim returns the claim that stands, or nil.
func (n *Node) Claim() *Claim {
	if n.claims != nil && n.claims.until == nil {
		return n.claims
	}
	return nil
}

// Lapsed reports whether the issue has a claim whose lease has run out.
func (n *Node) Lapsed() bool { return n.filed.lapsed }

// AssignedByClaim reports whether the assignee is the one that the last claim set.
func (n *Node) AssignedByClaim() bool { return n.claims != nil && n.claims.Actor == n.Assignee }

// ClaimLost reports whether a claim no longer stands, and not by its holder's doing:
// an earlier change came to light, or someone else has ended it.
func (n *Node) ClaimLost(token string) bool {
	for c := n.claims; c != nil; c = c.prev {
		if c.Token() == token {
			return c.taken
		}
	}
	return true
}

// claimAt returns the claim that stood at a line's place in the order, or nil.
func (n *Node) claimAt(l *event.Line) *Claim {
	c := n.claims
	for c != nil && event.Compare(c.from, l) > 0 {
		c = c.prev
	}
	if c != nil && c.until != nil && event.Compare(c.until, l) < 0 {
		return nil
	}
	return c
}

// outOfTurn reports whether a line names a claim that is not the one that stands.
func (n *Node) outOfTurn(terms *event.Terms) bool {
	return terms.Claim != "" && (n.Claim() == nil || n.Claim().Token() != terms.Claim)
}

// followClaims ends and begins claims, after a change that applied.
func (n *Node) followClaims(l *line, h *event.Head, change *event.Change) {
	claims := h.Kind == event.Mutation && change.Set&event.FieldStatus != 0 && change.Status == crumb.InProgress &&
		change.Set&event.FieldAssignee != 0 && change.Assignee == h.Actor && h.Actor != ""
	if c := n.Claim(); c != nil && (claims || n.Status != crumb.InProgress || n.Assignee != c.Actor) {
		// A close always applies, also one by a namesake in another clone that had not seen this claim.
		unseen := n.outOfTurn(&h.Terms) || change.FromStatus != "" && change.FromStatus != crumb.InProgress
		c.until, c.taken = &l.Line, claims || h.Actor != c.Actor || unseen
	}
	if claims {
		n.claims = &Claim{Actor: h.Actor, Lease: h.Terms.Lease, Since: h.Time, Renewed: h.Time, from: &l.Line, prev: n.claims}
	}
}

func (n *Node) renew(l *line, h *event.Head) {
	l.PassedOver = h.Terms.Claim == "" || n.outOfTurn(&h.Terms)
	if !l.PassedOver {
		n.claims.Renewed = h.Time
	}
}

// HolderActiveAt is the time of the holder's latest event or, if nobody holds the issue, of anyone's.
func (n *Node) HolderActiveAt() event.Time {
	c := n.Claim()
	if c == nil {
		return n.ActiveAt
	}
	latest := c.Since
	for l := n.lines; l != nil; l = l.next {
		if l.shadowed || l.Order <= c.from.Order {
			continue
		}
		if body := l.Body(); body.Actor == c.Actor {
			latest = max(latest, event.At(body.At))
		}
	}
	return latest
}

// Claims yields every claim that the issue has had, the latest first.
func (n *Node) Claims() iter.Seq[*Claim] {
	return func(yield func(*Claim) bool) {
		for c := n.claims; c != nil && yield(c); {
			c = c.prev
		}
	}
}

// Line returns the line that made the claim.
func (c *Claim) Line() *event.Line { return c.from }

// Ended returns the line that ended the claim, or nil if it stands.
func (c *Claim) Ended() *event.Line { return c.until }
