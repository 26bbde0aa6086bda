package service

import (
	"context"
	"strconv"
	"strings"
	"time"

	"github.com/crumbs-tracker/crumbs/internal/event"
	"github.com/crumbs-tracker/crumbs/internal/index"
	"github.com/crumbs-tracker/crumbs/internal/service/present"
	"github.com/crumbs-tracker/crumbs/pkg/crumb"
	"github.com/crumbs-tracker/crumbs/pkg/rpc"
)

// Release implements rpc.API.
func (s *Service) Release(ctx context.Context, p *rpc.ReleaseParams) (rpc.Encoded[crumb.View], error) {
	result, err := s.edit(ctx, rpc.Targets{ID: p.ID}, p.Projection, p.Write, findLive, func(e *edit) error {
		e.Force = p.Force
		return e.release(e.nodes[0], p)
	})
	return rpc.Encoded[crumb.View](result), err
}

func (e *edit) release(n *index.Node, p *rpc.ReleaseParams) error {
	switch {
	case n.Status != crumb.InProgress && (n.Status != crumb.Open || p.Failed):
		return crumb.Errorf(crumb.Conflict, "cannot release %s: it is %s, not in progress", n.ID, n.Status).WithHint("see how it stands with: cr show %s", n.ID)
	case n.Status == crumb.Open && n.Assignee == "":
		return nil
	}
	if err := e.checkHolder(n, "release"); err != nil {
		return err
	}
	fields := changeStatus(n, e.Mutate(n), crumb.Open)
	fields.Assignee, fields.Failed, fields.Reason, fields.Forced = event.Clear[string](), p.Failed, p.Reason, e.forced[n]
	if failures := n.Failures() + 1; p.Failed && failures >= e.Config.FailureLimit() {
		setStuck(n, fields, crumb.StuckOnFailures, because("it has failed "+times(failures), p.Reason))
	}
	return nil
}

func times(count int) string {
	if count == 1 {
		return "once"
	}
	return strconv.Itoa(count) + " times"
}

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
