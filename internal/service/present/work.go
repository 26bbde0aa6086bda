package present

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/crumbs-tracker/crumbs/internal/index"
	"github.com/crumbs-tracker/crumbs/internal/workflow"
	"github.com/crumbs-tracker/crumbs/pkg/crumb"
)

// Steps returns the workflow, or nil.
func Steps(n *index.Node, flows *workflow.Set) workflow.Steps {
	_, children := n.Progress()
	return flows.For(n.Type, children > 0)
}

// Course returns the way through its workflow in this round. It is nil
// if there is no workflow, and for a parent until its children are all finished.
func Course(n *index.Node, flows *workflow.Set) *workflow.Course {
	steps := Steps(n, flows)
	if steps == nil || n.HasUnfinishedChild() {
		return nil
	}
	course := steps.Start()
	for _, l := range n.RoundRecords() {
		course.Take(workflow.Record{Phase: l.Phase(), Status: l.PhaseStatus(), Verdict: l.Verdict(), Conflict: l.PhaseStatus() == crumb.Failed && l.Body().Conflict})
	}
	return course
}

// work fills in who holds the issue, and how its work stands.
func work(n *index.Node, flows *workflow.Set, v *crumb.View) {
	v.Stuck, v.Usage = Stuck(n), n.Usage().Shown()
	if c := n.Claim(); c != nil {
		v.Claim = &crumb.Claim{Token: c.Token(), Actor: c.Actor, Since: c.Since.Std(), Expired: n.Lapsed()}
		if c.Lease > 0 {
			v.Claim.ExpiresAt = new(c.Expires().Std())
		}
	}
	if resolution := n.Resolution(); resolution != "" {
		v.Resolution = new(resolution)
	}
	if course := Course(n, flows); course != nil {
		v.Workflow = new(course.Position())
		if limit := course.Step().MaxAttempts; v.Stuck != nil && v.Workflow.Attempt > limit {
			v.Workflow.Attempt, v.Workflow.MaxAttempts = limit, limit // no more is granted yet
		}
	}
}

// Stuck says why the issue will not move without a person, or is nil.
func Stuck(n *index.Node) *crumb.Stuck {
	switch {
	case !n.Stuck():
		return nil
	case n.Exhausted():
		return &crumb.Stuck{Why: crumb.StuckOnGate, Message: fmt.Sprintf("its gate has used %d of %d attempts", n.Attempts, n.MaxAttempts)}
	case n.Status != crumb.Blocked:
		return &crumb.Stuck{Why: crumb.StuckInDeadlock, Message: n.Deadlock().String()}
	}
	body := n.StatusLine().Body()
	if why := crumb.StuckReason(body.Stuck); slices.Contains(crumb.StoredReasons(), why) {
		return &crumb.Stuck{Why: why, Message: body.Reason}
	}
	return &crumb.Stuck{Why: crumb.StuckAsBlocked, Message: cmp.Or(body.Actor, "someone") + " set its status to blocked"}
}
