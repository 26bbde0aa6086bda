package service

import (
	"context"

	"github.com/crumbs-tracker/crumbs/internal/event"
	"github.com/crumbs-tracker/crumbs/internal/request"
	"github.com/crumbs-tracker/crumbs/internal/store"
	"github.com/crumbs-tracker/crumbs/pkg/crumb"
	"github.com/crumbs-tracker/crumbs/pkg/rpc"
)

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
func (d *ClaimDraft) Propose(ctx context.Context) (event.Batch, error) {
	d.Release()
	return d.service.propose(ctx, request.Call{Method: rpc.Claim.Name, Params: d.params}, d.params.Write, func(tx *store.Tx) error {
		n, err := d.service.draftClaim(tx, d.params)
		if err == nil {
			d.release, err = d.service.store.Reserve(n.UID)
		}
		return err
	})
}

// Release lets other claimers at the issue again.
func (d *ClaimDraft) Release() {
	if d.release != nil {
		d.release()
		d.release = nil
	}
}

// ProposeClose makes all of close's checks, and returns the lines that it would write: none if it has landed.
func (s *Service) ProposeClose(ctx context.Context, p *rpc.CloseParams) (event.Batch, error) {
	return s.propose(ctx, request.Call{Method: rpc.Close.Name, Params: p}, p.Write, func(tx *store.Tx) error {
		failures, err := s.draftClose(tx, p)
		if len(failures) > 0 {
			return crumb.Errorf(crumb.VerifyFailed, "cannot close %s: its gate failed", failures[0].issue.ID)
		}
		return err
	})
}

// propose drafts a write under the writers' lock, and appends nothing.
func (s *Service) propose(ctx context.Context, call request.Call, w rpc.Write, draft func(*store.Tx) error) (lines event.Batch, err error) {
	digest, err := callDigest(request.With(ctx, call), w)
	if err != nil {
		return lines, err
	}
	err = s.store.Append(ctx, func(state *store.State) (none event.Batch, err error) {
		tx := store.NewTx(state, Actor(w.Actor), w.RequestID)
		if tx.HasLanded() {
			return none, nil
		}
		tx.Call, tx.Token = digest, w.Claim
		if err = draft(tx); err == nil {
			lines, err = tx.Encode()
		}
		return none, err
	}, nil)
	return lines, err
}
