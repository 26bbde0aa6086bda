package service

import (
	"cmp"
	"context"
	"reflect"
	"slices"
	"time"

	"github.com/crumbs-tracker/crumbs/internal/event"
	"github.com/crumbs-tracker/crumbs/internal/index"
	"github.com/crumbs-tracker/crumbs/internal/service/present"
	"github.com/crumbs-tracker/crumbs/internal/store"
	"github.com/crumbs-tracker/crumbs/pkg/crumb"
	"github.com/crumbs-tracker/crumbs/pkg/rpc"
)

// Claim implements rpc.API.
func (s *Service) Claim(ctx context.Context, p *rpc.ClaimParams) (rpc.Encoded[crumb.View], error) {
	v, err := checkClaim(p)
	if err != nil {
		return nil, err
	}
	s.warnOfDrift(ctx)
	return write(ctx, s, p.Write, func(tx *store.Tx) error {
		_, err := s.draftClaim(tx, p)
		return err
	}, v.written)
}

func checkClaim(p *rpc.ClaimParams) (viewer, error) {
	filtered := !reflect.ValueOf(p.Criteria).IsZero()
	if p.ID == "" && !p.Next && !p.Resume || p.ID != "" && (p.Next || filtered) {
		return viewer{}, crumb.Errorf(crumb.Invalid, "claim takes an id, or --next or --resume with any filters").WithHint("take the next ready issue with: cr claim --next")
	}
	return newViewer(p.Projection)
}

func (s *Service) draftClaim(tx *store.Tx, p *rpc.ClaimParams) (*index.Node, error) {
	choose := s.namedClaim
	if p.ID == "" {
		choose = s.nextClaim
	}
	n, err := choose(tx, p)
	if err != nil {
		return nil, err
	}
	fields := changeStatus(n, tx.Mutate(n), crumb.InProgress)
	fields.Assignee, fields.Lease = event.To(tx.Actor), p.Lease
	if isResumed(tx, n, p) {
		fields.Lease = cmp.Or(p.Lease, n.Claim().Lease)
	}
	return n, nil
}

func (s *Service) namedClaim(tx *store.Tx, p *rpc.ClaimParams) (*index.Node, error) {
	n, err := findLive(tx.State, p.ID)
	if err != nil {
		return nil, err
	}
	if p.Resume && n.Claim() != nil {
		if err := checkToken(tx, n); err != nil {
			return nil, err
		}
	}
	if n.Type == crumb.Epic && tx.Workflows.Fault != nil {
		return nil, tx.Workflows.Fault
	}
	var why string
	switch free := isResumed(tx, n, p) || isWork(tx.State, n) && (tx.Startable(n) || isAbandoned(tx.State, n, p.Stale)); {
	case free && !s.store.Reserved(n.UID):
		return n, nil
	case free:
		why = "a cr claim --sync in this clone is pushing its claim"
	case n.Status == crumb.InProgress && n.Assignee != "" && !n.Lapsed():
		why = n.Assignee + " has held it since " + minute(n.StatusSince().Std())
	default:
		why = present.WhyNotReady(tx.Index, n)
	}
	return nil, crumb.Errorf(crumb.Conflict, "cannot claim %s: %s", n.ID, why).WithHint("take the next ready issue with: cr claim --next")
}

// nextClaim returns the caller's own claim if it resumes, and else the most urgent issue that is free.
func (s *Service) nextClaim(tx *store.Tx, p *rpc.ClaimParams) (*index.Node, error) {
	q, err := query(tx.State, &p.Criteria, tx.Actor)
	if err != nil {
		return nil, err
	}
	if p.Resume {
		if own := s.choose(tx.State, inProgress(q, index.AllIssues), 1, func(n *index.Node) bool { return isResumed(tx, n, p) }); len(own) > 0 {
			return own[0], nil
		} else if !p.Next {
			return nil, crumb.Errorf(crumb.Conflict, "%s has no claim to resume", tx.Actor).WithHint("take new work if there is none with: cr claim --resume --next")
		}
	}
	free := s.claimable(tx.State, q, []string{tx.Actor}, p.Stale, 1)
	if len(free) == 0 {
		return nil, crumb.Errorf(crumb.Conflict, "there is nothing to claim").WithHint("wait for work with: cr wait --claimable")
	}
	return free[0], nil
}

// claimable returns the issues that one of the actors could take, most urgent first. A limit of 0 is none.
func (s *Service) claimable(state *store.State, q index.Query, actors []string, stale crumb.Duration, limit int) []*index.Node {
	// Naming a type lifts the rules about types.
	wanted := func(n *index.Node) bool {
		return !n.HasUnfinishedChild() && (len(q.Types) > 0 || isWork(state, n) && !n.Type.IsForPeople())
	}
	open := func(n *index.Node) bool {
		return wanted(n) && state.Startable(n) && (n.Assignee == "" || slices.Contains(actors, n.Assignee))
	}
	abandoned := func(n *index.Node) bool { return wanted(n) && isAbandoned(state, n, stale) }
	q.Scope = index.ReadyIssues
	free := append(s.choose(state, q, limit, open), s.choose(state, inProgress(q, index.LapsedIssues), limit, abandoned)...)
	if state.Workflows.For(crumb.Epic, true) != nil {
		q.Scope = index.CloseableIssues
		free = append(free, s.choose(state, q, limit, open)...)
	}
	if stale > 0 {
		free = append(free, s.choose(state, inProgress(q, index.AllIssues), limit, abandoned)...)
	}
	free = distinct(free)
	index.ByPriority.Sort(free)
	return index.Take(slices.Values(free), limit)
}

// inProgress narrows a query to the issues in progress.
func inProgress(q index.Query, scope index.Scope) index.Query {
	if len(q.Statuses) > 0 && !slices.Contains(q.Statuses, crumb.InProgress) {
		q.Also = func(*index.Node) bool { return false }
	}
	q.Scope, q.Statuses = scope, []crumb.Status{crumb.InProgress}
	return q
}

// choose returns the first issues of a query that are free, and that no claim --sync is pushing.
func (s *Service) choose(state *store.State, q index.Query, limit int, free func(*index.Node) bool) (chosen []*index.Node) {
	for n := range state.Select(q, false) {
		if !free(n) || s.store.Reserved(n.UID) {
			continue
		}
		chosen = append(chosen, n)
		if len(chosen) == limit {
			break
		}
	}
	return chosen
}

// isWork reports whether the issue's type lets it be claimed. An epic's does once it has a phase of its own to do.
func isWork(state *store.State, n *index.Node) bool {
	if n.Type == crumb.Epic {
		return n.Closeable() && state.Workflows.For(n.Type, true) != nil
	}
	return !n.Type.IsPlumbing()
}

// isResumed reports whether the caller takes up its own claim. A process that has been shut out cannot take it back.
func isResumed(tx *store.Tx, n *index.Node, p *rpc.ClaimParams) bool {
	return p.Resume && n.Claim() != nil && n.Claim().Actor == tx.Actor && checkToken(tx, n) == nil
}

// isAbandoned reports whether the issue is in progress, and may be taken over.
func isAbandoned(state *store.State, n *index.Node, stale crumb.Duration) bool {
	return state.Resumable(n) && (n.Lapsed() || stale > 0 && state.Now.Sub(n.HolderActiveAt().Std()) >= time.Duration(stale))
}
