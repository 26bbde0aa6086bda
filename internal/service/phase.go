package service

import (
	"context"
	"strings"

	"github.com/crumbs-tracker/crumbs/internal/event"
	"github.com/crumbs-tracker/crumbs/internal/index"
	"github.com/crumbs-tracker/crumbs/internal/service/present"
	"github.com/crumbs-tracker/crumbs/internal/store"
	"github.com/crumbs-tracker/crumbs/pkg/crumb"
	"github.com/crumbs-tracker/crumbs/pkg/rpc"
)

// PhaseHistory implements rpc.API.
func (s *Service) PhaseHistory(ctx context.Context, p *rpc.IssueParams) ([]crumb.PhaseRecord, error) {
	return readIssue(ctx, s, p.ID, false, func(n *index.Node) ([]crumb.PhaseRecord, error) { return present.PhaseHistory(n), nil })
}

// LastVerdict implements rpc.API.
func (s *Service) LastVerdict(ctx context.Context, p *rpc.IssueParams) (*crumb.LastVerdict, error) {
	return readIssue(ctx, s, p.ID, false, func(n *index.Node) (*crumb.LastVerdict, error) { return present.LastVerdict(n), nil })
}

// PhaseStart implements rpc.API.
func (s *Service) PhaseStart(ctx context.Context, p *rpc.PhaseParams) (crumb.PhaseRecord, error) {
	return s.recordPhase(ctx, p, crumb.Started)
}

// PhaseComplete implements rpc.API.
func (s *Service) PhaseComplete(ctx context.Context, p *rpc.PhaseParams) (crumb.PhaseRecord, error) {
	return s.recordPhase(ctx, p, crumb.Completed)
}

// PhaseFail implements rpc.API.
func (s *Service) PhaseFail(ctx context.Context, p *rpc.PhaseParams) (crumb.PhaseRecord, error) {
	return s.recordPhase(ctx, p, crumb.Failed)
}

func (s *Service) recordPhase(ctx context.Context, p *rpc.PhaseParams, status crumb.PhaseStatus) (crumb.PhaseRecord, error) {
	phase := crumb.Phase(strings.ReplaceAll(strings.ToLower(p.Phase), "_", "-"))
	if err := crumb.OneOf("phase", phase, crumb.Phases()); err != nil {
		return crumb.PhaseRecord{}, err
	}
	payload, err := crumb.NormalPayload(phase, p.Payload)
	if err != nil {
		return crumb.PhaseRecord{}, err
	}
	return write(ctx, s, p.Write, func(tx *store.Tx) error {
		n, err := findLive(tx.State, p.ID)
		if err == nil {
			addPhase(tx, n, &event.PhaseEvent{Phase: phase, Status: status, Payload: payload})
		}
		return err
	}, func(o *store.Outcome) (crumb.PhaseRecord, error) {
		w := o.Written[0]
		return present.PhaseRecord(w.Issue, index.PhaseLine{Line: w.Line, Attempt: int(w.Line.Attempt)}), nil
	})
}

// addPhase numbers the record's attempt and adds it to n.
func addPhase(tx *store.Tx, n *index.Node, record *event.PhaseEvent) {
	record.IssueID, record.IssueUID = n.Ref().ID, n.Ref().UID
	record.Attempt = n.NextAttempt(record.Phase, record.Status)
	tx.Add(n.UID, record)
}
