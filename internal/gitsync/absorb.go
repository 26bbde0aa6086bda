package gitsync

import (
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/crumbs-tracker/crumbs/internal/event"
	"github.com/crumbs-tracker/crumbs/internal/index"
	"github.com/crumbs-tracker/crumbs/internal/store"
)

// absorb appends lines from the branch to the logs, and notes what they upset.
func (c *clone) absorb(ctx context.Context, lines event.Batch) error {
	if lines.Empty() {
		return nil
	}
	c.say("Taking in the events")
	if Empty(c.ws) {
		setUnseeded(c.ws)
	}
	var before standings
	// This also loads the index before the lock is taken.
	err := c.store.Read(func(state *store.State) error {
		c.warn(ctx, state.Warnings...)
		before = standingsOf(state)
		return nil
	})
	if err == nil {
		lines, err = c.store.Absorb(ctx, lines)
	}
	if err != nil {
		return err
	}
	c.result.Received += count(lines)
	return c.store.Read(func(state *store.State) error {
		c.result.Collisions = append(c.result.Collisions, before.collisions(state)...)
		c.result.LostClaims = append(c.result.LostClaims, before.lostClaims(state)...)
		return nil
	})
}

// standings is what arriving events can upset, by uid.
type standings struct {
	contested map[string]bool
	claims    map[string]claim
}

type claim struct{ eventID, holder string }

func standingsOf(state *store.State) standings {
	s := standings{map[string]bool{}, map[string]claim{}}
	for n := range state.All() {
		if n.Contested() {
			s.contested[n.UID] = true
		}
		if l := n.Claim(); l != nil {
			s.claims[n.UID] = claim{l.ID, n.Assignee}
		}
	}
	return s
}

func (s standings) collisions(state *store.State) (found []Collision) {
	names := map[string]bool{}
	for n := range state.All() {
		if n.Contested() && !s.contested[n.UID] {
			names[n.Ref().ID] = true
		}
	}
	for _, name := range slices.Sorted(maps.Keys(names)) {
		found = append(found, Collision{name, slices.Sorted(slices.Values(index.IDs(state.Lookup(name))))})
	}
	return found
}

func (s standings) lostClaims(state *store.State) (lost []LostClaim) {
	for uid, held := range s.claims {
		if n := state.ByUID(uid); n != nil && n.ClaimLost(held.eventID) {
			lost = append(lost, LostClaim{n.ID, held.holder, n.Status, n.Assignee})
		}
	}
	slices.SortFunc(lost, func(a, b LostClaim) int { return strings.Compare(a.ID, b.ID) })
	return lost
}
