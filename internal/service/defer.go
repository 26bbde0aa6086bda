package service

import (
	"context"
	"time"

	"github.com/crumbs-tracker/crumbs/pkg/crumb"
	"github.com/crumbs-tracker/crumbs/pkg/rpc"
)

// Defer implements rpc.API.
func (s *Service) Defer(ctx context.Context, p *rpc.DeferParams) (rpc.Encoded[rpc.OneOrMany[crumb.View]], error) {
	if p.When == nil || p.When.At.IsZero() {
		return nil, crumb.Errorf(crumb.Invalid, "defer needs a date").WithHint(`to end a deferral, run: cr update ID --defer ""`)
	}
	if p.When.At.Before(time.Now()) {
		rpc.Warn(ctx, crumb.Warning{Message: "that date has passed, so it holds nothing back"})
	}
	return s.edit(ctx, p.Targets, p.Projection, p.Write, findLive, func(e *edit) error {
		for _, n := range e.nodes {
			if !n.Unfinished() {
				return closedCannotBe(n, crumb.Deferred)
			}
			e.Mutate(n).DeferUntil = date(p.When)
		}
		return nil
	})
}
