package rpc

import (
	"time"

	"github.com/crumbs-tracker/crumbs/internal/codec"
	"github.com/crumbs-tracker/crumbs/pkg/crumb"
)

// Write is what every write may say about itself.
type Write struct {
	Actor     string `json:"actor,omitempty" kong:"-" help:"Who is writing. The default is the name that the daemon runs under."`
	Claim     string `json:"claim,omitempty" kong:"-" help:"The token of your claim. Once that no longer stands, a write to its issue is refused."`
	RequestID string `json:"request_id,omitempty" kong:"-" help:"A random string of 16 to 64 characters. Sent again with the same one, a write that has landed is answered and not repeated."`
}

// Writer returns the Write of the params that embed it.
func (w *Write) Writer() *Write { return w }

// Content holds the fields of an issue that create and update share. A field
// that is nil is left as it is, and an empty value clears it.
type Content struct {
	Title       *string         `json:"title,omitempty" placeholder:"TEXT" help:"The title, up to 500 characters."`
	Description *string         `json:"description,omitempty" short:"d" placeholder:"TEXT" help:"What is to be done, and why."`
	Type        *string         `json:"type,omitempty" short:"t" help:"epic, feature, task (the default), bug or chore."`
	Priority    *crumb.Priority `json:"priority,omitempty" short:"p" placeholder:"0-4" help:"0 (most urgent) to 4; the default is 2."`
	Status      *string         `json:"status,omitempty" short:"s" help:"open, in_progress, blocked, deferred, closed, pinned or hooked."`
	Parent      *string         `json:"parent,omitempty" placeholder:"ID" help:"The epic or feature above it."`
	DependsOn   crumb.List      `json:"depends_on,omitempty" placeholder:"ID,…" help:"Issues that must be finished first."`
	Label       crumb.List      `json:"label,omitzero" short:"l" aliases:"labels" help:"Its labels, in place of any that it has."`
	Assignee    *string         `json:"assignee,omitempty" short:"a" placeholder:"NAME" help:"Who is to do it."`
	CloseReason *string         `json:"close_reason,omitempty" placeholder:"TEXT" help:"Why it was closed."`

	UserStory          *string    `json:"user_story,omitempty" placeholder:"TEXT" group:"Plan" help:"As a …, I want …, so that …"`
	AcceptanceCriteria crumb.List `json:"acceptance_criteria,omitzero" sep:"none" aliases:"acceptance" placeholder:"TEXT" group:"Plan" help:"What must hold when it is done; one for each."`
	Deliverables       crumb.List `json:"deliverables,omitzero" sep:"none" placeholder:"TEXT" group:"Plan" help:"What it produces; one for each."`
	Design             *string    `json:"design,omitempty" placeholder:"TEXT" group:"Plan" help:"How it is to be built."`
	Notes              *string    `json:"notes,omitempty" placeholder:"TEXT" group:"Plan" help:"Anything else worth knowing."`

	TestSpec        *string `json:"test_spec,omitempty" placeholder:"PATH" group:"Artifacts" help:"Path of its test specification."`
	FeatureSpec     *string `json:"feature_spec,omitempty" placeholder:"PATH" group:"Artifacts" help:"Path of its feature file."`
	AcceptanceDoc   *string `json:"acceptance_doc,omitempty" placeholder:"PATH" group:"Artifacts" help:"Path of its acceptance report."`
	PlanningContext *string `json:"planning_context,omitempty" placeholder:"PATH" group:"Artifacts" help:"Path of the planning notes."`
	EpicBranch      *string `json:"epic_branch,omitempty" placeholder:"BRANCH" group:"Artifacts" help:"The git branch of the epic."`
	ExternalRef     *string `json:"external_ref,omitempty" placeholder:"REF" group:"Artifacts" help:"Its name in another tracker."`

	DeferUntil       *crumb.Date  `json:"defer_until,omitempty" aliases:"defer" placeholder:"DATE" group:"Schedule" help:"Not ready before this: a date, tomorrow, friday, +2d or +6mo."`
	DueAt            *crumb.Date  `json:"due_at,omitempty" aliases:"due" placeholder:"DATE" group:"Schedule" help:"When it is due."`
	EstimatedMinutes *crumb.Count `json:"estimated_minutes,omitempty" aliases:"estimate" placeholder:"N" group:"Schedule" help:"How long it should take."`

	Verify      *string      `json:"verify,omitempty" placeholder:"COMMAND" group:"Gate" help:"A shell command that must exit 0 before it closes."`
	Attempts    *crumb.Count `json:"attempts,omitempty" placeholder:"N" group:"Gate" help:"Tries of the gate so far; 0 resets them."`
	MaxAttempts *crumb.Count `json:"max_attempts,omitempty" placeholder:"N" group:"Gate" help:"After this many tries it stops being ready."`
}

// CreateParams are the params of create.
type CreateParams struct {
	Content
	ID   string     `json:"id,omitempty" placeholder:"NEW" help:"Its id, in place of a generated one."`
	Deps crumb.List `json:"deps,omitempty" placeholder:"TYPE:ID,…" help:"Dependencies of any type, such as discovered-from:ID. An id alone blocks it."`
	Projection
	Write
}

// UpdateParams are the params of update.
type UpdateParams struct {
	Targets
	Content
	AddLabel    crumb.List   `json:"add_label,omitempty" placeholder:"LABEL" help:"Labels to add."`
	RemoveLabel crumb.List   `json:"remove_label,omitempty" placeholder:"LABEL" help:"Labels to remove."`
	AppendNotes *string      `json:"append_notes,omitempty" placeholder:"TEXT" help:"Add this to its notes, on a new line."`
	IfUpdatedAt *time.Time   `json:"if_updated_at,omitempty" kong:"-" help:"Change nothing unless every issue has this updated_at."`
	IfStatus    string       `json:"if_status,omitempty" placeholder:"STATUS" help:"Change nothing unless every issue has this status."`
	Stuck       *crumb.Stuck `json:"stuck,omitempty" kong:"-" help:"With the status blocked: why (gate, failures, review or blocked) and a message, for whoever sees to it."`
	Override
	Rehearsal
	Projection
	Write
}

// IssuesParams names the issues of a write that needs nothing else.
type IssuesParams struct {
	Targets
	Force bool `json:"force,omitempty" kong:"-" help:"Delete them although someone else holds one."`
	Rehearsal
	Projection
	Write
}

// CloseParams are the params of close.
type CloseParams struct {
	Targets
	Reason       string `json:"reason,omitempty" short:"r" aliases:"close-reason" placeholder:"TEXT" help:"Why they are closed."`
	WithChildren bool   `json:"with_children,omitempty" help:"Close their unfinished descendants too."`
	Dropped      bool   `json:"dropped,omitempty" help:"Give up on them. No gate is run, and no review is needed."`
	DuplicateOf  string `json:"duplicate_of,omitempty" placeholder:"ID" help:"Close them as duplicates of this issue, to which their dependents move."`
	Override
	Outcomes []GateOutcome `json:"outcomes,omitempty" kong:"-" help:"The id, command, exit_status and output of each gate that a verify_required error named."`
	Rehearsal
	Projection
	Write
}

// GateOutcome is the result of running an issue's verify command.
type GateOutcome struct {
	ID      string `json:"id"`
	Command string `json:"command"`
	// ExitStatus has no default, so that leaving it out cannot pass a gate.
	ExitStatus *int `json:"exit_status"`
	// Commit is the HEAD of the work tree where it ran, in hexadecimal.
	Commit string `json:"commit,omitempty"`
	// Output stays on this clone.
	Output string `json:"output,omitempty"`
}

// ClaimParams are the params of claim.
type ClaimParams struct {
	ID     string         `json:"id,omitempty" arg:"" optional:"" help:"The issue to claim."`
	Next   bool           `json:"next,omitempty" help:"Claim the first ready issue that has no unfinished child and is not someone else's, or one whose lease has lapsed."`
	Stale  crumb.Duration `json:"stale,omitempty" placeholder:"D" help:"Also take over an issue in progress whose holder has written nothing for this long, such as 2h."`
	Lease  crumb.Duration `json:"lease,omitempty" placeholder:"D" help:"Let the claim lapse after this long, such as 10m, unless heartbeat renews it."`
	Resume bool           `json:"resume,omitempty" help:"Take up your own claim, if you have one, under a new token. That shuts out the process that had the old one."`
	Criteria
	Projection
	Write
}

// ReleaseParams are the params of release.
type ReleaseParams struct {
	IssueParams `kong:"-"`
	IDs         []string `json:"ids,omitempty" arg:"" name:"id" help:"The issues' ids, to release several."`
	Failed      bool     `json:"failed,omitempty" help:"Count it as a failure. The third makes the issue stuck."`
	Reason      string   `json:"reason,omitempty" short:"r" placeholder:"TEXT" help:"Why, for the next agent."`
	Force       bool     `json:"force,omitempty" help:"Release it although someone else holds it."`
	Rehearsal
	Projection
	Write
}

// DepParams names a dependency.
type DepParams struct {
	ID        string `json:"id,omitempty" arg:"" name:"issue" help:"The issue that depends."`
	Issue     string `json:"issue,omitempty" kong:"-" help:"Another name for id."`
	DependsOn string `json:"depends_on" arg:"" help:"The issue that it depends on."`
	Type      string `json:"type,omitempty" short:"t" help:"blocks (the default when adding), conditional-blocks, waits-for, parent-child, relates_to, discovered-from, replies-to, duplicates or supersedes."`
	Write
}

// DepAddParams are the params of dep.add.
type DepAddParams struct {
	DepParams
	Gate string `json:"gate,omitempty" help:"For waits-for: all-children (the default) or any-children."`
}

// CommentParams are the params of comment.add.
type CommentParams struct {
	IssueParams
	Text string `json:"text" arg:"" help:"The comment. One that starts like PHASE: COOK also gives a phase record."`
	Write
}

// PhaseParams are the params of phase.start, phase.complete and phase.fail.
type PhaseParams struct {
	IssueParams
	Phase    string    `json:"phase" arg:"" help:"A phase of the issue's workflow or, if it has none, prep, cook, serve, tidy, plate or close-service."`
	Reason   string    `json:"reason,omitempty" short:"r" placeholder:"TEXT" help:"Why the phase failed."`
	Cost     float64   `json:"cost,omitempty" placeholder:"USD" help:"What it cost, in dollars."`
	Tokens   int64     `json:"tokens,omitempty" placeholder:"N" help:"How many tokens it used."`
	Commit   string    `json:"commit,omitempty" kong:"-" help:"The commit that holds the work, in hexadecimal."`
	Conflict bool      `json:"conflict,omitempty" kong:"-" help:"The failure is a merge conflict. It uses no attempt, and the fifth makes the issue stuck."`
	Output   string    `json:"output,omitempty" kong:"-" help:"What the command that failed printed. It stays on this clone."`
	Payload  codec.Raw `json:"payload,omitempty" kong:"-" help:"What the phase found; * marks a required field. For cook: intent*, approach, files_changed[], tests_written[], findings[] of {category* (code, project, process), severity* (critical, high, medium, low), title*, description, file, filed_as}. For serve: verdict* (approved, needs_changes, blocked, skipped), blocking_issues (a count), summary, issues[] of {severity* (critical, major, minor, nit), description*, category, file, suggestion}. For tidy: commit_sha, issues_filed[], issues_closed[], epic_merged, push_status (success, failed, skipped). A workflow's own phase takes any object, in which verdict, summary and issues are as for serve."`
	Write
}
