package service

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/crumbs-tracker/crumbs/internal/codec"
	"github.com/crumbs-tracker/crumbs/internal/foreign/beads"
	"github.com/crumbs-tracker/crumbs/internal/index"
	"github.com/crumbs-tracker/crumbs/internal/service/present"
	"github.com/crumbs-tracker/crumbs/internal/store"
	"github.com/crumbs-tracker/crumbs/pkg/crumb"
	"github.com/crumbs-tracker/crumbs/pkg/rpc"
)

// Export implements rpc.API. Unlike Show it adds no output of gates, since an export is made to travel.
func (s *Service) Export(ctx context.Context, p *rpc.ExportParams) (rpc.Encoded[[]codec.Raw], error) {
	format := strings.ToLower(cmp.Or(p.Format, "jsonl"))
	if err := crumb.OneOf("format", format, []string{"jsonl", "beads"}); err != nil {
		return nil, err
	}
	return read(ctx, s, func(state *store.State) (rpc.Encoded[[]codec.Raw], error) {
		issues := slices.Collect(state.Select(index.Query{Scope: index.Everything, Order: index.ByID}, false))
		if format == "beads" {
			out, err := encodeEach(projection[codec.Raw]{}, issues, func(n *index.Node) codec.Raw {
				state.GiveWay()
				return beads.Export(n, new(present.View(n, nil)), func() []crumb.PhaseRecord { return present.PhaseHistory(n) })
			})
			for _, line := range beads.ExportMemories(state.Index) {
				if len(out) > 0 {
					line = append(codec.Raw(","), line...)
				}
				out = append(out, line)
			}
			return rpc.Encoded[[]codec.Raw](bracket(out)), err
		}
		out, err := encodeEach(projection[crumb.Detail]{}, issues, func(n *index.Node) crumb.Detail {
			state.GiveWay()
			return present.Detail(state.Index, n, state.Workflows)
		})
		return rpc.Encoded[[]codec.Raw](bracket(out)), err
	})
}
