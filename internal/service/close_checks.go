package service

import (
	"cmp"
	"slices"

	"github.com/crumbs-tracker/crumbs/internal/index"
	"github.com/crumbs-tracker/crumbs/internal/service/present"
	"github.com/crumbs-tracker/crumbs/pkg/crumb"
)

// checkClosable makes every check of a close but the gate's. The other issues of the write count as closed.
func (e *edit) checkClosable(n *index.Node, reason string) error {
	return e.checkClosableAs(n, n, reason)
}

// checkClosableAs takes the review and the workflow from then, which is the issue as the write leaves it.
func (e *edit) checkClosableAs(n, then *index.Node, reason string) error {
	if err := cmp.Or(e.checkHolder(n, "close"), e.checkChildrenFinished(n)); err != nil {
		return err
	}
	if refusal := e.stillWaits(n, reason); refusal != nil {
		return e.unlessForced(n, refusal)
	}
	if e.ReviewLater {
		return nil
	}
	if fault := e.Workflows.Fault; fault != nil {
		return e.unlessForced(n, crumb.AsError(fault))
	}
	if refusal := e.notApproved(then); refusal != nil {
		return e.unlessForced(n, refusal)
	}
	return nil
}

// checkChildrenFinished refuses to close n before its children, those in the same write aside.
func (e *edit) checkChildrenFinished(n *index.Node) error {
	left := e.childrenLeft(n)
	if len(left) == 0 {
		return nil
	}
	return crumb.Errorf(crumb.Refused, "cannot close %s: it has unfinished children (%s)", n.ID, someIDs(left)).
		WithHint("finish them first, or close them too with: cr close %s --with-children", n.ID)
}

func (e *edit) childrenLeft(n *index.Node) []*index.Node {
	if !n.HasUnfinishedChild() {
		return nil
	}
	return slices.DeleteFunc(n.Children(), func(child *index.Node) bool { return !child.Unfinished() || e.named[child] })
}

func (e *edit) stillWaits(n *index.Node, reason string) *crumb.Error {
	var (
		edges   []index.Edge
		awaited []*index.Node
	)
	// What holds up a parent holds up its children too.
	for _, source := range distinct([]*index.Node{n}, n.HoldSources()) {
		edges = append(edges, source.Edges()...)
	}
	for _, edge := range edges {
		var freed bool
		switch to := edge.To; {
		case !edge.Waiting():
			continue
		case edge.AnyChild:
			freed = slices.ContainsFunc(to.Children(), func(child *index.Node) bool { return e.named[child] })
		case edge.Type == crumb.WaitsFor:
			freed = len(e.childrenLeft(to)) == 0
		default:
			freed = e.named[to] && (edge.Type == crumb.Blocks || crumb.IsFailure(reason))
		}
		if !freed {
			awaited = append(awaited, edge.To)
		}
	}
	if len(awaited) == 0 {
		return nil
	}
	return crumb.Errorf(crumb.Refused, "cannot close %s: it still waits for %s", n.ID, someIDs(distinct(awaited))).
		WithHint("finish that first; see it with: cr show %s", n.ID)
}

// notApproved holds an issue to its review and its workflow.
func (e *edit) notApproved(n *index.Node) *crumb.Error {
	steps := present.Steps(n, e.Workflows)
	// Under a workflow, a new round has its own reviews to pass.
	if _, review := n.PhaseState(); review.Line != nil && review.Verdict() != crumb.Approved && (steps == nil || n.InRound(review.Line)) {
		return crumb.Errorf(crumb.Refused, "cannot close %s: %s", n.ID, because("its last review said "+string(review.Verdict()), excerpt(review.Review().Summary, 200))).
			WithHint("answer it, and have it reviewed again; read it with: cr phase last-verdict %s", n.ID)
	}
	if steps == nil {
		return nil
	}
	course := cmp.Or(present.Course(n, e.Workflows), steps.Start())
	if course.Done() {
		return nil
	}
	return crumb.Errorf(crumb.Refused, "cannot close %s: its workflow is not finished, and %s is due", n.ID, course.Step().Phase).
		WithHint("see what to do with: cr next %s", n.ID)
}
