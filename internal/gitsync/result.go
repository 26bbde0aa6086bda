package gitsync

import (
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/crumbs-tracker/crumbs/internal/event"
	"github.com/crumbs-tracker/crumbs/internal/index"
	"github.com/crumbs-tracker/crumbs/internal/store"
	"github.com/crumbs-tracker/crumbs/internal/workspace"
	"github.com/crumbs-tracker/crumbs/pkg/crumb"
)

// Mode says how far a project's events can travel.
type Mode string

// The modes.
const (
	// WithRemote exchanges them with the remote.
	WithRemote Mode = "remote"
	// NoRemote commits them to the local branch.
	NoRemote Mode = "local"
	// InTree leaves them to be committed with the code.
	InTree Mode = "in-tree"
	// NoGit has nowhere to send them.
	NoGit Mode = "no-git"
)

// Route is the way that the events take.
type Route struct {
	Mode   Mode   `json:"mode"`
	Remote string `json:"remote"`
	Branch string `json:"branch"`
	// ToCommit are the changed files of an in-tree store, from the top of the work tree.
	ToCommit []string `json:"to_commit"`
}

// Result is what a sync did. Its numbers count events.
type Result struct {
	Route
	Received   int         `json:"received"`
	Sent       int         `json:"sent"`
	Collisions []Collision `json:"collisions"`
	LostClaims []LostClaim `json:"lost_claims"`
}

// Collision is an id that has come to be contested, and the ids that its issues go by now.
type Collision struct {
	ID  string   `json:"id"`
	IDs []string `json:"ids"`
}

// LostClaim is a claim that held in this clone until another clone's events arrived.
type LostClaim struct {
	ID    string `json:"id"`
	Actor string `json:"actor"`
	// Status and Assignee are the now.
	Status   crumb.Status `json:"status"`
	Assignee string       `json:"assignee"`
}

func newResult(config workspace.Config) Result {
	return Result{
		Route:      Route{Mode: WithRemote, Remote: config.Remote, Branch: config.SyncBranch, ToCommit: []string{}},
		Collisions: []Collision{}, LostClaims: []LostClaim{},
	}
}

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
