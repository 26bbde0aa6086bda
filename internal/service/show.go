package service

import (
	"context"

	"github.com/crumbs-tracker/crumbs/internal/index"
	"github.com/crumbs-tracker/crumbs/internal/service/present"
	"github.com/crumbs-tracker/crumbs/internal/store"
	"github.com/crumbs-tracker/crumbs/pkg/crumb"
	"github.com/crumbs-tracker/crumbs/pkg/rpc"
)

// Show implements rpc.API.
func (s *Service) Show(ctx context.Context, p *rpc.ShowParams) (rpc.Encoded[rpc.OneOrMany[crumb.Detail]], error) {
	trim, err := project[crumb.Detail](p.Projection)
	if err != nil {
		return nil, err
	}
	return read(ctx, s, func(state *store.State) (rpc.Encoded[rpc.OneOrMany[crumb.Detail]], error) {
		nodes, err := findAll(state, p.Targets, find)
		if err != nil {
			return nil, err
		}
		unblocks := trim.unblocks(state, nodes)
		return oneOrMany(p.Targets, nodes, trim, func(n *index.Node) crumb.Detail {
			d := s.detail(state, n)
			d.Unblocks = unblocks[n]
			return d
		})
	})
}

// detail adds what only this clone has: what commands printed, and the work that a run has kept.
func (s *Service) detail(state *store.State, n *index.Node) crumb.Detail {
	d := present.Detail(state.Index, n, state.Workflows)
	if run := d.LastGate; run != nil && run.OutputElsewhere {
		output, found := s.store.Outputs().Get(n.LastGate().ID)
		run.Output, run.OutputElsewhere = output, !found
	}
	if d.CurrentPhase == nil {
		return d
	}
	if failed := n.LastEndedPhase(); failed != nil && failed.PhaseStatus() == crumb.Failed {
		output, _ := s.store.Outputs().Get(failed.ID)
		d.LastFailure = &crumb.PhaseFailure{Phase: failed.Phase(), Reason: failed.Body().Reason, Output: output}
	}
	if s.store.RunFiles().HasWork(n.UID) {
		d.WorkRef = new(store.WorkRef(n.UID))
	}
	return d
}

// Progress implements rpc.API.
func (s *Service) Progress(ctx context.Context, p *rpc.ViewParams) (rpc.Encoded[crumb.View], error) {
	v, err := newViewer(p.Projection)
	if err != nil {
		return nil, err
	}
	return read(ctx, s, func(state *store.State) (rpc.Encoded[crumb.View], error) {
		n, err := findLive(state, p.ID)
		if err != nil {
			return nil, err
		}
		return v.one(state, n)
	})
}
