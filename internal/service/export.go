package service

import (
	"cmp"
	"context"
	"slices"

	"github.com/crumbs-tracker/crumbs/internal/codec"
	"github.com/crumbs-tracker/crumbs/internal/index"
	"github.com/crumbs-tracker/crumbs/internal/store"
	"github.com/crumbs-tracker/crumbs/pkg/crumb"
	"github.com/crumbs-tracker/crumbs/pkg/rpc"
)

// Export implements rpc.API.
func (s *Service) Export(ctx context.Context, p *rpc.ExportParams) (rpc.Encoded[[]codec.Raw], error) {
	if err := crumb.OneOf("format", cmp.Or(p.Format, "jsonl"), []string{"jsonl"}); err != nil {
		return nil, err
	}
	return read(ctx, s, func(state *store.State) (rpc.Encoded[[]codec.Raw], error) {
		issues := slices.Collect(state.All())
		index.ByID.Sort(issues)
		out, err := encodeEach(projection[crumb.Detail]{}, issues, state.Detail)
		return rpc.Encoded[[]codec.Raw](bracket(out)), err
	})
}
