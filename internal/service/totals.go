package service

import (
	"context"

	"github.com/crumbs-tracker/crumbs/internal/store"
	"github.com/crumbs-tracker/crumbs/pkg/rpc"
)

// Totals implements rpc.API.
func (s *Service) Totals(ctx context.Context, p *rpc.TotalsParams) (rpc.TotalsResult, error) {
	from, to, err := bounds(p.Window)
	if err != nil {
		return rpc.TotalsResult{}, err
	}
	return read(ctx, s, func(state *store.State) (rpc.TotalsResult, error) {
		q, err := query(state, &p.Criteria, "")
		if err != nil {
			return rpc.TotalsResult{}, err
		}
		r := gather(state, q, p.Since)
		spent := (&recap{efforts: r.efforts}).result(nil)
		return rpc.TotalsResult{
			Closed: len(r.closed), Started: len(r.started), Filed: len(r.filed), Reworked: len(r.reworked),
			Epics: spent.Epics[min(from, len(spent.Epics)):min(to, len(spent.Epics))], EpicsTotal: len(spent.Epics), Total: spent.Total,
		}, nil
	})
}
