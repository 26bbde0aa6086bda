package runner

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/crumbs-tracker/crumbs/internal/codec"
	"github.com/crumbs-tracker/crumbs/pkg/crumb"
	"github.com/crumbs-tracker/crumbs/pkg/rpc"
)

// phase has an agent do one attempt at a phase, and records how that ended. After an outage, or if the plan has overtaken it, it records nothing.
func (j *job) phase(ctx context.Context, step crumb.Step) error {
	outages, err := j.outage.await(ctx)
	if err = cmp.Or(err, j.overBudget()); err != nil {
		return stopping{err}
	}
	state, err := j.startingPoint(ctx, step)
	if err != nil {
		return err
	}
	next, err := rpc.Next.Call(ctx, j.client, &rpc.NextParams{ID: j.id(), Run: state})
	if err == nil && !next.Resumed {
		err = j.record(ctx, rpc.PhaseStart, rpc.PhaseParams{Phase: string(step.Phase)})
	}
	if err != nil {
		return err
	}
	before, script := j.work.tree, cmp.Or(step.Run, j.agent)
	turn, err := j.takeTurn(ctx, step, script, next)
	if err = cmp.Or(err, j.refresh(ctx)); err != nil {
		return err
	}
	// With a new child it has another workflow, or none.
	if j.issue.Workflow == nil || j.steps().Index(step.Phase) < 0 {
		return nil
	}
	payload, failed := j.judge(step, turn)
	// Work that was done without a new blocker's code is not finished, and has not failed.
	if len(j.issue.BlockedBy) > 0 && outcomeOf(payload).Verdict != crumb.VerdictBlocked {
		return nil
	}
	// Agents exit 0 too when their model cannot be reached.
	if isBlank := j.work.tree == before && payload == nil; failed != nil || isBlank {
		if wasOut, err := j.site().rideOut(ctx, script, j.work.base, outages); wasOut || err != nil {
			return err
		}
	}
	j.outage.forget()
	if failed == nil {
		j.count(func(t *tally) { t.unpriced = t.unpriced || !t.priced[script] })
		err := j.record(ctx, rpc.PhaseComplete, rpc.PhaseParams{Phase: string(step.Phase), Payload: payload, Commit: j.work.id})
		if !crumb.IsKind(err, crumb.Invalid) {
			if err == nil {
				j.say(Event{Kind: Completed, Phase: string(step.Phase), Attempt: next.Attempt, Message: string(outcomeOf(payload).Verdict)})
			}
			return err
		}
		failed = &failure{reason: err.Error()}
	}
	if failed.step == "setup" && !j.work.isEmpty() {
		return j.fail(ctx, cmp.Or(step.Reviews, step.Phase), failed)
	}
	return j.fail(ctx, step.Phase, failed)
}

// startingPoint sets the work on which a phase starts. The first phase's has the branch merged in, conflicts and all.
func (j *job) startingPoint(ctx context.Context, step crumb.Step) (*crumb.Worktree, error) {
	if step.Phase != j.steps()[0].Phase && j.work.id != "" {
		return &crumb.Worktree{HasWork: !j.work.isEmpty()}, nil
	}
	tip, err := j.newestTip(ctx)
	if err != nil {
		return nil, err
	}
	tree, conflicts, err := j.repo.apply(ctx, j.work, tip)
	switch {
	case err != nil:
	case tree == tip.tree:
		j.work = work{tip, tip}
	case j.work.base != tip:
		j.work.base = tip
		j.work.commit, err = j.repo.commit(ctx, tree, j.workMessage(), false, tip)
	}
	return &crumb.Worktree{HasWork: !j.work.isEmpty(), Conflicts: conflicts}, err
}

// workMessage has none of the issue's text, which cr erase could not take out of a commit.
func (j *job) workMessage() string { return "Work on " + oneLine(j.issue.ID) }

// newestTip is the tip of the branch, with all that the user and other machines have added.
func (j *job) newestTip(ctx context.Context) (tip commit, err error) {
	err = j.persist(ctx, j.tree.number, func() (err error) {
		tip, err = j.branch.takeIn(ctx)
		return err
	})
	if err != nil {
		return tip, stopping{err}
	}
	return tip, nil
}

// takeTurn runs the agent and, unless it was reviewing, saves what it has left, however it ended.
func (j *job) takeTurn(ctx context.Context, step crumb.Step, script string, next rpc.NextResult) (turn, error) {
	site, isWork := j.site(), step.Reviews == ""
	failed, err := site.setUp(ctx, j.work.commit)
	// If the work itself breaks the setup, as a conflict in a manifest does, only its agent can mend that.
	if failed != nil && (!isWork || j.work.isEmpty()) || err != nil {
		return turn{failed: failed}, err
	}
	if isWork {
		if err := j.tree.begin(ctx, j.uid, j.workMessage(), j.work, j.Setup != ""); err != nil {
			return turn{}, err
		}
	}
	t, err := site.ask(ctx, script, next, time.Duration(cmp.Or(step.Timeout, j.Timeout)))
	j.unrecorded = plus(j.unrecorded, t.usage)
	err = cmp.Or(err, j.branch.takeBack(ctx, j.tree))
	if !isWork {
		return t, err
	}
	if _, gone := os.Stat(j.tree.dir); gone != nil {
		t.failed = &failure{reason: "it removed its worktree"}
		return t, cmp.Or(err, j.tree.setUnsaved(nil))
	}
	saved, unsaved, saveErr := j.tree.save(ctx)
	if saveErr != nil {
		return t, fmt.Errorf("cannot save the work in %s, where it stays: %w", j.tree.dir, saveErr)
	}
	if paths := j.tree.leftOut; len(paths) > 0 {
		j.say(Event{Kind: Note, Message: fmt.Sprintf("its edits do not land in files that --setup made, unless you commit those first: %.200s", strings.Join(paths, ", "))})
	}
	j.work, t.failed = saved, cmp.Or(t.failed, unsaved)
	if err == nil && t.failed == nil {
		t.failed, err = j.tree.inspect(ctx, saved)
	}
	return t, err
}

// judge returns the payload of a turn that completes its phase, or else why it does not.
func (j *job) judge(step crumb.Step, t turn) (codec.Raw, *failure) {
	payload := payloadOf(t.report)
	verdict, steps := outcomeOf(payload).Verdict, j.steps()
	isLastWork := !slices.ContainsFunc(steps[steps.Index(step.Phase)+1:], func(later crumb.Step) bool { return later.Reviews == "" })
	switch {
	case verdict == crumb.VerdictBlocked && t.isWhole:
	case t.failed != nil:
		return nil, t.failed
	case t.report.Failed != "":
		return nil, &failure{reason: t.report.Failed}
	case step.Reviews != "" && (verdict == "" || verdict == crumb.Skipped):
		return nil, &failure{reason: "the review gave no verdict", output: t.output}
	case step.Phase == steps[0].Phase && isLastWork && verdict != crumb.Skipped && j.lacksWork():
		// No review is paid for where landing could only refuse.
		return nil, &failure{reason: changedNothing, output: t.output}
	}
	return payload, nil
}

const changedNothing = "it changed nothing"

// lacksWork reports whether the issue has nothing to show, and neither children nor a gate to speak for it.
func (j *job) lacksWork() bool {
	return j.work.isEmpty() && j.issue.ChildrenTotal == 0 && j.issue.Verify == nil
}
