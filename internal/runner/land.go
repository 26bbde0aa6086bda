package runner

import (
	"cmp"
	"context"
	"strconv"
	"strings"

	"github.com/crumbs-tracker/crumbs/internal/codec"
	"github.com/crumbs-tracker/crumbs/internal/store"
	"github.com/crumbs-tracker/crumbs/pkg/crumb"
	"github.com/crumbs-tracker/crumbs/pkg/rpc"
)

// oneLine keeps an issue's text from adding lines, and so trailers, to a commit's message.
func oneLine(text string) string { return strings.Join(strings.Fields(codec.Printable(text)), " ") }

func (j *job) landingMessage() string {
	id := oneLine(j.issue.ID)
	return cmp.Or(oneLine(j.issue.Title), id) + "\n\nCrumbs-Issue: " + id + "\n" + j.roundTrailer()
}

// roundTrailer marks the one commit of this round of the issue.
func (j *job) roundTrailer() string {
	return "Crumbs-Round: " + store.WorkName(j.uid) + "/" + strconv.Itoa(j.issue.Round)
}

// land makes one try at putting the work on the branch and closing the issue. If what
// it stood on does not land, it returns with nothing changed, to be called again.
func (j *job) land(ctx context.Context) error {
	if failed, err := j.checkLandable(ctx); err != nil {
		return ignoreChangedGate(err)
	} else if failed != nil {
		return j.sendBack(ctx, failed)
	}
	checking, cancel := context.WithCancel(ctx)
	defer cancel()
	t, failed, err := j.enqueue(ctx, cancel)
	defer j.queue.leave(t, false)
	if failed == nil && err == nil {
		failed, err = j.test(checking, t)
	}
	if err != nil && (checking.Err() == nil || ctx.Err() != nil) {
		return err
	}
	if failed != nil {
		j.queue.leave(t, false) // those behind it need not wait to hear whose fault it is
	}
	j.say(Event{Kind: Working, Phase: "landing"})
	if counts, countErr := t.counts(ctx); !counts || err != nil {
		return countErr
	}
	if failed != nil {
		return j.sendBack(ctx, failed)
	}
	return j.finish(ctx, t)
}

// enqueue makes the commit that is to land, unless there is a conflict. Work that changes nothing waits for nobody.
func (j *job) enqueue(ctx context.Context, cancel context.CancelFunc) (t *ticket, failed *failure, err error) {
	if j.work.isEmpty() {
		tip, err := j.newestTip(ctx)
		return &ticket{base: tip, commit: tip}, nil, err
	}
	t, err = j.queue.join(cancel, func() (commit, error) {
		if tip, err := j.branch.tip(ctx); err != nil || tip.id != "" {
			return tip, err
		}
		return j.newestTip(ctx) // someone has deleted the branch
	}, func(base commit) (commit, error) {
		tree, conflicts, err := j.repo.apply(ctx, j.work, base)
		if conflicts != "" {
			failed = &failure{reason: "it conflicts with work that has landed on " + j.Into, output: conflicts, isConflict: true}
		}
		if failed != nil || err != nil {
			return commit{}, err
		}
		return j.repo.commit(ctx, tree, j.landingMessage(), true, base)
	})
	return t, failed, err
}

// checkLandable refuses early what no check could save.
func (j *job) checkLandable(ctx context.Context) (*failure, error) {
	if err := cmp.Or(j.client.CanClose(ctx, j.closing(commit{}, 0, "")), j.checkGate(j.issue)); err != nil || !j.lacksWork() {
		return nil, err
	}
	first, err := j.lastCompleted(ctx, func(step crumb.Step) bool { return step.Phase == j.steps()[0].Phase })
	if err == nil && outcomeOf(first.Payload).Verdict != crumb.Skipped {
		return &failure{reason: changedNothing}, nil
	}
	return nil, err
}

// test runs the check, if anything is to land, and the gate.
func (j *job) test(ctx context.Context, t *ticket) (failed *failure, err error) {
	site := &site{run: j.run, tree: j.tree.forChecks, issue: j.issue}
	if j.Check != "" && t.commit != t.base {
		failed, err = site.testAt(ctx, "check", j.Check, t.commit)
	}
	if j.issue.Verify != nil && failed == nil && err == nil {
		failed, err = site.testAt(ctx, "gate", *j.issue.Verify, t.commit)
	}
	return failed, err
}

// sendBack gives the issue to its first phase again. A parent that has none is stuck.
func (j *job) sendBack(ctx context.Context, f *failure) error {
	ctx = context.WithoutCancel(ctx)
	why := crumb.StuckOnFailures
	if f.step == "gate" {
		if _, err := rpc.Close.Call(ctx, j.client, j.closing(f.at, f.status, f.output)); !crumb.IsKind(err, crumb.VerifyFailed) {
			return ignoreChangedGate(err)
		}
		why, f.output = crumb.StuckOnGate, "" // it is kept with the gate's line
	}
	if needsAgent(j.issue) {
		return j.fail(ctx, j.steps()[0].Phase, f)
	}
	_, err := rpc.Update.Call(ctx, j.client, &rpc.UpdateParams{
		Targets: rpc.Targets{ID: j.id()}, Content: rpc.Content{Status: new(string(crumb.Blocked))}, Stuck: &crumb.Stuck{Why: why, Message: f.reason}, Write: j.write(),
	})
	return err
}
