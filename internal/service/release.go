package service

import (
	"context"

	"github.com/crumbs-tracker/crumbs/internal/event"
	"github.com/crumbs-tracker/crumbs/internal/index"
	"github.com/crumbs-tracker/crumbs/pkg/crumb"
	"github.com/crumbs-tracker/crumbs/pkg/rpc"
)

// Release implements rpc.API.
func (s *Service) Release(ctx context.Context, p *rpc.ReleaseParams) (rpc.Encoded[rpc.OneOrMany[crumb.View]], error) {
	return s.edit(ctx, rpc.Targets{ID: p.ID, IDs: p.IDs}, p.Projection, p.Write, findLive, func(e *edit) error {
		e.Force = p.Force
		for _, n := range e.nodes {
			if err := e.release(n, p); err != nil {
				return err
			}
		}
		return nil
	})
}

func (e *edit) release(n *index.Node, p *rpc.ReleaseParams) error {
	switch {
	case n.Status != crumb.InProgress && (n.Status != crumb.Open || p.Failed):
		return crumb.Errorf(crumb.Conflict, "cannot release %s: it is %s, not in progress", n.ID, n.Status).WithHint("see how it stands with: cr show %s", n.ID)
	case n.Status == crumb.Open && n.Assignee == "":
		return nil
	}
	if err := e.checkHolder(n, "release"); err != nil {
		return err
	}
	fields := changeStatus(n, e.Mutate(n), crumb.Open)
	fields.Assignee, fields.Failed, fields.Reason, fields.Forced = event.Clear[string](), p.Failed, p.Reason, e.forced[n]
	if failures := n.Failures() + 1; p.Failed && failures >= e.Config.FailureLimit() {
		setStuck(n, fields, crumb.StuckOnFailures, because("it has failed "+times(failures), p.Reason))
	}
	return nil
}
