package rpc

import (
	"context"

	"github.com/crumbs-tracker/crumbs/internal/codec"
	"github.com/crumbs-tracker/crumbs/pkg/crumb"
)

// OneOrMany is the result of a method that takes several ids: in JSON, an
// object if it was given one and an array if it was given more.
type OneOrMany[T any] []T

// UnmarshalJSON implements json.Unmarshaler.
func (m *OneOrMany[T]) UnmarshalJSON(data []byte) error {
	if data[0] == '[' {
		return codec.UnmarshalOnce(data, (*[]T)(m))
	}
	*m = make([]T, 1)
	return codec.UnmarshalOnce(data, &(*m)[0])
}

// DepListResult is the result of dep.list.
type DepListResult struct {
	ID           string             `json:"id"`
	Dependencies []crumb.Dependency `json:"dependencies"`
	Dependents   []crumb.Dependency `json:"dependents"`
}

// CloseResult is the result of close.
type CloseResult struct {
	Closed      []crumb.View `json:"closed"`
	BecameReady []string     `json:"became_ready"`
	// CloseEligible are the issues whose last unfinished child this closed.
	CloseEligible []string `json:"close_eligible"`
}

// Diagram is the result of graph.
type Diagram struct {
	Format string `json:"format"`
	Text   string `json:"text"`
}

// Briefing is the result of prime. Its lists hold the first few issues, as many as keep it small.
type Briefing struct {
	InProgress []Headline `json:"in_progress"`
	// Rework are issues in progress or ready whose review asks for changes.
	Rework []Headline `json:"rework"`
	Ready  []Headline `json:"ready"`
	Stuck  []Headline `json:"stuck"`
	// Memories are the newest, with only their ids and texts. A long text is cut short.
	Memories []crumb.Memory `json:"memories"`

	InProgressTotal int `json:"in_progress_total"`
	ReadyTotal      int `json:"ready_total"`
	BlockedTotal    int `json:"blocked_total"`
	StuckTotal      int `json:"stuck_total"`
	MemoriesTotal   int `json:"memories_total"`
	// ReadOnly is true while the issues are read in place from a beads folder.
	ReadOnly bool `json:"read_only"`
	// Rules is set inside cr run, and says what the agent may do there.
	Rules string `json:"rules,omitempty"`
}

// Headline names an issue. Its title and assignee may be cut short.
type Headline struct {
	ID       string         `json:"id"`
	Priority crumb.Priority `json:"priority"`
	Title    string         `json:"title"`
	Assignee string         `json:"assignee,omitempty"`
	// Why is set for an issue that is stuck.
	Why crumb.StuckReason `json:"why,omitempty"`
}

// WhereResult is the result of where.
type WhereResult struct {
	Store string `json:"store"`
}

// VersionResult is the result of version.
type VersionResult struct {
	Version string `json:"version"`
}

// Subscription is the result of subscribe.
type Subscription struct {
	// Cursor is where the stream begins.
	Cursor string `json:"cursor"`
	// Reset means that the cursor given was too old or from another run, so anything may have changed.
	Reset bool `json:"reset"`
	// Next waits for the next change.
	Next func(context.Context) (crumb.Change, error) `json:"-"`
}

// Methods that are about the daemon itself, and the one notification that it sends.
const (
	StatusMethod   = "daemon.status"
	StopMethod     = "daemon.stop"
	DiscoverMethod = "rpc.discover"
	ChangedMethod  = "changed"
)

// DaemonStatus is the result of daemon.status and daemon.stop.
type DaemonStatus struct {
	Running bool    `json:"running"`
	PID     *int    `json:"pid"`
	Socket  string  `json:"socket"`
	Version *string `json:"version"`
	// Store is the folder that it serves.
	Store string `json:"store"`
}

// Meta is an optional member of a request or a response, beside the standard ones.
type Meta struct {
	// Build and Store, in a request, make a daemon that differs in either decline before it acts.
	Build string `json:"build,omitempty"`
	Store string `json:"store,omitempty"`
	// Role, in a request, is the caller's.
	Role Role `json:"role,omitempty"`
	// Log, in a request, asks that the response to a write have its Entry.
	Log   bool            `json:"log,omitempty"`
	Entry *crumb.LogEntry `json:"entry,omitempty"`
	// Warnings, in a response, name what could not be read.
	Warnings []crumb.Warning `json:"warnings,omitempty"`
}
