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

// Worktree is what cr run has put in an agent's worktree.
type Worktree struct {
	// HasWork is set if HEAD is a commit of the work so far.
	HasWork bool `json:"has_work,omitempty"`
	// Conflicts are git's words for what went wrong when the branch was merged into that work.
	Conflicts string `json:"conflicts,omitempty"`
}

// WorkerRules tells an agent inside cr run what it may do.
const WorkerRules = "You are inside cr run, which has claimed your issue and will commit, land and close it. " +
	"You may read issues, comment, remember, file new issues and record your own phase. " +
	"You may not claim, close, release, update, force, retry, undo or erase, nor change or trust a gate."
