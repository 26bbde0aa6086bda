package service

import (
	"context"
	"errors"
	"reflect"
	"slices"
	"time"

	"github.com/crumbs-tracker/crumbs/internal/index"
	"github.com/crumbs-tracker/crumbs/internal/store"
	"github.com/crumbs-tracker/crumbs/pkg/crumb"
	"github.com/crumbs-tracker/crumbs/pkg/rpc"
)

// Subscribe implements rpc.API.
func (s *Service) Subscribe(_ context.Context, p *rpc.SubscribeParams) (rpc.Subscription, error) {
	sub, err := s.store.Subscribe(p.Since)
	if err != nil {
		return rpc.Subscription{}, err
	}
	return rpc.Subscription{Cursor: sub.Cursor, Reset: sub.Reset, Next: sub.Next}, nil
}

// errNotYet is how a look at the issues says that the wait goes on.
var errNotYet = errors.New("not yet")

// Wait implements rpc.API.
func (s *Service) Wait(ctx context.Context, p *rpc.WaitParams) (rpc.Encoded[[]crumb.View], error) {
	forWork := p.Closed == "" && p.Ready != p.Claimable
	forOne := p.Closed != "" && !p.Ready && !p.Claimable && reflect.ValueOf(p.Criteria).IsZero()
	if p.OrIdle && !p.Claimable {
		return nil, crumb.Errorf(crumb.Invalid, "--or-idle goes with --claimable")
	}
	if !forWork && !forOne {
		return nil, crumb.Errorf(crumb.Invalid, "wait takes --ready or --claimable with any filters, or else --closed ID").WithHint("see: cr wait --help")
	}
	if p.Timeout > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeoutCause(ctx, time.Duration(p.Timeout), p.TimedOut())
		defer cancel()
	}
	look := func(ctx context.Context) (views, error) {
		return s.list(ctx, &p.Filter, func(state *store.State, q index.Query) ([]*index.Node, error) { return s.awaited(state, q, p) })
	}
	// A wait that is over already needs no watcher, which costs a short process more than the answer.
	if result, err := look(ctx); !errors.Is(err, errNotYet) {
		return result, err
	}
	for ctx = rpc.OnWarning(ctx, func(crumb.Warning) {}); ctx.Err() == nil; { // they have been given once
		// Subscribing before looking leaves no moment in which a change could be missed.
		sub, err := s.store.Subscribe("")
		if err != nil {
			return nil, err
		}
		if result, err := look(ctx); !errors.Is(err, errNotYet) {
			return result, err
		}
		// With no change it still looks again now and then: a claim --sync that gives up frees its issue with no event.
		pause, cancel := context.WithTimeout(ctx, 5*time.Second)
		_, _ = sub.Next(pause) // falling behind is only a reason to look
		cancel()
	}
	return nil, context.Cause(ctx)
}

func (s *Service) awaited(state *store.State, q index.Query, p *rpc.WaitParams) ([]*index.Node, error) {
	switch {
	case p.Ready:
		q.Scope = index.ReadyIssues
		if nodes := index.Take(state.Select(q, false), p.Limit); len(nodes) > 0 {
			return nodes, nil
		}
		return nil, errNotYet
	case p.Claimable:
		n, err := s.nextClaim(&store.Tx{State: state, Actor: Actor(p.Actor)}, &rpc.ClaimParams{Criteria: p.Criteria})
		if crumb.IsKind(err, crumb.Conflict) {
			err = errNotYet
			if p.OrIdle && s.isIdle(state, q) {
				err = crumb.Errorf(crumb.Conflict, "nothing is claimable or in progress").WithHint("see what needs a person with: cr stuck")
			}
		}
		return []*index.Node{n}, err
	default:
		n, err := find(state, p.Closed)
		if err == nil && n.Unfinished() {
			err = errNotYet
		}
		return []*index.Node{n}, err
	}
}

// isIdle reports whether no work is under way that could make an issue claimable.
func (s *Service) isIdle(state *store.State, q index.Query) bool {
	q.Scope = index.ReadyIssues
	for n := range state.Select(q, false) {
		if s.store.Reserved(n.UID) {
			return false
		}
	}
	// Work in progress counts although its claim has taken it out of these filters.
	q.Scope, q.Statuses, q.Also = index.AllIssues, []crumb.Status{crumb.InProgress}, nil
	if slices.Contains(q.Assignees, "") {
		q.Assignees = nil
	}
	for n := range state.Select(q, false) {
		// A parent that is only marked as in progress has its work in its children.
		if !n.Stuck() && !n.Lapsed() && (n.Claim() != nil || !n.HasUnfinishedChild()) {
			return false
		}
	}
	return true
}
