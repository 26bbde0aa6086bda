package crumb

import (
	"strings"
	"time"

	"github.com/crumbs-tracker/crumbs/internal/codec"
)

// Phase is a step of an agent's work on an issue.
type Phase string

// The built-in phases, in the order in which a loop passes through them. A workflow may name others.
const (
	Prep         Phase = "prep"
	Cook         Phase = "cook"
	Serve        Phase = "serve"
	Tidy         Phase = "tidy"
	Plate        Phase = "plate"
	CloseService Phase = "close-service"
)

// NormalPhase is the spelling under which a phase is compared and shown.
func NormalPhase(s string) Phase {
	name := Phase(strings.ToLower(strings.TrimSpace(s)))
	if name == "close_service" {
		return CloseService
	}
	return name
}

// Phases lists the built-in phases.
func Phases() []Phase { return []Phase{Prep, Cook, Serve, Tidy, Plate, CloseService} }

// PhaseStatus says whether a record opens or finishes an attempt.
type PhaseStatus string

// The statuses of a phase record.
const (
	Started   PhaseStatus = "started"
	Completed PhaseStatus = "completed"
	Failed    PhaseStatus = "failed"
)

// PhaseStatuses lists the statuses of a phase record.
func PhaseStatuses() []PhaseStatus { return []PhaseStatus{Started, Completed, Failed} }

// Verdict is the outcome of a review.
type Verdict string

// The verdicts. Skipped leaves the one before it standing.
const (
	Approved       Verdict = "approved"
	NeedsChanges   Verdict = "needs_changes"
	VerdictBlocked Verdict = "blocked"
	Skipped        Verdict = "skipped"
)

// Verdicts lists the verdicts.
func Verdicts() []Verdict { return []Verdict{Approved, NeedsChanges, VerdictBlocked, Skipped} }

// PhaseRecord says that an attempt at a phase started, completed or failed.
type PhaseRecord struct {
	ID        string      `json:"id"`
	IssueID   string      `json:"issue_id"`
	Phase     Phase       `json:"phase"`
	Status    PhaseStatus `json:"status"`
	Attempt   int         `json:"attempt"`
	Timestamp time.Time   `json:"timestamp"`
	// Payload is a CookPayload, ServePayload or TidyPayload, the object of a workflow's own phase, or null.
	Payload codec.Raw `json:"payload"`
	// Reason says why the phase failed.
	Reason string `json:"reason,omitempty"`
	Usage  *Usage `json:"usage,omitempty"`
	// Commit holds the work, if cr run wrote the record. Conflict marks a failure that used no attempt.
	Commit   string `json:"commit,omitempty"`
	Conflict bool   `json:"conflict,omitempty"`
	// PassedOver marks a record that was written under a claim that had lost. Only its usage counts.
	PassedOver bool `json:"passed_over,omitempty"`
}

// LastVerdict is the review that stands for an issue.
type LastVerdict struct {
	IssueID   string    `json:"issue_id"`
	Attempt   int       `json:"attempt"`
	Timestamp time.Time `json:"timestamp"`
	ServePayload
}
