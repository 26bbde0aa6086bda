package service

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/crumbs-tracker/crumbs/internal/codec"
	"github.com/crumbs-tracker/crumbs/internal/event"
	"github.com/crumbs-tracker/crumbs/internal/index"
	"github.com/crumbs-tracker/crumbs/internal/service/present"
	"github.com/crumbs-tracker/crumbs/internal/store"
	"github.com/crumbs-tracker/crumbs/internal/workflow"
	"github.com/crumbs-tracker/crumbs/pkg/crumb"
	"github.com/crumbs-tracker/crumbs/pkg/rpc"
)

// PhaseHistory implements rpc.API.
func (s *Service) PhaseHistory(ctx context.Context, p *rpc.IssueParams) ([]crumb.PhaseRecord, error) {
	return readIssue(ctx, s, p.ID, func(n *index.Node) ([]crumb.PhaseRecord, error) { return present.PhaseHistory(n), nil })
}

// LastVerdict implements rpc.API.
func (s *Service) LastVerdict(ctx context.Context, p *rpc.IssueParams) (*crumb.LastVerdict, error) {
	return readIssue(ctx, s, p.ID, func(n *index.Node) (*crumb.LastVerdict, error) { return present.LastVerdict(n), nil })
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
	switch {
	case !(p.Cost >= 0 && p.Cost <= event.MaxUsage) || p.Tokens < 0 || p.Tokens > event.MaxUsage*1e6:
		return crumb.PhaseRecord{}, crumb.Errorf(crumb.Invalid, "cost and tokens cannot be negative, or past a million dollars and a trillion tokens")
	case (p.Reason != "" || p.Conflict || p.Output != "") && status != crumb.Failed:
		return crumb.PhaseRecord{}, crumb.Errorf(crumb.Invalid, "only phase fail takes a reason").WithHint("put it in the payload, or in a comment")
	case p.Commit != "" && !crumb.IsCommit(p.Commit):
		return crumb.PhaseRecord{}, crumb.Errorf(crumb.Invalid, "the commit is not a hash").WithHint("give what git rev-parse HEAD prints, or leave it out")
	}
	return write(ctx, s, p.Write, func(tx *store.Tx) error {
		n, err := findOwn(tx, p.ID)
		if err = cmp.Or(err, tx.Workflows.Fault); err != nil {
			return err
		}
		record := &event.PhaseEvent{Phase: crumb.NormalPhase(p.Phase), Status: status, Reason: p.Reason, Commit: p.Commit, Conflict: p.Conflict, Cost: p.Cost, Tokens: p.Tokens}
		if err := draftPhase(tx, n, record, p.Payload); err != nil {
			return err
		}
		if status == crumb.Started && isHolder(tx, n) && lapsesInARow(n) >= maxLapses {
			setStuck(n, tx.Mutate(n), crumb.StuckOnFailures, "a lease on it has lapsed "+times(maxLapses)+" in a row, so the work may be what kills its workers")
		}
		return nil
	}, func(o *store.Outcome) (crumb.PhaseRecord, error) {
		w := o.Written[0]
		// The record itself does not show that it reached a limit, and so ended the claim.
		if stuck := present.Stuck(w.Issue); stuck != nil && len(o.Written) > 1 {
			news := crumb.Warning{Message: w.Issue.ID + " is now stuck: " + excerpt(stuck.Message, 200), Hint: "it waits for a person; see: cr stuck"}
			if status == crumb.Started { // its writer must not go on to do the phase
				return crumb.PhaseRecord{}, &crumb.Error{Kind: crumb.ClaimLost, Message: news.Message, Hint: news.Hint}
			}
			rpc.Warn(ctx, news)
		}
		if p.Output != "" {
			if err := s.store.Outputs().Keep(w.Line.ID, p.Output); err != nil {
				rpc.Warn(ctx, crumb.Warning{Message: fmt.Sprintf("could not keep the output of the failure of %s: %v", w.Issue.ID, err)})
			}
		}
		return present.PhaseRecord(w.Issue, index.PhaseLine{Line: w.Line, Attempt: int(w.Line.Attempt)}), nil
	})
}

func draftPhase(tx *store.Tx, n *index.Node, record *event.PhaseEvent, payload codec.Raw) (err error) {
	steps := present.Steps(n, tx.Workflows)
	at := steps.Index(record.Phase)
	if at < 0 {
		// A closed issue is past its workflow, and takes what any issue would.
		if steps != nil && (n.Unfinished() || !slices.Contains(crumb.Phases(), record.Phase)) {
			return crumb.Errorf(crumb.Invalid, "the workflow of %s has no phase %.60q: it has %s", n.ID, record.Phase, steps).WithHint("see what is due with: cr next %s", n.ID)
		}
		if err = crumb.OneOf("phase", record.Phase, crumb.Phases()); err == nil {
			record.Payload, err = crumb.NormalPayload(record.Phase, payload)
		}
		addPhase(tx, n, record)
		return err
	}
	record.Payload, err = crumb.NormalWorkflowPayload(record.Phase, payload)
	if err != nil {
		return err
	}
	var result crumb.ServePayload
	_ = codec.Unmarshal(record.Payload, &result) // no payload has no verdict
	if result.Verdict != "" && record.Phase != crumb.Serve {
		record.Review = new(steps[at].Reviews != "")
	}
	addPhase(tx, n, record)
	if !n.Unfinished() {
		return nil
	}
	return followWorkflow(tx, n, steps[at], record, result)
}

// followWorkflow refuses a record that is out of its order, and stops the issue if the record reaches a limit.
func followWorkflow(tx *store.Tx, n *index.Node, step crumb.Step, record *event.PhaseEvent, result crumb.ServePayload) error {
	course := present.Course(n, tx.Workflows)
	switch {
	case course == nil:
		return crumb.Errorf(crumb.Refused, "%s of %s is not due until its children are finished", step.Phase, n.ID).WithHint("see them with: cr children %s", n.ID)
	case course.Steps.Index(step.Phase) > course.Due:
		return crumb.Errorf(crumb.Refused, "%s of %s is not due yet: %s is", step.Phase, n.ID, course.Step().Phase).WithHint("see what to do with: cr next %s", n.ID)
	case step.Reviews != "" && record.Status == crumb.Completed && (result.Verdict == "" || result.Verdict == crumb.Skipped):
		return crumb.Errorf(crumb.Invalid, "%s is a review, and needs a verdict: approved, needs_changes or blocked", step.Phase).
			WithHint(`for example: cr phase complete %s %s --payload '{"verdict":"approved"}'`, n.ID, step.Phase)
	case record.Status != crumb.Completed && result.Verdict != "" && result.Verdict != crumb.Skipped:
		return crumb.Errorf(crumb.Invalid, "a verdict goes with phase complete, whatever it is")
	}
	if _, review := n.PhaseState(); review.Line != nil && review.Verdict() == crumb.Approved {
		record.Voids = course.Steps.Index(review.Phase()) >= course.Steps.Index(step.Phase)
	}
	reason := cmp.Or(record.Reason, result.Summary)
	switch course.Take(workflow.Record{Phase: step.Phase, Status: record.Status, Verdict: result.Verdict, Conflict: record.Conflict}) {
	case workflow.NoLimit:
	case workflow.OutOfAttempts:
		setStuck(n, tx.Mutate(n), crumb.StuckOnFailures, because(fmt.Sprintf("%s failed on its last attempt (%d)", step.Phase, course.Used(step.Phase)), reason))
	case workflow.OutOfReviews:
		setStuck(n, tx.Mutate(n), crumb.StuckOnReview, because(fmt.Sprintf("%s asked for changes on its last attempt (%d)", step.Phase, course.Used(step.Phase)), reason))
	case workflow.OutOfConflicts:
		setStuck(n, tx.Mutate(n), crumb.StuckOnFailures, "its work has conflicted with others' "+times(workflow.MaxConflicts))
	case workflow.Blocked:
		why := crumb.StuckOnReview
		if step.Reviews == "" {
			why = crumb.StuckAsBlocked
		}
		setStuck(n, tx.Mutate(n), why, because(string(step.Phase)+" said blocked", reason))
	}
	return nil
}

// addPhase numbers the record's attempt and adds it to n.
func addPhase(tx *store.Tx, n *index.Node, record *event.PhaseEvent) {
	record.IssueID, record.IssueUID = n.Ref().ID, n.Ref().UID
	record.Attempt = n.NextAttempt(record.Phase, record.Status)
	if isHolder(tx, n) {
		record.Claim = n.Claim().Token()
	}
	tx.Add(n.UID, record)
}
