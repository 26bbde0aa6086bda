package service

import (
	"context"
	"reflect"
	"time"

	"github.com/crumbs-tracker/crumbs/internal/event"
	"github.com/crumbs-tracker/crumbs/internal/index"
	"github.com/crumbs-tracker/crumbs/internal/store"
	"github.com/crumbs-tracker/crumbs/pkg/crumb"
	"github.com/crumbs-tracker/crumbs/pkg/rpc"
)

// Claim implements rpc.API.
func (s *Service) Claim(ctx context.Context, p *rpc.ClaimParams) (rpc.Encoded[crumb.View], error) {
	v, err := newViewer(p.Projection)
	if err != nil {
		return nil, err
	}
	return write(ctx, s, p.Write, func(tx *store.Tx) error {
		n, err := chooseClaim(tx, p)
		if err == nil {
			changeStatus(n, tx.Mutate(n), crumb.InProgress).Assignee = event.To(tx.Actor)
		}
		return err
	}, v.written)
}

func chooseClaim(tx *store.Tx, p *rpc.ClaimParams) (*index.Node, error) {
	if p.Next == (p.ID != "") || !p.Next && !reflect.ValueOf(p.Criteria).IsZero() {
		return nil, crumb.Errorf(crumb.Invalid, "claim takes an id, or --next with any filters").WithHint("take the next ready issue with: cr claim --next")
	}
	if p.Next {
		return nextClaim(tx, p)
	}
	n, err := findLive(tx.State, p.ID)
	if err != nil || n.Ready() || isStale(tx, n, p.Stale) {
		return n, err
	}
	why := tx.WhyNotReady(n)
	if n.Status == crumb.InProgress && n.Assignee != "" {
		why = n.Assignee + " has held it since " + n.StatusSince().Std().Format("2006-01-02 15:04 UTC")
	}
	return nil, crumb.Errorf(crumb.Conflict, "cannot claim %s: %s", n.ID, why).WithHint("take the next ready issue with: cr claim --next")
}

func nextClaim(tx *store.Tx, p *rpc.ClaimParams) (*index.Node, error) {
	q, err := query(tx.State, &p.Criteria)
	if err != nil {
		return nil, err
	}
	var choices []*index.Node
	first := func(q index.Query, free func(*index.Node) bool) {
		for n := range tx.Select(q, false) {
			if !n.HasUnfinishedChild() && free(n) {
				choices = append(choices, n)
				return
			}
		}
	}
	q.Scope = index.ReadyIssues
	first(q, func(n *index.Node) bool { return n.Assignee == "" || n.Assignee == tx.Actor })
	if p.Stale > 0 {
		q.Scope, q.Statuses = index.AllIssues, []crumb.Status{crumb.InProgress}
		first(q, func(n *index.Node) bool { return isStale(tx, n, p.Stale) })
	}
	if len(choices) == 0 {
		return nil, crumb.Errorf(crumb.Conflict, "there is nothing to claim").WithHint("wait for work with: cr wait --ready")
	}
	index.ByPriority.Sort(choices)
	return choices[0], nil
}

func isStale(tx *store.Tx, n *index.Node, after crumb.Duration) bool {
	return after > 0 && tx.Resumable(n) && tx.Now.Sub(n.ActiveAt.Std()) >= time.Duration(after)
}

// Release implements rpc.API.
func (s *Service) Release(ctx context.Context, p *rpc.ReleaseParams) (rpc.Encoded[crumb.View], error) {
	result, err := s.edit(ctx, rpc.Targets{ID: p.ID}, p.Projection, p.Write, findLive, func(e *edit) error {
		n := e.nodes[0]
		if n.Status != crumb.InProgress && n.Status != crumb.Open {
			return crumb.Errorf(crumb.Conflict, "cannot release %s: it is %s, not in progress", n.ID, n.Status).
				WithHint("set it open with: cr update %s --status open", n.ID)
		}
		if n.Status == crumb.InProgress || n.Assignee != "" {
			changeStatus(n, e.Mutate(n), crumb.Open).Assignee = event.Clear[string]()
		}
		return nil
	})
	return rpc.Encoded[crumb.View](result), err
}
