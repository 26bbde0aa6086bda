// Package workflow says where an issue stands, from a list of phases and the
// issue's records. Nothing about that is stored, so a workflow can be edited at
// any time. The package does no I/O, and knows nothing of the index.
package workflow

import (
	"slices"
	"strings"

	"github.com/crumbs-tracker/crumbs/pkg/crumb"
)

// DefaultAttempts is the max_attempts of a phase that names none.
const DefaultAttempts = 3

// MaxConflicts is how many merge conflicts in one round make an issue stuck.
const MaxConflicts = 5

// Steps are the phases of one workflow, in order. There is at least one.
type Steps []crumb.Step

// Index returns the place of a phase, or -1.
func (s Steps) Index(phase crumb.Phase) int {
	return slices.IndexFunc(s, func(step crumb.Step) bool { return step.Phase == phase })
}

// Record is what counts of a phase record.
type Record struct {
	Phase   crumb.Phase
	Status  crumb.PhaseStatus
	Verdict crumb.Verdict
	// Conflict marks a failure that is no fault of the work.
	Conflict bool
}

// Limit is a reason, that a record gives, for the issue to wait for a person.
type Limit uint8

// The limits.
const (
	NoLimit Limit = iota
	// OutOfAttempts is a failure of the last attempt.
	OutOfAttempts
	// OutOfReviews is a review's last attempt asking for changes.
	OutOfReviews
	// OutOfConflicts is the last conflict that is allowed.
	OutOfConflicts
	// Blocked is that verdict.
	Blocked
)

// Course is an issue's way through its workflow, in one round.
type Course struct {
	Steps Steps
	// Due is the place of the phase to do, or the number of steps once all are done.
	Due int
	// Running is set if that phase was started and has not ended.
	Running bool
	// used counts each phase's attempts that came to nothing.
	used      []int
	conflicts int
}

// Start returns the course of an issue that has no record yet.
func (s Steps) Start() *Course { return &Course{Steps: s, used: make([]int, len(s))} }

// Take moves the course on by one record, and says if that reaches a limit. A
// record of a phase that is not due yet, or is not in the workflow, changes nothing.
func (c *Course) Take(r Record) Limit {
	at := c.Steps.Index(r.Phase)
	if at < 0 || at > c.Due {
		return NoLimit
	}
	step := c.Steps[at]
	c.Due, c.Running = at, r.Status == crumb.Started
	switch {
	case c.Running:
	case r.Conflict:
		c.conflicts++
		if c.conflicts >= MaxConflicts {
			return OutOfConflicts
		}
	case r.Verdict == crumb.VerdictBlocked:
		return Blocked
	case r.Status == crumb.Failed || r.Verdict == crumb.NeedsChanges && step.Reviews == "":
		return c.useAttempt(at, OutOfAttempts)
	case r.Verdict == crumb.NeedsChanges:
		c.Due = c.Steps.Index(step.Reviews)
		c.used[c.Due]++
		return c.useAttempt(at, OutOfReviews)
	case r.Verdict == crumb.Approved || step.Reviews == "":
		c.Due++
	}
	return NoLimit
}

func (c *Course) useAttempt(at int, limit Limit) Limit {
	c.used[at]++
	if c.used[at] < c.Steps[at].MaxAttempts {
		return NoLimit
	}
	return limit
}

// Done reports whether every phase is done.
func (c *Course) Done() bool { return c.Due == len(c.Steps) }

// Step is the phase that is due, or the last once all are done.
func (c *Course) Step() crumb.Step { return c.Steps[min(c.Due, len(c.Steps)-1)] }

// WorkAhead lists the phases after the one that is due, reviews aside.
func (c *Course) WorkAhead() (phases []crumb.Phase) {
	for _, step := range c.Steps[min(c.Due+1, len(c.Steps)):] {
		if step.Reviews == "" {
			phases = append(phases, step.Phase)
		}
	}
	return phases
}

// Used counts the attempts at a phase that came to nothing.
func (c *Course) Used(phase crumb.Phase) int { return c.used[c.Steps.Index(phase)] }

// Position is the course as users see it. A review that allows more attempts
// than the phase that it sends back to, or a person who opens a stuck issue, grants one more.
func (c *Course) Position() crumb.Position {
	step := c.Step()
	p := crumb.Position{Phase: step.Phase, Attempt: c.Used(step.Phase) + 1, State: crumb.PhaseDue}
	p.MaxAttempts = max(step.MaxAttempts, p.Attempt)
	if c.Done() {
		p.State = crumb.PhaseDone
	} else if c.Running {
		p.State = crumb.PhaseRunning
	}
	return p
}

func (s Steps) String() string {
	names := make([]string, len(s))
	for i, step := range s {
		names[i] = string(step.Phase)
	}
	return strings.Join(names, ", ")
}

// Plain is the workflow of a run whose config has none for tasks.
func Plain(review bool) crumb.Workflow {
	steps := Steps{{Phase: crumb.Cook, MaxAttempts: DefaultAttempts}}
	if review {
		steps = append(steps, crumb.Step{Phase: crumb.Serve, Reviews: crumb.Cook, MaxAttempts: DefaultAttempts})
	}
	return crumb.Workflow{For: crumb.Task, Steps: steps}
}
