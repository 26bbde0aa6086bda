package runner

import (
	"context"
	"slices"

	"github.com/crumbs-tracker/crumbs/pkg/crumb"
	"github.com/crumbs-tracker/crumbs/pkg/rpc"
)

// lastCompleted returns the last record that completed one of the phases that are wanted, or the zero one.
func (j *job) lastCompleted(ctx context.Context, wanted func(crumb.Step) bool) (crumb.PhaseRecord, error) {
	records, err := rpc.PhaseHistory.Call(ctx, j.client, &rpc.IssueParams{ID: j.id()})
	for _, r := range slices.Backward(records) {
		if at := j.steps().Index(r.Phase); at >= 0 && r.Status == crumb.Completed && !r.PassedOver && wanted(j.steps()[at]) {
			return r, nil
		}
	}
	return crumb.PhaseRecord{}, err
}

// record writes a phase record, even if the run has been interrupted: what it tells of has happened.
func (j *job) record(ctx context.Context, method rpc.Method[rpc.PhaseParams, crumb.PhaseRecord], p rpc.PhaseParams) error {
	p.ID, p.Write, p.Cost, p.Tokens = j.id(), j.write(), j.unrecorded.CostUSD, j.unrecorded.Tokens
	quiet := rpc.OnWarning(context.WithoutCancel(ctx), func(crumb.Warning) {}) // the job itself says if that has made it stuck
	_, err := method.Call(quiet, j.client, &p)
	if err == nil {
		j.unrecorded = crumb.Usage{}
	}
	return err
}

// recordCost keeps what a phase that was cut short has cost, as a new start of it. That uses no attempt.
func (j *job) recordCost(ctx context.Context) {
	if position := j.issue.Workflow; j.unrecorded != (crumb.Usage{}) && position != nil && position.State == crumb.PhaseRunning {
		_ = j.record(ctx, rpc.PhaseStart, rpc.PhaseParams{Phase: string(position.Phase)}) // it is refused once the claim is lost
	}
}

// fail records the failure of a phase.
func (j *job) fail(ctx context.Context, phase crumb.Phase, f *failure) error {
	err := j.record(ctx, rpc.PhaseFail, rpc.PhaseParams{Phase: string(phase), Reason: f.reason, Output: f.output, Conflict: f.isConflict, Commit: j.work.id})
	if err == nil {
		j.say(Event{Kind: Failed, Phase: string(phase), Message: f.reason})
	}
	return err
}
