package runner

import (
	"time"

	"github.com/crumbs-tracker/crumbs/pkg/crumb"
)

// Kind says what an event tells of.
type Kind string

// The kinds.
const (
	// Working means that a worker has begun a step: a phase, or probe, setup, check, gate or landing.
	Working Kind = "working"
	// Completed and Failed end a phase. A failed check, gate or merge counts as the first phase's.
	Completed Kind = "completed"
	Failed    Kind = "failed"
	// Landed means that an issue is closed. It has no commit if it changed nothing.
	Landed Kind = "landed"
	Stuck  Kind = "stuck"
	// PassedOver names an issue that the run will not start, or has had to leave.
	PassedOver Kind = "passed_over"
	// Waiting says what holds up a worker, or the whole run.
	Waiting Kind = "waiting"
	// Idle means that a worker has no issue.
	Idle Kind = "idle"
	// Note is about the run as a whole.
	Note Kind = "note"
	// Ended is the kind of the summary.
	Ended Kind = "summary"
)

// Event is a step of a run.
type Event struct {
	Kind Kind      `json:"event"`
	At   time.Time `json:"at"`
	// Worker counts from 1.
	Worker  int    `json:"worker,omitempty"`
	Issue   string `json:"issue,omitempty"`
	Title   string `json:"title,omitempty"`
	Phase   string `json:"phase,omitempty"`
	Attempt int    `json:"attempt,omitempty"`
	Commit  string `json:"commit,omitempty"`
	Message string `json:"message,omitempty"`
}

// Item is an issue in a summary or a preview.
type Item struct {
	Issue  string `json:"issue"`
	Title  string `json:"title"`
	Commit string `json:"commit,omitempty"`
	// Why is set if it is stuck. Message says why it is unfinished, and Hint what to type.
	Why     crumb.StuckReason `json:"why,omitempty"`
	Message string            `json:"message,omitempty"`
	Hint    string            `json:"hint,omitempty"`
}

// Summary is how a run ended.
type Summary struct {
	Kind Kind `json:"event"`
	// Finished means that nothing in the filters is left.
	Finished bool   `json:"finished"`
	Into     string `json:"into"`
	Landed   []Item `json:"landed"`
	// Stuck and PassedOver need a person. Left are the other unfinished issues, and Filed those that the run's agents made.
	Stuck      []Item `json:"stuck"`
	PassedOver []Item `json:"passed_over"`
	Left       []Item `json:"left"`
	Filed      []Item `json:"filed"`
	// Stopped says why the run ended with work still to do.
	Stopped *crumb.Error `json:"stopped"`
	Usage   crumb.Usage  `json:"usage"`
	Seconds float64      `json:"seconds"`
	// Merge is the command that takes the branch's new work into the user's, if there is any to take.
	Merge string `json:"merge,omitempty"`
}

// Preview is what a run would do.
type Preview struct {
	Into      string           `json:"into"`
	Workers   int              `json:"workers"`
	Workflows []crumb.Workflow `json:"workflows"`
	// Ready would start at once, in this order. The rest is as in a summary.
	Ready      []Item `json:"ready"`
	Stuck      []Item `json:"stuck"`
	PassedOver []Item `json:"passed_over"`
	Left       []Item `json:"left"`
	// Prompt is that of the first agent.
	Prompt string `json:"prompt"`
}
