package gitsync

import (
	"cmp"
	"fmt"
	"strings"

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
	// Rewritten is whether the branch's history was replaced, to take erased text out of it.
	Rewritten bool `json:"rewritten"`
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

// Upsets words what the arriving events have changed under the user's feet.
func (r Result) Upsets() (lines []string) {
	for _, c := range r.Collisions {
		lines = append(lines, fmt.Sprintf("id collision: the issues created as %s are now %s", c.ID, strings.Join(c.IDs, " and ")))
	}
	for _, lost := range r.LostClaims {
		now := "it is " + strings.Replace(string(lost.Status), string(crumb.Tombstone), "deleted", 1)
		if lost.Status == crumb.InProgress {
			now = cmp.Or(lost.Assignee, "someone") + " holds it from another clone"
		}
		lines = append(lines, fmt.Sprintf("lost claim: %s no longer has %s, as %s", cmp.Or(lost.Actor, "this clone"), lost.ID, now))
	}
	return lines
}

func newResult(config workspace.Config) Result {
	return Result{
		Route:      Route{Mode: WithRemote, Remote: config.Remote, Branch: config.SyncBranch, ToCommit: []string{}},
		Collisions: []Collision{}, LostClaims: []LostClaim{},
	}
}
