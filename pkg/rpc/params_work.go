package rpc

import "github.com/crumbs-tracker/crumbs/pkg/crumb"

// Override is how a caller sets aside the checks on ending someone's work.
type Override struct {
	Force bool `json:"force,omitempty" help:"Go ahead although someone else holds it, it still waits, or its review or workflow says no. History shows this. A gate must pass all the same."`
	// ReviewLater is for the bd shim.
	ReviewLater bool `json:"review_later,omitempty" kong:"-" help:"Close by bd's rules, which look at no verdict and no workflow."`
}

// HeartbeatParams are the params of heartbeat.
type HeartbeatParams struct {
	IssueParams
	Projection
	Write
}

// RetryParams are the params of retry.
type RetryParams struct {
	Targets
	Note string `json:"note,omitempty" placeholder:"TEXT" help:"What the next agent should know. It is added as a comment."`
	Rehearsal
	Projection
	Write
}

// NextParams are the params of next.
type NextParams struct {
	ID string `json:"id,omitempty" arg:"" optional:"" help:"The issue. Without it, the one that claim --next would take."`
	Criteria
	Actor string          `json:"actor,omitempty" kong:"-" help:"Who would claim it."`
	Run   *crumb.Worktree `json:"run,omitempty" kong:"-" help:"Word it for an agent inside cr run, whose worktree is in this state."`
}

// TranscriptParams are the params of transcript.
type TranscriptParams struct {
	IssueParams
	Offset int64 `json:"offset,omitempty" kong:"-" help:"Start at this byte: the end that the last call gave."`
}

// TranscriptResult is the result of transcript.
type TranscriptResult struct {
	Text string `json:"text"`
	// End is the offset from which to ask for more.
	End int64 `json:"end"`
	// Final is set once no more is expected: the issue is finished or stuck.
	Final bool `json:"final"`
}

// NextResult is the result of next.
type NextResult struct {
	// Issue is the issue's id.
	Issue       string      `json:"issue"`
	Phase       crumb.Phase `json:"phase"`
	Attempt     int         `json:"attempt"`
	MaxAttempts int         `json:"max_attempts"`
	// Resumed means that the phase was started and never ended.
	Resumed bool   `json:"resumed"`
	Prompt  string `json:"prompt"`
}
