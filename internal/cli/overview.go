package cli

import (
	"cmp"
	"context"

	"github.com/crumbs-tracker/crumbs/pkg/crumb"
	"github.com/crumbs-tracker/crumbs/pkg/rpc"
)

// overviewCmd is cr with no command.
type overviewCmd struct{}

func (*overviewCmd) run(ctx context.Context, a *app) error {
	stats, err := rpc.Stats.Call(ctx, a.client(), nil)
	if crumb.IsKind(err, crumb.NoProject) {
		a.out.Text(usage(""))
		return nil
	} else if err != nil {
		return err
	}
	ctx = rpc.OnWarning(ctx, func(crumb.Warning) {}) // they have been given once
	few := rpc.Filter{Limit: 5, Projection: rpc.Projection{Fields: a.out.ListFields()}}
	stuck, stuckErr := rpc.Stuck.Call(ctx, a.client(), &few)
	ready, readyErr := rpc.Ready.Call(ctx, a.client(), &rpc.ReadyParams{Filter: few})
	few.Status = crumb.List{string(crumb.InProgress)}
	started, err := rpc.List.Call(ctx, a.client(), &rpc.ListParams{Filter: few})
	if err = cmp.Or(stuckErr, readyErr, err); err == nil {
		a.out.Overview(stats, stuck, started, ready)
	}
	return err
}
