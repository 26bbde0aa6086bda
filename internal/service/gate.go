package service

import (
	"context"
	"fmt"
	"strings"

	"github.com/crumbs-tracker/crumbs/internal/event"
	"github.com/crumbs-tracker/crumbs/internal/gate"
	"github.com/crumbs-tracker/crumbs/internal/index"
	"github.com/crumbs-tracker/crumbs/internal/store"
	"github.com/crumbs-tracker/crumbs/pkg/crumb"
	"github.com/crumbs-tracker/crumbs/pkg/rpc"
)

// gateOf returns the issue's verify command, or "".
func gateOf(n *index.Node) string { return value(n.Text().Verify, "") }

// trustGiven puts a command that the user has just typed on the trust list.
func (s *Service) trustGiven(ctx context.Context, command *string) {
	if value(command, "") == "" {
		return
	}
	if err := s.trust().Add(*command); err != nil {
		rpc.Warn(ctx, crumb.Warning{
			Message: "could not put the verify command on the trust list: " + err.Error(),
			Hint:    "to run it all the same, set CRUMBS_TRUST=all",
		})
	}
}

// tryGates records the outcome of each issue's gate, and reports whether all
// passed. It asks for the gates to be run if an outcome is missing or is that
// of another command, unless one has already failed.
func (s *Service) tryGates(e *edit, outcomes []rpc.GateOutcome) (passed bool, err error) {
	given := make(map[string]rpc.GateOutcome, len(outcomes))
	for _, o := range outcomes {
		if given[o.ID] = o; o.ExitStatus == nil {
			return false, crumb.Errorf(crumb.Invalid, "the outcome for %q has no exit_status", o.ID)
		}
	}
	var (
		unrun            []crumb.Gate
		passes, failures []*event.IssueEvent
	)
	for _, n := range e.nodes {
		command := gateOf(n)
		if command == "" {
			continue
		}
		if n.Exhausted() {
			return false, crumb.Errorf(crumb.Refused, "cannot close %s: its gate has used %d of %d attempts", n.ID, n.Attempts, n.MaxAttempts).
				WithHint("allow more with: cr update %s --attempts 0", n.ID)
		}
		outcome, ok := given[n.ID]
		if !ok || outcome.Command != command {
			unrun = append(unrun, crumb.Gate{ID: n.ID, Command: command, Trusted: s.trust().Has(command)})
			continue
		}
		line := event.NewIssueEvent(event.Gate, n.Ref())
		if line.GateRun = (&crumb.GateRun{Command: command, ExitStatus: *outcome.ExitStatus}); line.ExitStatus != 0 {
			line.Output, failures = gate.Tail(outcome.Output), append(failures, line)
		} else {
			passes = append(passes, line)
		}
	}
	if len(failures) == 0 && len(unrun) > 0 {
		err := crumb.Errorf(crumb.VerifyRequired, "%s closes only when its verify command exits 0: %s", unrun[0].ID, unrun[0].Command).
			WithHint("run each of gates that is trusted, and call close again with their outcomes")
		err.Gates, err.Command = unrun, unrun[0].Command
		return false, err
	}
	// A pass that closes nothing is not counted, or one issue's failures would use up another's attempts.
	counted := passes
	if len(failures) > 0 {
		counted = failures
	}
	for _, line := range counted {
		e.Add(line.UID, line)
	}
	return len(failures) == 0, nil
}

// gateFailure returns the error for the first failed gate that the write recorded.
func gateFailure(o *store.Outcome) error {
	for _, w := range o.Written {
		if w.Line.Kind != event.Gate {
			continue
		}
		if n, run := w.Issue, w.Line.Body().GateRun; run.ExitStatus != 0 {
			attempt := fmt.Sprint("attempt ", n.Attempts)
			if n.MaxAttempts > 0 {
				attempt += fmt.Sprint(" of ", n.MaxAttempts)
			}
			err := crumb.Errorf(crumb.VerifyFailed, "cannot close %s: its gate exited %d (%s): %s", n.ID, run.ExitStatus, attempt, strings.TrimSpace(run.Command))
			if n.Exhausted() {
				return err.WithHint("it is no longer ready; allow more attempts with: cr update %s --attempts 0", n.ID)
			}
			return err.WithHint("cr show has its output; to try it and use no attempt, run: cr verify %s", n.ID)
		}
	}
	return nil
}
