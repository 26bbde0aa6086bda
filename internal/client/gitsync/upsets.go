package gitsync

import (
	"maps"
	"slices"
	"strings"

	"github.com/crumbs-tracker/crumbs/internal/index"
	"github.com/crumbs-tracker/crumbs/internal/store"
)

// stakes are what arriving events can upset, by uid.
type stakes struct {
	contested map[string]bool
	claims    map[string]claim
}

type claim struct{ eventID, holder string }

func stakesOf(state *store.State) stakes {
	s := stakes{map[string]bool{}, map[string]claim{}}
	for n := range state.All() {
		if n.Contested() && n.Live() {
			s.contested[n.UID] = true
		}
		if c := n.Claim(); c != nil {
			s.claims[n.UID] = claim{c.Token(), c.Actor}
		}
	}
	return s
}

func (s stakes) collisions(state *store.State) (found []Collision) {
	names := map[string]bool{}
	for n := range state.All() {
		if n.Contested() && n.Live() && !s.contested[n.UID] {
			names[n.Ref().ID] = true
		}
	}
	for _, name := range slices.Sorted(maps.Keys(names)) {
		found = append(found, Collision{name, slices.Sorted(slices.Values(index.IDs(state.Lookup(name))))})
	}
	return found
}

func (s stakes) lostClaims(state *store.State) (lost []LostClaim) {
	for uid, held := range s.claims {
		if n := state.ByUID(uid); n != nil && n.ClaimLost(held.eventID) {
			lost = append(lost, LostClaim{n.ID, held.holder, n.Status, n.Assignee})
		}
	}
	slices.SortFunc(lost, func(a, b LostClaim) int { return strings.Compare(a.ID, b.ID) })
	return lost
}
