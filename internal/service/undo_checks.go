package service

import (
	"cmp"
	"slices"

	"github.com/crumbs-tracker/crumbs/internal/event"
	"github.com/crumbs-tracker/crumbs/internal/index"
	"github.com/crumbs-tracker/crumbs/internal/store"
	"github.com/crumbs-tracker/crumbs/pkg/crumb"
	"github.com/crumbs-tracker/crumbs/pkg/rpc"
)

// checkReversals holds an undo to the rules of the ordinary write that it amounts to.
func checkReversals(tx *store.Tx, w *op, reversals []*reversal, force bool, role rpc.Role) error {
	// For the checks of a close or a delete, the named issues are those that the write finishes.
	e := newEdit(tx, nil)
	e.Force = force
	for _, r := range reversals {
		e.named[r.issue] = r.then == nil || r.then.Status.Finished()
		if r.then != nil {
			e.types[r.issue], e.revived[r.issue] = r.then.Type, r.then.Live() && !r.issue.Live()
		}
		if r.then != nil && r.then.Live() && waitedFor(r.then.Status) > waitedFor(r.issue.Status) {
			e.proposal.Reopen(r.issue)
		}
	}
	for _, r := range reversals {
		if err := checkToken(tx, r.issue); err != nil {
			return err
		}
		var err error
		if r.then == nil {
			err = e.uncreate(r.issue)
		} else {
			err = cmp.Or(checkGateKept(r, role), e.checkStatusReversal(r), e.checkReviewKept(r, w.actor), e.checkPlaceReversal(r))
		}
		if err != nil {
			return err
		}
	}
	for n := range e.forced {
		tx.MarkForced(n.UID)
	}
	return checkDeadlock(&e.proposal)
}

// uncreate deletes an issue, unless another has come to depend on it.
func (e *edit) uncreate(n *index.Node) error {
	if others := slices.DeleteFunc(n.Dependents(), func(d *index.Node) bool { return e.named[d] }); len(others) > 0 {
		return crumb.Errorf(crumb.Conflict, "cannot undo the creation of %s: %s has come to depend on it", n.ID, someIDs(others)).WithHint("to delete it all the same, run: cr delete %s", n.ID)
	}
	return e.delete(n)
}

func checkGateKept(r *reversal, role rpc.Role) error {
	n, then := r.issue, r.then
	if role != rpc.UserRole && (gateOf(n) != crumb.ValueOf(then.Text().Verify) || n.MaxAttempts != then.MaxAttempts || then.Attempts < n.Attempts && then.Status == n.Status) {
		return crumb.Errorf(crumb.Refused, "in the %s role, undo cannot set, change or reset a gate", role).WithHint("do that with cr")
	}
	return nil
}

func (e *edit) checkStatusReversal(r *reversal) error {
	n, then := r.issue, r.then
	switch {
	case then.Status == crumb.Tombstone && n.Live():
		return e.checkDeletable(n)
	case then.Status == crumb.Closed && n.Live() && then.Resolution() != n.Resolution():
		if then.Resolution() != crumb.Done {
			return e.giveUp(n, nil)
		}
		if crumb.ValueOf(then.Text().Verify) != "" {
			return crumb.Errorf(crumb.Refused, "cannot close %s with undo: it has a verify gate", n.ID).WithHint("run the gate with: cr close %s", n.ID)
		}
		return e.checkClosableAs(n, &then.Node, then.CloseReason)
	case n.Claim() != nil && (then.Claim() == nil || then.Claim().Token() != n.Claim().Token()):
		return e.checkHolder(n, "undo the claim on")
	}
	return nil
}

// checkReviewKept leaves a review that stands in the way of a close to its author. For anyone else, setting it aside takes --force, as in a close.
func (e *edit) checkReviewKept(r *reversal, author string) error {
	_, review := r.issue.PhaseState()
	if review.Line == nil || review.Verdict() == crumb.Approved || author == e.Actor ||
		slices.ContainsFunc(r.then.Lines(), func(l *event.Line) bool { return l.ID == review.ID }) {
		return nil
	}
	return e.unlessForced(r.issue, crumb.Errorf(crumb.Refused, "cannot take back the review of %s: %s said %s", r.issue.ID, cmp.Or(author, "someone"), review.Verdict()).
		WithHint("answer it, and have it reviewed again; read it with: cr phase last-verdict %s", r.issue.ID))
}

// checkPlaceReversal checks the id, the type, the parents and the edges that an issue gets back.
func (e *edit) checkPlaceReversal(r *reversal) error {
	n, then := r.issue, r.then
	if !then.Live() {
		return nil
	}
	if id := then.Name(); id != n.Ref().ID && slices.ContainsFunc(e.Lookup(id), func(other *index.Node) bool { return other.BornAs() != id }) {
		return crumb.Errorf(crumb.Conflict, "cannot give %s the id %s again: it is taken", n.ID, id)
	}
	parent := then.ParentNode()
	if parent != n.ParentNode() || e.revived[n] {
		if err := e.checkParentLives(n, parent); err != nil {
			return err
		}
	}
	if parent != n.ParentNode() {
		e.proposal.Move(n, parent)
	}
	e.proposal.Relink(n, then.Links)
	if err := e.checkEdgesRestored(r); err != nil || parent == n.ParentNode() && then.Type == n.Type && !e.revived[n] {
		return err
	}
	return e.checkPlace(n, parent)
}

// checkEdgesRestored holds the edges that an issue gets back to the rules of dep add.
func (e *edit) checkEdgesRestored(r *reversal) error {
	for _, edge := range r.then.Links {
		switch to := edge.To; {
		case !to.Exists() || hasEdge(r.issue, to, edge.Type):
		case !to.Live() && !e.revived[to]:
			return crumb.Errorf(crumb.Refused, "cannot make %s depend on %s again: that was deleted", r.issue.ID, to.ID).WithHint("first run: cr reopen %s", to.ID)
		case edge.Type == crumb.ParentChild:
			if err := checkHierarchy(e.State, to, e.typeOf(to), r.then.Type); err != nil {
				return err
			}
		}
	}
	return nil
}
