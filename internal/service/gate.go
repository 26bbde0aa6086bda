package service

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/crumbs-tracker/crumbs/internal/event"
	"github.com/crumbs-tracker/crumbs/internal/index"
	"github.com/crumbs-tracker/crumbs/internal/store"
	"github.com/crumbs-tracker/crumbs/pkg/crumb"
	"github.com/crumbs-tracker/crumbs/pkg/rpc"
)

// gateOf returns the issue's verify command, or "".
func gateOf(n *index.Node) string { return crumb.ValueOf(n.Text().Verify) }

// gateTry is a gate's line, and the output that the line leaves out.
type gateTry struct {
	issue  *index.Node
	line   *event.GateEvent
	output string
}

// tryGates records the outcome of each issue's gate, and returns those that
// failed. It asks for the gates to be run if an outcome is missing or is that
// of another command, unless one has already failed.
func (s *Service) tryGates(e *edit, outcomes []rpc.GateOutcome) (failures []gateTry, err error) {
	given := make(map[string]rpc.GateOutcome, len(outcomes))
	for _, o := range outcomes {
		given[o.ID] = o
		if o.ExitStatus == nil {
			return nil, crumb.Errorf(crumb.Invalid, "the outcome for %q has no exit_status", o.ID)
		}
		if o.Commit != "" && !crumb.IsCommit(o.Commit) {
			return nil, crumb.Errorf(crumb.Invalid, "the outcome for %q has a commit that is not a hash", o.ID).
				WithHint("give what git rev-parse HEAD prints, or leave it out")
		}
	}
	var (
		unrun  []crumb.Gate
		passes []gateTry
	)
	for _, n := range e.nodes {
		command := gateOf(n)
		if command == "" {
			continue
		}
		if n.Exhausted() {
			return nil, crumb.Errorf(crumb.Refused, "cannot close %s: its gate has used %d of %d attempts", n.ID, n.Attempts, n.MaxAttempts).
				WithHint("a person can allow more with: cr retry %s", n.ID)
		}
		outcome, ok := given[n.ID]
		if !ok || outcome.Command != command {
			unrun = append(unrun, crumb.Gate{ID: n.ID, Command: command, Trusted: s.trust().Has(command)})
			continue
		}
		try := gateTry{n, &event.GateEvent{
			IssueEvent: *event.NewIssueEvent(event.Gate, n.Ref()), Command: command, ExitStatus: *outcome.ExitStatus, Commit: outcome.Commit,
		}, outcome.Output}
		if try.line.ExitStatus != 0 {
			failures = append(failures, try)
		} else {
			passes = append(passes, try)
		}
	}
	if len(failures) == 0 && len(unrun) > 0 {
		err := crumb.Errorf(crumb.VerifyRequired, "%s closes only when its verify command exits 0: %s", unrun[0].ID, unrun[0].Command).
			WithHint("run each of gates that is trusted, and call close again with their outcomes")
		err.Gates, err.Command = unrun, unrun[0].Command
		return nil, err
	}
	// A pass that closes nothing is not counted, or one issue's failures would use up another's attempts.
	counted := passes
	if len(failures) > 0 {
		counted = failures
	}
	for _, try := range counted {
		e.Add(try.issue.UID, try.line)
	}
	return failures, nil
}

// keepOutputs saves what the failed gates printed. It does so before their
// lines are appended, so that whoever sees a line finds its output.
func (s *Service) keepOutputs(ctx context.Context, tx *store.Tx, failures []gateTry) error {
	if _, err := tx.Encode(); err != nil { // which gives the lines their event ids
		return err
	}
	for _, try := range failures {
		if err := s.store.Outputs().Keep(try.line.EventID, try.output); err != nil {
			rpc.Warn(ctx, crumb.Warning{
				Message: fmt.Sprintf("could not keep the output of the gate of %s: %v", try.issue.ID, err),
				Hint:    "to see it again, run: cr verify " + try.issue.ID,
			})
		}
	}
	return nil
}

// dropOlderOutputs leaves each issue whose gate the write tried with the output of its last try alone.
func (s *Service) dropOlderOutputs(o *store.Outcome) {
	for _, w := range o.Written {
		if w.Line.Kind == event.Gate {
			last := w.Issue.LastGate()
			_ = s.store.Outputs().Remove(slices.DeleteFunc(w.Issue.Lines(), func(l *event.Line) bool { return l == last || l.Kind != event.Gate })) // their number is bounded all the same
		}
	}
}

// gateFailure returns the error for the first failed gate that the write recorded.
func gateFailure(o *store.Outcome) error {
	for _, w := range o.Written {
		if w.Line.Kind != event.Gate {
			continue
		}
		if n, run := w.Issue, w.Line.GateRun(); run.ExitStatus != 0 {
			attempt := fmt.Sprint("attempt ", n.Attempts)
			if n.MaxAttempts > 0 {
				attempt += fmt.Sprint(" of ", n.MaxAttempts)
			}
			err := crumb.Errorf(crumb.VerifyFailed, "cannot close %s: its gate exited %d (%s): %s", n.ID, run.ExitStatus, attempt, strings.TrimSpace(run.Command))
			if n.Exhausted() {
				return err.WithHint("it is now stuck; a person can allow more attempts with: cr retry %s", n.ID)
			}
			return err.WithHint("cr show has its output; to try it and use no attempt, run: cr verify %s", n.ID)
		}
	}
	return nil
}

// trustWritten trusts the command that the caller gave, if the write's lines hold it.
func (s *Service) trustWritten(ctx context.Context, o *store.Outcome, given *string) {
	command := crumb.ValueOf(given)
	if command == "" || o.DryRun || !slices.ContainsFunc(o.Written, func(w index.Written) bool {
		var text event.Text
		text.Apply(w.Line)
		return crumb.ValueOf(text.Verify) == command
	}) {
		return
	}
	if err := s.trust().Add(command); err != nil {
		rpc.Warn(ctx, crumb.Warning{Message: err.Error(), Hint: crumb.AsError(err).Hint})
	}
}
