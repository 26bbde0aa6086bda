package service

import (
	"github.com/crumbs-tracker/crumbs/internal/index"
	"github.com/crumbs-tracker/crumbs/internal/store"
	"github.com/crumbs-tracker/crumbs/pkg/crumb"
	"github.com/crumbs-tracker/crumbs/pkg/rpc"
)

// isHolder reports whether the writer holds the issue. Its token proves that,
// and its name is enough, unless it gives a token that this project has never had.
func isHolder(tx *store.Tx, n *index.Node) bool {
	c := n.Claim()
	return c != nil && (tx.Token == c.Token() || tx.Actor == c.Actor && (tx.Token == "" || tx.HasEvent(tx.Token)))
}

// checkToken refuses a write to an issue on which the writer's claim no longer stands.
func checkToken(tx *store.Tx, n *index.Node) error {
	if tx.Token == "" || n.Line(tx.Token) == nil || n.Claim() != nil && n.Claim().Token() == tx.Token {
		return nil
	}
	now := "it is " + string(n.Status)
	if c := n.Claim(); c != nil {
		now = heldSince(c) + " under another token"
	}
	return crumb.Errorf(crumb.ClaimLost, "your claim on %s no longer stands: %s", n.ID, now).
		WithHint("stop work on it, and take another issue with: cr claim --next")
}

// findOwn is findLive for the issue that a write is about.
func findOwn(tx *store.Tx, id string) (*index.Node, error) {
	nodes, err := findAllOwn(tx, rpc.Targets{ID: id}, findLive)
	if err != nil {
		return nil, err
	}
	return nodes[0], nil
}

func heldSince(c *index.Claim) string {
	return c.Actor + " has held it since " + minute(c.Since.Std())
}

// checkHolder refuses what only the holder of a claimed issue may do.
func (e *edit) checkHolder(n *index.Node, verb string) error {
	c := n.Claim()
	switch {
	case c == nil || isHolder(e.Tx, n):
		return nil
	case c.Actor == e.Actor:
		return e.unlessForced(n, crumb.Errorf(crumb.ClaimLost, "cannot %s %s: %.64q is not the token of its claim", verb, n.ID, e.Token).
			WithHint("give the token that claim returned, or check CRUMBS_CLAIM"))
	}
	return e.unlessForced(n, crumb.Errorf(crumb.Conflict, "cannot %s %s: %s", verb, n.ID, heldSince(c)).
		WithHint("leave it to its holder, or tell them with: cr comment add %s TEXT", n.ID))
}

// findAllOwn is findAll for the issues that a write is about.
func findAllOwn(tx *store.Tx, targets rpc.Targets, lookup func(*store.State, string) (*index.Node, error)) ([]*index.Node, error) {
	return findAll(tx.State, targets, func(state *store.State, id string) (*index.Node, error) {
		if n, err := find(state, id); err == nil {
			if err := checkToken(tx, n); err != nil {
				return nil, err
			}
		}
		return lookup(state, id)
	})
}
