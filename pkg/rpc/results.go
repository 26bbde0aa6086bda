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
		return codec.Unmarshal(data, (*[]T)(m))
	}
	*m = make([]T, 1)
	return codec.Unmarshal(data, &(*m)[0])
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
	// Warnings, in a response, name what could not be read.
	Warnings []crumb.Warning `json:"warnings,omitempty"`
}
