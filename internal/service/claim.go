package service

import (
	"context"
	"reflect"
	"time"

	"github.com/crumbs-tracker/crumbs/internal/event"
	"github.com/crumbs-tracker/crumbs/internal/index"
	"github.com/crumbs-tracker/crumbs/internal/request"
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

// ClaimDraft is a claim that must win a push before it is written here.
type ClaimDraft struct {
	service *Service
	params  *rpc.ClaimParams
	release func()
}

// DraftClaim starts such a claim, and gives p the request id under which it will land.
func (s *Service) DraftClaim(p *rpc.ClaimParams) (*ClaimDraft, error) {
	_, err := checkClaim(p)
	p.RequestID = request.NewID()
	return &ClaimDraft{service: s, params: p}, err
}

// Propose chooses the issue afresh, keeps this clone's other claimers off it until
// Release, and returns the claim's line. It returns none if the claim has landed.
func (d *ClaimDraft) Propose(ctx context.Context) (lines event.Batch, err error) {
	st := d.service.store
	digest, err := callDigest(request.WithCall(ctx, request.Call{Method: rpc.Claim.Name, Params: d.params}), d.params.Write)
	if err != nil {
		return lines, err
	}
	// It appends nothing, but no other claimer may come between the choice and the reservation.
	err = st.Append(ctx, func(state *store.State) (none event.Batch, err error) {
		d.Release()
		tx := store.NewTx(state, Actor(d.params.Actor), d.params.RequestID)
		if tx.HasLanded() {
			return none, nil
		}
		tx.Call = digest
		n, err := d.service.draftClaim(tx, d.params)
		if err == nil {
			d.release, err = st.Reserve(n.UID)
		}
		if err == nil {
			lines, err = tx.Encode()
		}
		return none, err
	}, nil)
	return lines, err
}

// Release lets other claimers at the issue again.
func (d *ClaimDraft) Release() {
	if d.release != nil {
		d.release()
		d.release = nil
	}
}

func checkClaim(p *rpc.ClaimParams) (viewer, error) {
	if p.Next == (p.ID != "") || !p.Next && !reflect.ValueOf(p.Criteria).IsZero() {
		return viewer{}, crumb.Errorf(crumb.Invalid, "claim takes an id, or --next with any filters").WithHint("take the next ready issue with: cr claim --next")
	}
	return newViewer(p.Projection)
}

func (s *Service) draftClaim(tx *store.Tx, p *rpc.ClaimParams) (*index.Node, error) {
	choose := s.namedClaim
	if p.Next {
		choose = s.nextClaim
	}
	n, err := choose(tx, p)
	if err == nil {
		changeStatus(n, tx.Mutate(n), crumb.InProgress).Assignee = event.To(tx.Actor)
	}
	return n, err
}

func (s *Service) namedClaim(tx *store.Tx, p *rpc.ClaimParams) (*index.Node, error) {
	n, err := findLive(tx.State, p.ID)
	if err != nil {
		return nil, err
	}
	var why string
	switch free := n.Ready() || isStale(tx, n, p.Stale); {
	case free && !s.store.Reserved(n.UID):
		return n, nil
	case free:
		why = "a cr claim --sync in this clone is pushing its claim"
	case n.Status == crumb.InProgress && n.Assignee != "":
		why = n.Assignee + " has held it since " + n.StatusSince().Std().Format("2006-01-02 15:04 UTC")
	default:
		why = present.WhyNotReady(tx.Index, n)
	}
	return nil, crumb.Errorf(crumb.Conflict, "cannot claim %s: %s", n.ID, why).WithHint("take the next ready issue with: cr claim --next")
}

func (s *Service) nextClaim(tx *store.Tx, p *rpc.ClaimParams) (*index.Node, error) {
	q, err := query(tx.State, &p.Criteria)
	if err != nil {
		return nil, err
	}
	var choices []*index.Node
	first := func(q index.Query, free func(*index.Node) bool) {
		for n := range tx.Select(q, false) {
			if !n.HasUnfinishedChild() && free(n) && !s.store.Reserved(n.UID) {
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
		return nil, crumb.Errorf(crumb.Conflict, "there is nothing to claim").WithHint("wait for work with: cr wait --claimable")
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
