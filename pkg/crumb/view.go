package crumb

import (
	"time"

	"github.com/crumbs-tracker/crumbs/internal/codec"
)

// View is an issue with what follows from the issues around it. But for the last few, every key is
// always present in its JSON: lists are empty and the rest is null when unset.
type View struct {
	ID          string    `json:"id"`
	UID         string    `json:"uid"`
	Title       string    `json:"title"`
	Description string    `json:"description"`
	Type        Type      `json:"issue_type"`
	Status      Status    `json:"status"`
	Priority    Priority  `json:"priority"`
	Parent      *string   `json:"parent"`
	CloseReason *string   `json:"close_reason"`
	CreatedAt   time.Time `json:"created_at"`
	UpdatedAt   time.Time `json:"updated_at"`

	UserStory          *string  `json:"user_story"`
	AcceptanceCriteria []string `json:"acceptance_criteria"`
	Deliverables       []string `json:"deliverables"`
	Design             *string  `json:"design"`
	Notes              *string  `json:"notes"`

	TestSpec        *string `json:"test_spec"`
	FeatureSpec     *string `json:"feature_spec"`
	AcceptanceDoc   *string `json:"acceptance_doc"`
	PlanningContext *string `json:"planning_context"`
	EpicBranch      *string `json:"epic_branch"`

	Labels           []string   `json:"labels"`
	Assignee         *string    `json:"assignee"`
	DeferUntil       *time.Time `json:"defer_until"`
	DueAt            *time.Time `json:"due_at"`
	EstimatedMinutes *int       `json:"estimated_minutes"`
	ExternalRef      *string    `json:"external_ref"`

	Verify      *string `json:"verify"`
	Attempts    int     `json:"attempts"`
	MaxAttempts *int    `json:"max_attempts"`

	Depth          int        `json:"depth"`
	EpicAncestor   *string    `json:"epic_ancestor"`
	ChildrenTotal  int        `json:"children_total"`
	ChildrenClosed int        `json:"children_closed"`
	ProgressPct    int        `json:"progress_pct"`
	CloseEligible  bool       `json:"close_eligible"`
	Ready          bool       `json:"ready"`
	BlockedBy      []string   `json:"blocked_by"`
	CurrentPhase   *Phase     `json:"current_phase"`
	Attempt        int        `json:"attempt"`
	LastVerdict    *Verdict   `json:"last_verdict"`
	VerdictSummary *string    `json:"verdict_summary"`
	HasRework      bool       `json:"has_rework"`
	ClosedAt       *time.Time `json:"closed_at"`

	Claim      *Claim      `json:"claim"`
	Resolution *Resolution `json:"resolution"`
	Stuck      *Stuck      `json:"stuck"`
	Workflow   *Position   `json:"workflow"`
	// Usage includes that of the descendants.
	Usage *Usage `json:"usage"`

	// These are given only if fields names them. Unblocks counts the unfinished issues that cannot
	// start before this one is finished, and Match is where a search found its words.
	Unblocks     int          `json:"unblocks,omitempty"`
	Dependencies []Dependency `json:"dependencies,omitempty"`
	Match        *Match       `json:"match,omitempty"`
}

// Match is a piece of the text in which a search found a word that the title lacks.
type Match struct {
	Field string `json:"field"`
	Text  string `json:"text"`
}

// Brief names an issue, and says how it stands.
type Brief struct {
	ID       string   `json:"id"`
	Title    string   `json:"title"`
	Type     Type     `json:"issue_type"`
	Status   Status   `json:"status"`
	Priority Priority `json:"priority"`
	Assignee string   `json:"assignee,omitempty"`
	Blocked  bool     `json:"blocked,omitempty"`
	Stuck    *Stuck   `json:"stuck,omitempty"`
	// Resolution is set once it is closed.
	Resolution Resolution `json:"resolution,omitempty"`
}

// Commit is a git commit whose message names an issue.
type Commit struct {
	Hash    string    `json:"hash"`
	Author  string    `json:"author"`
	At      time.Time `json:"at"`
	Subject string    `json:"subject"`
}

// Detail is what show returns.
type Detail struct {
	View
	// NotReady says in words why an open issue is not ready.
	NotReady     *string      `json:"not_ready"`
	LastGate     *GateRun     `json:"last_gate"`
	Dependencies []Dependency `json:"dependencies"`
	Dependents   []Dependency `json:"dependents"`
	Comments     []Comment    `json:"comments"`
	Children     []Brief      `json:"children"`
	// Commits are added by cr, when it is asked to, since finding them runs git.
	Commits []Commit `json:"commits,omitzero"`
	// Round counts from 1, and goes up with each reopening and retry.
	Round int `json:"round"`
	// LastFailure is the last phase to end, if it failed.
	LastFailure *PhaseFailure `json:"last_failure"`
	// WorkRef is the git ref at which this clone keeps work that has not landed.
	WorkRef *string `json:"work_ref"`
}

// PhaseFailure says why a phase failed.
type PhaseFailure struct {
	Phase  Phase  `json:"phase"`
	Reason string `json:"reason"`
	// Output is the tail of what the command printed, on the clone where it ran.
	Output string `json:"output"`
}

// Branch is one row of a tree. Trees are flat lists in drawing order, so that
// no depth of hierarchy or chain can overflow a JSON reader.
type Branch struct {
	View
	// Level is 0 for a root, and one more than the row that it hangs from.
	Level int `json:"level"`
	// Via is the type of the edge that leads here, if an edge does.
	Via *DepType `json:"via"`
	// Repeat marks an issue whose own branches are listed at another row.
	Repeat bool `json:"repeat"`
}

// Comment is a remark on an issue.
type Comment struct {
	Author    string    `json:"author"`
	Text      string    `json:"text"`
	CreatedAt time.Time `json:"created_at"`
}

// GateRun is one try of an issue's verify command.
type GateRun struct {
	Command    string `json:"command"`
	ExitStatus int    `json:"exit_status"`
	// Commit is the HEAD of the work tree where it ran, if that is known.
	Commit string `json:"commit,omitempty"`
	// Output is the tail of what a failing command printed.
	Output string `json:"output"`
	// OutputElsewhere marks a failure whose output is not given, because it stays where the command ran.
	OutputElsewhere bool `json:"output_elsewhere,omitempty"`
}

// HistoryEntry is one event of an issue.
type HistoryEntry struct {
	EventID string `json:"event_id"`
	// Type is mutation, import, comment, gate, renewal, undo, erasure, dependency or phase.
	Type  string    `json:"event_type"`
	Actor string    `json:"actor"`
	At    time.Time `json:"at"`
	// Applied is false for a change of status that lost to an earlier one, and for a line written under a claim that had lost.
	Applied bool `json:"applied"`
	// Op names the write that it is part of, and Undone says that an undo has taken it back.
	Op     string `json:"op"`
	Undone bool   `json:"undone,omitempty"`
	// Diff, if it was asked for, has a unified diff of each text that the event changed.
	Diff string `json:"diff,omitempty"`
	// Event is the line as it is stored.
	Event codec.Raw `json:"event"`
}

// Stats counts the issues of a project, tombstones aside.
type Stats struct {
	Total      int `json:"total"`
	Open       int `json:"open"`
	InProgress int `json:"in_progress"`
	Closed     int `json:"closed"`
	// Ready, Blocked and Stuck are the lengths of those lists.
	Ready    int            `json:"ready"`
	Blocked  int            `json:"blocked"`
	Stuck    int            `json:"stuck"`
	ByStatus map[Status]int `json:"by_status"`
	ByType   map[Type]int   `json:"by_type"`
}

// Percent is done out of total, rounded half up, and 100 only when all is done.
func Percent(done, total int) int {
	if total == 0 {
		return 0
	}
	pct := (200*done + total) / (2 * total)
	if done < total {
		return min(pct, 99)
	}
	return pct
}

// Change tells a subscriber which issues to look at again.
type Change struct {
	// Cursor resumes the stream after this change.
	Cursor      string   `json:"cursor"`
	IDs         []string `json:"ids"`
	BecameReady []string `json:"became_ready"`
	// Reset means that changes were missed, so anything may have changed.
	Reset bool `json:"reset,omitempty"`
}

// LabelCount is a label, and how many issues have it.
type LabelCount struct {
	Label string `json:"label"`
	Count int    `json:"count"`
}
