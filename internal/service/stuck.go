package service

import (
	"context"
	"strings"

	"github.com/crumbs-tracker/crumbs/internal/event"
	"github.com/crumbs-tracker/crumbs/internal/index"
	"github.com/crumbs-tracker/crumbs/internal/service/present"
	"github.com/crumbs-tracker/crumbs/pkg/crumb"
	"github.com/crumbs-tracker/crumbs/pkg/rpc"
)

// Stuck implements rpc.API.
func (s *Service) Stuck(ctx context.Context, p *rpc.Filter) (rpc.Encoded[[]crumb.View], error) {
	return s.listScope(ctx, p, index.StuckIssues)
}

// Retry implements rpc.API.
func (s *Service) Retry(ctx context.Context, p *rpc.RetryParams) (rpc.Encoded[rpc.OneOrMany[crumb.View]], error) {
	return s.edit(ctx, p.Targets, p.Projection, p.Write, findLive, func(e *edit) error {
		for _, n := range e.nodes {
			switch stuck := present.Stuck(n); {
			case stuck == nil:
				return crumb.Errorf(crumb.Refused, "cannot retry %s: it is %s, and not stuck", n.ID, n.Status).WithHint("see what is with: cr stuck")
			case stuck.Why == crumb.StuckInDeadlock:
				return crumb.Errorf(crumb.Deadlock, "cannot retry %s while it is in a deadlock: %s", n.ID, stuck.Message).
					WithHint("remove one of those links, with: cr dep remove ISSUE DEPENDS_ON")
			}
			fields := e.setStatus(n, e.Mutate(n), crumb.Open)
			fields.Assignee, fields.Retry = event.Clear[string](), true
			if n.Attempts > 0 {
				fields.Attempts = event.To(0)
			}
			if strings.TrimSpace(p.Note) != "" {
				addComment(e.Tx, n, p.Note)
			}
		}
		return nil
	})
}

// setStuck stops work on an issue until a person has seen to it.
func setStuck(n *index.Node, fields *event.Fields, why crumb.StuckReason, message string) {
	changeStatus(n, fields, crumb.Blocked)
	fields.Stuck, fields.Reason = why, message
}

// maxLapses is how many workers in a row may die on an issue. It is more than the usual limit
// of failures, since a lease also lapses when a machine sleeps or loses its network.
const maxLapses = 5

// lapsesInARow counts the claims before the one that stands that each lapsed and were taken over, since a phase last ended.
func lapsesInARow(n *index.Node) (count int) {
	var next *index.Claim
	progress := n.LastEndedPhase()
	for c := range n.Claims() {
		if next != nil {
			if c.Ended().ID != next.Token() || c.Expires() > next.Since || progress != nil && event.Compare(progress, c.Line()) > 0 {
				break
			}
			count++
		}
		next = c
	}
	return count
}
