package crumb

import "time"

// Claim says who holds an issue.
type Claim struct {
	// Token is the id of the event that made the claim.
	Token string    `json:"token"`
	Actor string    `json:"actor"`
	Since time.Time `json:"since"`
	// ExpiresAt is null for a claim with no lease. One that has expired stands until it is taken over or renewed.
	ExpiresAt *time.Time `json:"expires_at"`
	Expired   bool       `json:"expired"`
}

// Resolution says how an issue came to be closed.
type Resolution string

// The resolutions.
const (
	Done      Resolution = "done"
	Dropped   Resolution = "dropped"
	Duplicate Resolution = "duplicate"
)

// Stuck says why an issue will not move without a person.
type Stuck struct {
	Why     StuckReason `json:"why"`
	Message string      `json:"message"`
}

// StuckReason is the kind of thing that an issue is stuck on.
type StuckReason string

// The reasons for being stuck.
const (
	// StuckOnGate means that its gate has no attempts left.
	StuckOnGate StuckReason = "gate"
	// StuckOnFailures means that it was released as failed too often, or that a phase used up its attempts.
	StuckOnFailures StuckReason = "failures"
	// StuckOnReview means that a review said blocked, or asked for changes too often.
	StuckOnReview StuckReason = "review"
	// StuckAsBlocked means that someone set that status.
	StuckAsBlocked StuckReason = "blocked"
	// StuckInDeadlock means that it is part of a cycle of waiting.
	StuckInDeadlock StuckReason = "deadlock"
)

// StoredReasons lists the reasons that a change to the status blocked may give.
func StoredReasons() []StuckReason {
	return []StuckReason{StuckOnGate, StuckOnFailures, StuckOnReview, StuckAsBlocked}
}
