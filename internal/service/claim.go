package service

import (
	"cmp"
	"context"
	"reflect"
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
	switch free := isResumed(tx, n, p) || isWork(tx.State, n) && (tx.Startable(n) || isAbandoned(tx, n, p.Stale)); {
	case free && !s.store.Reserved(n.UID):
		return n, nil
	case free:
		why = "a cr claim --sync in this clone is pushing its claim"
	case n.Status == crumb.InProgress && n.Assignee != "" && !n.Lapsed():
		why = n.Assignee + " has held it since " + n.StatusSince().Std().Format("2006-01-02 15:04 UTC")
	default:
		why = present.WhyNotReady(tx.Index, n)
	}
	return nil, crumb.Errorf(crumb.Conflict, "cannot claim %s: %s", n.ID, why).WithHint("take the next ready issue with: cr claim --next")
}

// nextClaim returns the caller's own claim if it resumes, and else the most urgent issue that is free.
func (s *Service) nextClaim(tx *store.Tx, p *rpc.ClaimParams) (*index.Node, error) {
	q, err := query(tx.State, &p.Criteria)
	if err != nil {
		return nil, err
	}
	var choices []*index.Node
	consider := func(scope index.Scope, statuses []crumb.Status, free func(*index.Node) bool) {
		q := q
		q.Scope = scope
		if statuses != nil {
			q.Statuses = statuses
		}
		for n := range tx.Select(q, false) {
			if free(n) && !s.store.Reserved(n.UID) {
				choices = append(choices, n)
				return
			}
		}
	}
	inProgress := []crumb.Status{crumb.InProgress}
	if p.Resume {
		consider(index.AllIssues, inProgress, func(n *index.Node) bool { return isResumed(tx, n, p) })
		if len(choices) > 0 {
			return choices[0], nil
		} else if !p.Next {
			return nil, crumb.Errorf(crumb.Conflict, "%s has no claim to resume", tx.Actor).WithHint("take new work if there is none with: cr claim --resume --next")
		}
	}
	// Naming a type lifts the rules about types.
	wanted := func(n *index.Node) bool {
		return !n.HasUnfinishedChild() && (len(q.Types) > 0 || isWork(tx.State, n) && !n.Type.IsForPeople())
	}
	open := func(n *index.Node) bool {
		return wanted(n) && tx.Startable(n) && (n.Assignee == "" || n.Assignee == tx.Actor)
	}
	abandoned := func(n *index.Node) bool { return wanted(n) && isAbandoned(tx, n, p.Stale) }
	consider(index.ReadyIssues, nil, open)
	consider(index.LapsedIssues, inProgress, abandoned)
	if tx.Workflows.For(crumb.Epic, true) != nil {
		consider(index.CloseableIssues, nil, open)
	}
	if p.Stale > 0 {
		consider(index.AllIssues, inProgress, abandoned)
	}
	if len(choices) == 0 {
		return nil, crumb.Errorf(crumb.Conflict, "there is nothing to claim").WithHint("wait for work with: cr wait --claimable")
	}
	index.ByPriority.Sort(choices)
	return choices[0], nil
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
func isAbandoned(tx *store.Tx, n *index.Node, stale crumb.Duration) bool {
	return tx.Resumable(n) && (n.Lapsed() || stale > 0 && tx.Now.Sub(n.HolderActiveAt().Std()) >= time.Duration(stale))
}
