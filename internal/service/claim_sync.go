package service

import (
	"context"

	"github.com/crumbs-tracker/crumbs/internal/event"
	"github.com/crumbs-tracker/crumbs/internal/request"
	"github.com/crumbs-tracker/crumbs/internal/store"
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
func (d *ClaimDraft) Propose(ctx context.Context) (lines event.Batch, err error) {
	st := d.service.store
	digest, err := callDigest(request.With(ctx, request.Call{Method: rpc.Claim.Name, Params: d.params}), d.params.Write)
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
		tx.Call, tx.Token = digest, d.params.Claim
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
