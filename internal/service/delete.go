package service

import (
	"context"
	"slices"

	"github.com/crumbs-tracker/crumbs/internal/index"
	"github.com/crumbs-tracker/crumbs/internal/store"
	"github.com/crumbs-tracker/crumbs/pkg/crumb"
	"github.com/crumbs-tracker/crumbs/pkg/rpc"
)

// Delete implements rpc.API.
func (s *Service) Delete(ctx context.Context, p *rpc.IssuesParams) (rpc.Encoded[rpc.OneOrMany[crumb.View]], error) {
	v, err := newViewer(p.Projection)
	if err != nil {
		return nil, err
	}
	return write(ctx, s, p.Write, draftEdit(p.Targets, find, func(e *edit) error {
		e.Force = p.Force
		for _, n := range e.nodes {
			if err := e.delete(n); err != nil {
				return err
			}
		}
		return nil
	}), func(o *store.Outcome) (rpc.Encoded[rpc.OneOrMany[crumb.View]], error) {
		if len(o.BecameReady) > 0 {
			index.ByPriority.Sort(o.BecameReady)
			warnOfEffect(ctx, o, "that frees "+someIDs(o.BecameReady)+", which waited for what is deleted")
		}
		return v.targets(p.Targets)(o)
	})
}

func (e *edit) delete(n *index.Node) error {
	if !n.Live() {
		return nil
	}
	err := e.checkDeletable(n)
	changeStatus(n, e.Mutate(n), crumb.Tombstone).Forced = e.forced[n]
	return err
}

func (e *edit) checkDeletable(n *index.Node) error {
	if left := slices.DeleteFunc(n.Children(), func(child *index.Node) bool { return e.named[child] || child.ParentNode() != n }); len(left) > 0 {
		return crumb.Errorf(crumb.Refused, "cannot delete %s: it still has children (%s)", n.ID, someIDs(left)).
			WithHint("name them in the same command, or move them with: cr update ID --parent P")
	}
	return e.checkHolder(n, "delete")
}
