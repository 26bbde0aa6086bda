package runner

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"
	"sync"

	"github.com/crumbs-tracker/crumbs/pkg/crumb"
)

// prepare makes the branch and the worktrees, and refuses to start if the check or an agent fails before any work.
func (d *dispatcher) prepare(ctx context.Context) error {
	tip, err := d.branch.takeIn(ctx)
	if err != nil {
		return err
	}
	// One after the other: a git that comes upon a worktree half made fails.
	for number := range d.Workers {
		tree, err := d.repo.addWorktree(ctx, number+1, "", tip)
		if err != nil {
			return err
		}
		d.idle = append(d.idle, tree)
		tree.forChecks, err = d.repo.addWorktree(ctx, tree.number, "-check", tip)
		if err != nil {
			return err
		}
	}
	var trials []func(*worktree) error
	if d.Check != "" {
		trials = append(trials, func(tree *worktree) error { return d.tryCheck(ctx, tree.forChecks, tip) })
	}
	for _, script := range d.scripts() {
		trials = append(trials, func(tree *worktree) error { return d.tryAgent(ctx, tree, tip, script) })
	}
	// The first checkout of a worktree is the slow one, so the workers that have no trial make it meanwhile.
	var all sync.WaitGroup
	errs := make([]error, len(d.idle))
	for i, tree := range d.idle {
		all.Go(func() {
			if i >= len(trials) {
				errs[i] = tree.reset(ctx, tip)
			}
			for t := i; t < len(trials) && errs[i] == nil; t += len(d.idle) {
				errs[i] = trials[t](tree)
			}
			d.tell(Event{Kind: Idle, Worker: tree.number})
		})
	}
	all.Wait()
	err = cmp.Or(errs...)
	d.isPrepared = err == nil
	return err
}

// scripts lists the agents' commands, each once.
func (r *run) scripts() (scripts []string) {
	for _, w := range r.workflows.All {
		for _, step := range w.Steps {
			if script := cmp.Or(step.Run, r.agent); !slices.Contains(scripts, script) {
				scripts = append(scripts, script)
			}
		}
	}
	return scripts
}

func (r *run) tryCheck(ctx context.Context, tree *worktree, tip commit) error {
	failed, err := (&site{run: r, tree: tree}).testAt(ctx, "check", r.Check, tip)
	if failed != nil {
		return failed.before("the run did not start", r.mendHint())
	}
	return err
}

func (r *run) tryAgent(ctx context.Context, tree *worktree, tip commit, script string) error {
	failed, err := (&site{run: r, tree: tree}).probe(ctx, script, tip)
	if failed != nil && failed.step == "setup" {
		return failed.before("the run did not start", r.mendHint())
	} else if failed != nil {
		return failed.before("the run did not start", "see that the agent is logged in, reads its prompt from stdin, and may write in its folder")
	}
	return err
}

func (r *run) mendHint() string {
	return "work could never land; mend " + r.Into + " or the command first"
}

// before words a failure that ends the run, with the last lines of its output.
func (f *failure) before(outcome, hint string) error {
	lines := strings.Split(strings.TrimSpace(f.output), "\n")
	return crumb.Errorf(crumb.Failure, "%s", strings.TrimSpace(outcome+": "+f.reason+"\n"+strings.Join(lines[max(0, len(lines)-12):], "\n"))).WithHint("%s", hint)
}

// removeWorktrees leaves nothing of the run in git worktree list, but for a worktree whose work could not be saved.
func (d *dispatcher) removeWorktrees() {
	var all sync.WaitGroup
	errs := make([]error, len(d.idle))
	for i, tree := range d.idle {
		all.Go(func() {
			errs[i] = tree.forChecks.remove()
			if tree.unsaved == nil {
				errs[i] = errors.Join(errs[i], tree.remove())
			}
		})
	}
	all.Wait()
	if err := errors.Join(errs...); err != nil {
		d.tell(Event{Kind: Note, Message: "a worktree could not be removed: " + err.Error()})
	}
}
