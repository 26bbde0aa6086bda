package runner

import (
	"cmp"
	"context"
	"errors"
	"strings"

	"github.com/crumbs-tracker/crumbs/internal/store"
	"github.com/crumbs-tracker/crumbs/internal/workflow"
	"github.com/crumbs-tracker/crumbs/pkg/crumb"
	"github.com/crumbs-tracker/crumbs/pkg/rpc"
)

// job is one worker's go at one issue, from its claim until it is closed, stuck or left.
type job struct {
	*run
	tree *worktree
	// uid names the issue, since a sync can change its id. token is "" for a parent that needs no claim.
	uid, token string
	cancel     context.CancelCauseFunc

	issue *crumb.Detail
	work  work
	// unrecorded is what agents have cost since the last phase record.
	unrecorded crumb.Usage

	// left says why the issue is not to be started again, and fault why the run must stop.
	left  *crumb.Error
	fault error
}

// stopping marks a refusal that is about the run, and not about the issue.
type stopping struct{ error }

func (s stopping) Unwrap() error { return s.error }

func (j *job) id() string { return crumb.ByUID + j.issue.UID }

func (j *job) write() rpc.Write { return rpc.Write{Actor: j.actor, Claim: j.token} }

func (j *job) site() *site { return &site{run: j.run, tree: j.tree, issue: j.issue} }

func (j *job) steps() workflow.Steps { return j.workflows.For(j.issue.Type, j.issue.ChildrenTotal > 0) }

func (j *job) say(e Event) { j.site().say(e) }

func (j *job) refresh(ctx context.Context) error {
	issue, err := j.show(context.WithoutCancel(ctx), crumb.ByUID+j.uid)
	j.issue = cmp.Or(issue, j.issue)
	return err
}

// do sees the job through, and sets left or fault if it has to.
func (j *job) do(ctx context.Context) {
	err := j.advance(ctx)
	isCut := ctx.Err() != nil
	ctx = context.WithoutCancel(ctx)
	if j.refresh(ctx) == nil {
		j.recordCost(ctx)
		j.fault = j.release(ctx)
	}
	_, isStopping := errors.AsType[stopping](err)
	refusal, isRefusal := errors.AsType[*crumb.Error](err)
	switch {
	case j.issue.Status.Finished():
	case j.issue.Stuck != nil:
		j.count(func(t *tally) { t.stuckInARow++ })
		j.say(Event{Kind: Stuck, Message: j.issue.Stuck.Message})
	case err == nil || isCut && !crumb.IsKind(err, crumb.ClaimLost):
	case isStopping && !isCut || !isRefusal || refusal.Kind == crumb.Failure:
		j.fault = err
	default:
		// One that has been taken away, or has come to wait for another, may be started again when it is free.
		if refusal.Kind != crumb.ClaimLost && refusal.Kind != crumb.Untrusted && len(j.issue.BlockedBy) == 0 {
			j.left = refusal
		}
		j.say(Event{Kind: PassedOver, Message: err.Error()})
	}
}

// advance does what is due until nothing is.
func (j *job) advance(ctx context.Context) error {
	err := j.refresh(ctx)
	if err == nil {
		err = j.findWork(ctx)
	}
	for err == nil {
		if err = j.refresh(ctx); err != nil || j.issue.Status.Finished() || j.issue.Stuck != nil {
			break
		}
		switch position := j.issue.Workflow; {
		case ctx.Err() != nil:
			err = context.Cause(ctx)
		case len(j.issue.BlockedBy) > 0:
			err = crumb.Errorf(crumb.Refused, "it has come to wait for %s", strings.Join(j.issue.BlockedBy, ", "))
		case position == nil && j.issue.CloseEligible && !j.work.isEmpty():
			err = crumb.Errorf(crumb.Refused, "it has work at %s, and no workflow by which that could land", store.WorkRef(j.uid)).
				WithHint("take what you want of it, and then: git update-ref -d %s", store.WorkRef(j.uid))
		case position == nil || position.State == crumb.PhaseDone:
			err = j.land(ctx)
		default:
			err = j.phase(ctx, j.steps()[j.steps().Index(position.Phase)])
		}
	}
	return err
}

// findWork takes up what earlier runs did. If the records speak of work that is not here, the workflow starts again.
func (j *job) findWork(ctx context.Context) (err error) {
	if j.issue.CurrentPhase == nil {
		return nil
	}
	j.work, err = j.repo.workAt(ctx, store.WorkRef(j.uid))
	if err != nil {
		return err
	}
	position := j.issue.Workflow
	if position == nil || position.Phase == j.steps()[0].Phase && position.State != crumb.PhaseDone {
		return nil
	}
	if closed, err := j.closeIfLanded(ctx); closed || err != nil {
		return err
	}
	last, err := j.lastCompleted(ctx, func(step crumb.Step) bool { return step.Reviews == "" })
	var recorded work
	if err == nil && crumb.IsCommit(last.Commit) {
		recorded, err = j.repo.workAt(ctx, last.Commit)
	}
	if err != nil || recorded.id != "" {
		// What a later phase has added since is kept, unless it has not been through the workflow.
		if position.State == crumb.PhaseDone || j.work.id == "" || j.steps()[j.steps().Index(position.Phase)].Reviews != "" {
			j.work = recorded
		}
		return err
	}
	j.say(Event{Kind: Note, Message: "its work is not in this clone, so its workflow starts again"})
	return j.record(ctx, rpc.PhaseStart, rpc.PhaseParams{Phase: string(j.steps()[0].Phase)})
}
