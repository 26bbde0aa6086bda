package crumb

import "time"

// LogEntry is one write, and all that it changed.
type LogEntry struct {
	// Op names it, for undo.
	Op    string    `json:"op"`
	At    time.Time `json:"at"`
	Actor string    `json:"actor"`
	// Undoes is the op that it took back, and Undone says that it has been taken back itself.
	Undoes string   `json:"undoes,omitempty"`
	Undone bool     `json:"undone,omitempty"`
	Issues []Edited `json:"issues"`
}

// Edited is what one write did to one issue, or to a memory.
type Edited struct {
	ID      string `json:"id"`
	Title   string `json:"title"`
	Changes []Edit `json:"changes"`
}

// Edit is one change. "" is no value.
type Edit struct {
	// Field is the key of a view's field, or one of the names below.
	Field string `json:"field"`
	Old   string `json:"old"`
	New   string `json:"new"`
}

// The things that an issue has any number of. An Edit adds one with New, or takes one away with Old.
const (
	EditLabel      = "label"
	EditDependency = "dependency"
	EditComment    = "comment"
	EditPhase      = "phase"
	EditGate       = "gate"
)

// The edits that are to no field.
const (
	// EditIssue is how an issue began or lost its text: created, imported or erased.
	EditIssue = "issue"
	// EditMemory has the text of a memory.
	EditMemory = "memory"
)
