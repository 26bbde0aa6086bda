package crumb

// Workflow is the phases that one kind of issue passes through.
type Workflow struct {
	// For is the workflow's key in the config: task, bug, chore, feature or epic.
	For   Type   `json:"for"`
	Steps []Step `json:"phases"`
}

// Step is one phase of a workflow.
type Step struct {
	Phase Phase `json:"phase"`
	// Reviews is the phase that needs_changes sends the issue back to, if this one is a review.
	Reviews     Phase `json:"reviews,omitempty"`
	MaxAttempts int   `json:"max_attempts"`
	// Prompt is the path of a template that replaces the built-in prompt.
	Prompt string `json:"prompt,omitempty"`
	// Run and Timeout are for whoever runs the phase: the agent's command, and how long it may take.
	Run     string   `json:"run,omitempty"`
	Timeout Duration `json:"timeout,omitempty"`
}

// Position is where an issue stands in its workflow.
type Position struct {
	Phase       Phase      `json:"phase"`
	Attempt     int        `json:"attempt"`
	MaxAttempts int        `json:"max_attempts"`
	State       PhaseState `json:"state"`
}

// PhaseState says how far the phase of a Position has come.
type PhaseState string

// The states. Only the last phase is ever done.
const (
	PhaseDue     PhaseState = "due"
	PhaseRunning PhaseState = "running"
	PhaseDone    PhaseState = "done"
)

// Usage is what agents' work has cost.
type Usage struct {
	CostUSD float64 `json:"cost_usd"`
	Tokens  int64   `json:"tokens"`
}
