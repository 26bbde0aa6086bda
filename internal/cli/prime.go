package cli

import (
	"context"

	"github.com/crumbs-tracker/crumbs/pkg/crumb"
	"github.com/crumbs-tracker/crumbs/pkg/rpc"
)

type primeCmd struct{}

func (*primeCmd) run(ctx context.Context, a *app) error {
	// A session hook runs in every folder that an agent opens.
	if _, err := a.client().Workspace(); crumb.IsKind(err, crumb.NoProject) {
		return nil
	}
	return call(ctx, a, rpc.Prime, nil, nil, a.out.Briefing)
}
