package service

import (
	"strings"

	"github.com/crumbs-tracker/crumbs/internal/event"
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
	return c.Actor + " has held it since " + c.Since.Std().Format("2006-01-02 15:04 UTC")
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

// unlessForced returns the refusal, or notes that the write overrides it.
func (e *edit) unlessForced(n *index.Node, refusal *crumb.Error) error {
	if e.Force {
		e.forced[n] = true
		return nil
	}
	refusal.Overridable = true
	return refusal
}

// changeStatus names the status and the claim that the writer saw, so that the change is passed over in a
// clone where something else came first. A claim that ends in anything but a close takes its assignee along.
func changeStatus(n *index.Node, fields *event.Fields, status crumb.Status) *event.Fields {
	fields.FromStatus, fields.Status = n.Status, status
	if c := n.Claim(); c != nil {
		fields.Claim = c.Token()
		if status != crumb.Closed && status != crumb.InProgress && !fields.Assignee.Set {
			fields.Assignee = event.Clear[string]()
		}
	}
	return fields
}

// setStuck stops work on an issue until a person has seen to it.
func setStuck(n *index.Node, fields *event.Fields, why crumb.StuckReason, message string) {
	changeStatus(n, fields, crumb.Blocked)
	fields.Stuck, fields.Reason = why, message
}

// because adds a reason, if there is one, to a message.
func because(message, reason string) string {
	reason = strings.TrimSpace(reason)
	if reason != "" {
		return message + ": " + reason
	}
	return message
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
