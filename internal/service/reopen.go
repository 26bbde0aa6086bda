package service

import (
	"cmp"
	"context"

	"github.com/crumbs-tracker/crumbs/internal/event"
	"github.com/crumbs-tracker/crumbs/internal/index"
	"github.com/crumbs-tracker/crumbs/pkg/crumb"
	"github.com/crumbs-tracker/crumbs/pkg/rpc"
)

// Reopen implements rpc.API.
func (s *Service) Reopen(ctx context.Context, p *rpc.IssuesParams) (rpc.Encoded[rpc.OneOrMany[crumb.View]], error) {
	return s.edit(ctx, p.Targets, p.Projection, p.Write, find, func(e *edit) error {
		for _, n := range e.nodes {
			e.revived[n] = !n.Live()
		}
		for _, n := range e.nodes {
			if n.Status == crumb.Open {
				continue
			} else if n.Unfinished() {
				return crumb.Errorf(crumb.Conflict, "cannot reopen %s: it is %s, not closed", n.ID, n.Status).
					WithHint("set it open with: cr update %s --status open", n.ID)
			}
			if err := cmp.Or(e.checkParentLives(n, n.ParentNode()), e.checkPlace(n, n.ParentNode())); err != nil && !n.Live() {
				return err
			}
			e.setStatus(n, e.Mutate(n), crumb.Open).Assignee = event.Clear[string]()
		}
		return nil
	})
}

// checkParentLives refuses to bring an issue back under one that is deleted.
func (e *edit) checkParentLives(n, parent *index.Node) error {
	if parent != nil && parent.Exists() && !parent.Live() && !e.revived[parent] {
		return crumb.Errorf(crumb.Refused, "cannot bring %s back under %s, which was deleted", n.ID, parent.ID).WithHint("first run: cr reopen %s", parent.ID)
	}
	return nil
}
