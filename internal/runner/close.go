package runner

import (
	"context"
	"errors"
	"time"

	"github.com/crumbs-tracker/crumbs/internal/client/git"
	"github.com/crumbs-tracker/crumbs/internal/request"
	"github.com/crumbs-tracker/crumbs/pkg/crumb"
	"github.com/crumbs-tracker/crumbs/pkg/rpc"
)

// finish moves the branch and closes the issue, once the ticket is at the head of the queue.
func (j *job) finish(ctx context.Context, t *ticket) error {
	params, made := j.closing(t.commit, 0, ""), t.commit
	params.RequestID, params.Reason = request.NewID(), j.landedAs(made)
	if t.commit == t.base {
		params.Reason, made = "", commit{}
	}
	for told := heldError(""); ; {
		err := j.persist(ctx, j.tree.number, func() error { return j.moveBranch(ctx, t, params) })
		held, isHeld := errors.AsType[heldError](err)
		switch {
		case errors.Is(err, errMoved):
			return nil
		case err == nil:
			j.queue.leave(t, true)
			return j.close(ctx, params, made)
		case !isHeld:
			return ignoreChangedGate(err)
		case held != told:
			told = held
			j.say(Event{Kind: Waiting, Message: "landing waits: " + held.Error()})
		}
		if request.Pause(ctx, 250*time.Millisecond) != nil {
			return context.Cause(ctx)
		}
	}
}

func (j *job) landedAs(c commit) string { return "Landed on " + j.Into + " as " + short(c.id) }

// moveBranch makes close's checks once more, and moves the branch. With --sync that closes the issue too.
func (j *job) moveBranch(ctx context.Context, t *ticket, params *rpc.CloseParams) error {
	j.branch.mu.Lock()
	defer j.branch.mu.Unlock()
	push := func(along *git.Move) error { return j.client.PushClose(context.WithoutCancel(ctx), params, along) }
	switch err := j.client.CanClose(ctx, params); {
	case err != nil:
		return err
	case t.commit != t.base:
		return j.branch.move(ctx, t.base, t.commit, push)
	case j.Sync:
		return push(nil)
	}
	return nil
}

// closing returns the params of a close, with the given outcome of the issue's gate.
func (j *job) closing(at commit, status int, output string) *rpc.CloseParams {
	p := &rpc.CloseParams{Targets: rpc.Targets{ID: j.id()}, Write: j.write()}
	if j.issue.Verify != nil {
		p.Outcomes = []rpc.GateOutcome{{ID: j.issue.ID, Command: *j.issue.Verify, ExitStatus: &status, Commit: at.id, Output: output}}
	}
	return p
}

// close closes an issue whose commit, if it has one, has landed. Then nothing that has happened since may keep it open.
func (j *job) close(ctx context.Context, params *rpc.CloseParams, landed commit) error {
	ctx = context.WithoutCancel(ctx)
	if landed.id != "" {
		j.repo.drop(ctx, j.uid)
	}
	_, err := rpc.Close.Call(ctx, j.client, params)
	if err != nil && landed.id != "" {
		params.Claim, params.Force = "", true
		_, err = rpc.Close.Call(ctx, j.client, params)
	}
	if err != nil {
		return ignoreChangedGate(err)
	}
	j.repo.drop(ctx, j.uid)
	j.count(func(t *tally) {
		t.landed = append(t.landed, Item{Issue: j.issue.ID, Title: j.issue.Title, Commit: landed.id})
		if needsAgent(j.issue) {
			t.stuckInARow = 0
		}
	})
	j.say(Event{Kind: Landed, Commit: landed.id})
	return nil
}

// closeIfLanded finishes what a run did not live to. The gate passed on that commit, or it would not be on the branch.
func (j *job) closeIfLanded(ctx context.Context) (bool, error) {
	if j.issue.Workflow == nil {
		return false, nil
	}
	found, err := j.repo.log(ctx, "--ignore-missing", "-1", "--grep=^ *"+j.roundTrailer()+"$", j.branch.ref, j.branch.start)
	if len(found) == 0 {
		return false, err
	}
	params := j.closing(found[0], 0, "")
	params.Reason = j.landedAs(found[0])
	return true, j.close(ctx, params, found[0])
}

// ignoreChangedGate passes by the refusal of an outcome that is no longer the gate's. The next try runs the new one.
func ignoreChangedGate(err error) error {
	if crumb.IsKind(err, crumb.VerifyRequired) {
		return nil
	}
	return err
}
