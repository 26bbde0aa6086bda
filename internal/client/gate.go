package client

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"time"

	"github.com/crumbs-tracker/crumbs/internal/client/git"
	"github.com/crumbs-tracker/crumbs/internal/client/shell"
	"github.com/crumbs-tracker/crumbs/internal/store"
	"github.com/crumbs-tracker/crumbs/pkg/crumb"
	"github.com/crumbs-tracker/crumbs/pkg/rpc"
)

const defaultTimeout = 10 * time.Minute

// Gates says how to run gates. They run in the project's folder, and the zero value shows nothing.
type Gates struct {
	Timeout time.Duration
	// Output, if not nil, gets all that the command prints.
	Output io.Writer
	// Starting, if not nil, is called before a command runs. The command is in a
	// group of its own, which gets no signal from the terminal.
	Starting func(crumb.Gate)
}

// Close closes issues, and runs the gates that stand in the way, as far as the
// first that fails. It adds their outcomes to params.
func (c *Client) Close(ctx context.Context, params *rpc.CloseParams, gates Gates) (rpc.JSON, error) {
	result, err := rpc.Close.CallRaw(ctx, c, params)
	// The gates can change while they run, but not for ever.
	for try := 0; try < 3 && crumb.IsKind(err, crumb.VerifyRequired); try++ {
		if err := c.runAll(ctx, crumb.AsError(err).Gates, gates, params); err != nil {
			return nil, err
		}
		// The caller's role has allowed all but these outcomes, and they are this client's word.
		result, err = rpc.Close.CallRaw(rpc.As(ctx, rpc.UserRole), c, params)
	}
	return result, err
}

func (c *Client) runAll(ctx context.Context, due []crumb.Gate, gates Gates, params *rpc.CloseParams) error {
	for _, g := range due {
		if err := c.CheckTrust(g); err != nil {
			return err
		}
	}
	for _, g := range due {
		run, err := c.run(ctx, g, gates)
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

// VerifyResult is a run of an issue's gate.
type VerifyResult struct {
	ID     string `json:"id"`
	Passed bool   `json:"passed"`
	crumb.GateRun
	Issue crumb.View `json:"-"`
}

// Verify runs an issue's gate, and records nothing. A gate that fails is no error.
// With trust, which must be a person's word, its command goes on this clone's trust list first.
func (c *Client) Verify(ctx context.Context, id string, trust bool, gates Gates) (result VerifyResult, err error) {
	issue, err := rpc.Progress.Call(ctx, c, &rpc.ViewParams{IssueParams: rpc.IssueParams{ID: id}})
	if err != nil {
		return result, err
	}
	if issue.Verify == nil {
		return result, crumb.Errorf(crumb.Refused, "%s has no verify command", issue.ID).WithHint("give it one with: cr update %s --verify COMMAND", issue.ID)
	}
	g := crumb.Gate{ID: issue.ID, Command: *issue.Verify}
	if trust {
		if err = c.refuseWorker("trust a gate"); err == nil {
			err = store.TrustListOf(c.ws).Add(g.Command)
		}
	} else {
		err = c.CheckTrust(g)
	}
	if err != nil {
		return result, err
	}
	run, err := c.run(ctx, g, gates)
	return VerifyResult{g.ID, err == nil && run.ExitStatus == 0, run, issue}, err
}

// CheckTrust refuses a gate that nobody on this clone has reviewed.
func (c *Client) CheckTrust(g crumb.Gate) error {
	if os.Getenv("CRUMBS_TRUST") == "all" || store.TrustListOf(c.ws).Has(g.Command) {
		return nil
	}
	return crumb.Errorf(crumb.Untrusted, "the verify command of %s has not been reviewed on this clone: %q", g.ID, g.Command).
		WithHint("if it is safe to run, trust it with: cr verify %s --trust", g.ID)
}

// run runs a gate whose trust the caller has checked. It returns an error only
// if the command could not start or ctx ended, and then there is no outcome.
func (c *Client) run(ctx context.Context, g crumb.Gate, gates Gates) (crumb.GateRun, error) {
	if gates.Starting != nil {
		gates.Starting(g)
	}
	dir, timeout := c.ws.Tree, cmp.Or(gates.Timeout, defaultTimeout)
	run := crumb.GateRun{Command: g.Command}
	if c.ws.GitDir != "" {
		run.Commit = git.Head(ctx, dir)
	}
	limited, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	output := &tailWriter{tail: shell.Tail{Size: store.TailSize}, copy: gates.Output}
	status, err := shell.Command{Script: g.Command, Dir: dir, Stdout: output, Stderr: output}.Run(limited)
	if ctx.Err() != nil || err != nil && limited.Err() == nil {
		return crumb.GateRun{}, fmt.Errorf("the gate of %s did not finish: %w", g.ID, cmp.Or(context.Cause(ctx), err))
	}
	if err != nil {
		status = shell.TimedOut
		_, _ = fmt.Fprintf(output, "\ncr: the gate timed out after %v; allow more with --timeout\n", timeout)
	}
	run.ExitStatus, run.Output = status, store.Tail(string(output.tail.Kept))
	return run, nil
}

// tailWriter keeps the end of what is written to it, and copies all of it.
type tailWriter struct {
	tail shell.Tail
	copy io.Writer
}

func (w *tailWriter) Write(p []byte) (int, error) {
	if w.copy != nil {
		_, _ = w.copy.Write(p) // a closed stderr must not fail the gate
	}
	return w.tail.Write(p)
}
