package client

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"os/exec"
	"os/signal"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/crumbs-tracker/crumbs/internal/client/shell"
	"github.com/crumbs-tracker/crumbs/internal/store"
	"github.com/crumbs-tracker/crumbs/internal/workspace"
	"github.com/crumbs-tracker/crumbs/pkg/crumb"
	"github.com/crumbs-tracker/crumbs/pkg/rpc"
)

const (
	// DefaultTimeout is how long a gate may run unless the caller says otherwise.
	DefaultTimeout = 10 * time.Minute
	// timedOut is the exit status of a gate that ran out of time, as with timeout(1).
	timedOut = 124
)

// Runner runs gates for one caller.
type Runner struct {
	Workspace *workspace.Workspace
	Timeout   time.Duration
	// Output, if not nil, gets all that the command prints.
	Output io.Writer
	// Starting, if not nil, is called before a command runs.
	Starting func(crumb.Gate)
}

// CheckTrust refuses a gate that nobody on this clone has reviewed.
func (r Runner) CheckTrust(g crumb.Gate) error {
	if os.Getenv("CRUMBS_TRUST") == "all" || store.TrustListOf(r.Workspace).Has(g.Command) {
		return nil
	}
	return crumb.Errorf(crumb.Untrusted, "the verify command of %s has not been reviewed on this clone: %q", g.ID, g.Command).
		WithHint("if it is safe to run, trust it with: cr verify %s --trust", g.ID)
}

// Run runs a gate whose trust the caller has checked. It returns an error only
// if the command could not start or ctx ended, and then there is no outcome.
func (r Runner) Run(ctx context.Context, g crumb.Gate) (crumb.GateRun, error) {
	if r.Starting != nil {
		r.Starting(g)
	}
	timeout := cmp.Or(r.Timeout, DefaultTimeout)
	// In a group of its own, the command does not get the terminal's signals.
	ctx, stop := signal.NotifyContext(ctx, os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	defer stop()
	commit := r.head(ctx)
	limited, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	output := &tailWriter{copy: r.Output}
	status, err := shell.Command{Script: g.Command, Dir: r.Workspace.Tree, Stdout: output, Stderr: output}.Run(limited)
	if ctx.Err() != nil || err != nil && limited.Err() == nil {
		return crumb.GateRun{}, fmt.Errorf("the gate of %s did not finish: %w", g.ID, cmp.Or(context.Cause(ctx), err))
	}
	run := crumb.GateRun{Command: g.Command, ExitStatus: status, Commit: commit}
	if err != nil {
		run.ExitStatus = timedOut
		_, _ = fmt.Fprintf(output, "\ncr: the gate timed out after %v; allow more with --timeout\n", timeout)
	}
	run.Output = store.Tail(string(output.tail))
	return run, nil
}

// head returns the commit that the caller's work tree is on, or "" if it has none.
func (r Runner) head(ctx context.Context) string {
	if r.Workspace.GitDir == "" {
		return ""
	}
	git := exec.CommandContext(ctx, "git", "-C", r.Workspace.Tree, "rev-parse", "--quiet", "--verify", "HEAD")
	// In a hook these may name another repository, or hold only in another folder.
	git.Env = slices.DeleteFunc(os.Environ(), func(entry string) bool {
		name, _, _ := strings.Cut(entry, "=")
		return name == "GIT_DIR" || name == "GIT_COMMON_DIR" || name == "GIT_WORK_TREE"
	})
	out, _ := git.Output() // a gate needs neither git nor a first commit
	if commit := strings.TrimSpace(string(out)); crumb.IsCommit(commit) {
		return commit
	}
	return ""
}

// Close closes issues, and runs the gates that stand in the way. It stops at the first that fails.
func (r Runner) Close(ctx context.Context, c rpc.Caller, params *rpc.CloseParams) (rpc.JSON, error) {
	// The gates can change while they run, but not for ever.
	for round := 0; ; round++ {
		result, err := rpc.Close.CallRaw(ctx, c, params)
		if !crumb.IsKind(err, crumb.VerifyRequired) || round == 3 {
			return result, err
		}
		gates := crumb.AsError(err).Gates
		for _, g := range gates {
			if err := r.CheckTrust(g); err != nil {
				return nil, err
			}
		}
		if err := r.runAll(ctx, gates, params); err != nil {
			return nil, err
		}
	}
}

func (r Runner) runAll(ctx context.Context, gates []crumb.Gate, params *rpc.CloseParams) error {
	for _, g := range gates {
		run, err := r.Run(ctx, g)
		if err != nil {
			return err
		}
		params.Outcomes = append(params.Outcomes, rpc.GateOutcome{ID: g.ID, Command: g.Command, ExitStatus: &run.ExitStatus, Commit: run.Commit, Output: run.Output})
		if run.ExitStatus != 0 {
			break
		}
	}
	return nil
}

// tailWriter keeps the end of what is written to it.
type tailWriter struct {
	tail []byte
	copy io.Writer
}

func (w *tailWriter) Write(p []byte) (int, error) {
	if w.tail = append(w.tail, p...); len(w.tail) > 2*store.TailSize {
		w.tail = append(w.tail[:0], w.tail[len(w.tail)-store.TailSize:]...)
	}
	if w.copy != nil {
		_, _ = w.copy.Write(p) // a closed stderr must not fail the gate
	}
	return len(p), nil
}
