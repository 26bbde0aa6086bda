package service

import (
	"context"
	"time"

	"github.com/crumbs-tracker/crumbs/internal/event"
	"github.com/crumbs-tracker/crumbs/pkg/crumb"
	"github.com/crumbs-tracker/crumbs/pkg/rpc"
)

// Heartbeat implements rpc.API. It writes only once half of the lease has gone, so that it can be called as often as is handy.
func (s *Service) Heartbeat(ctx context.Context, p *rpc.HeartbeatParams) (rpc.Encoded[crumb.View], error) {
	result, err := s.edit(ctx, rpc.Targets{ID: p.ID}, p.Projection, p.Write, findLive, func(e *edit) error {
		n := e.nodes[0]
		c := n.Claim()
		if c == nil {
			return crumb.Errorf(crumb.Conflict, "cannot renew a claim on %s: it is %s, and nobody holds it", n.ID, n.Status).WithHint("take it with: cr claim %s", n.ID)
		}
		if refusal := e.checkHolder(n, "renew the claim on"); refusal != nil {
			err := crumb.AsError(refusal)
			err.Overridable = false
			return err
		}
		if c.Lease > 0 && e.Now.Sub(c.Renewed.Std()) > time.Duration(c.Lease)/2 {
			renewal := event.NewIssueEvent(event.Renewal, n.Ref())
			renewal.Claim = c.Token()
			e.Add(n.UID, renewal)
		}
		return nil
	})
	return rpc.Encoded[crumb.View](result), err
}
