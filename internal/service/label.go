package service

import (
	"context"
	"maps"
	"slices"

	"github.com/crumbs-tracker/crumbs/internal/store"
	"github.com/crumbs-tracker/crumbs/pkg/crumb"
	"github.com/crumbs-tracker/crumbs/pkg/rpc"
)

// LabelAdd implements rpc.API.
func (s *Service) LabelAdd(ctx context.Context, p *rpc.LabelParams) (rpc.Encoded[rpc.OneOrMany[crumb.View]], error) {
	return s.relabel(ctx, p, &rpc.UpdateParams{AddLabel: p.Label})
}

// LabelRemove implements rpc.API.
func (s *Service) LabelRemove(ctx context.Context, p *rpc.LabelParams) (rpc.Encoded[rpc.OneOrMany[crumb.View]], error) {
	return s.relabel(ctx, p, &rpc.UpdateParams{RemoveLabel: p.Label})
}

func (s *Service) relabel(ctx context.Context, p *rpc.LabelParams, update *rpc.UpdateParams) (rpc.Encoded[rpc.OneOrMany[crumb.View]], error) {
	if distinctNames(p.Label) == nil {
		return nil, crumb.Errorf(crumb.Invalid, "a label is required")
	}
	update.Targets, update.Projection, update.Write = p.Targets, p.Projection, p.Write
	return s.Update(ctx, update)
}

// LabelList implements rpc.API.
func (s *Service) LabelList(ctx context.Context, p *rpc.LabelListParams) ([]crumb.LabelCount, error) {
	return read(ctx, s, func(state *store.State) ([]crumb.LabelCount, error) {
		counts, all := state.LabelCounts(), []crumb.LabelCount{}
		names := slices.Sorted(maps.Keys(counts))
		if p.ID != "" {
			n, err := findLive(state, p.ID)
			if err != nil {
				return nil, err
			}
			names = n.Labels
		}
		for _, name := range names {
			all = append(all, crumb.LabelCount{Label: name, Count: counts[name]})
		}
		return all, nil
	})
}
