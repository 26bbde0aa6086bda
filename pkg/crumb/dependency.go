package crumb

import (
	"strings"
	"time"

	"github.com/crumbs-tracker/crumbs/internal/codec"
)

// DepType is the kind of a dependency. Files may hold others than those named
// here; they block nothing.
type DepType string

// The dependency types that can be typed.
const (
	Blocks            DepType = "blocks"
	ConditionalBlocks DepType = "conditional-blocks"
	WaitsFor          DepType = "waits-for"
	ParentChild       DepType = "parent-child"
	RelatesTo         DepType = "relates_to"
	DiscoveredFrom    DepType = "discovered-from"
	RepliesTo         DepType = "replies-to"
	Duplicates        DepType = "duplicates"
	Supersedes        DepType = "supersedes"
)

// DepTypes lists the known dependency types.
func DepTypes() []DepType {
	return []DepType{Blocks, ConditionalBlocks, WaitsFor, ParentChild, RelatesTo, DiscoveredFrom, RepliesTo, Duplicates, Supersedes}
}

// NormalDepType maps the spellings of a dependency type to one. No name at all
// means Blocks, and an unknown name is kept.
func NormalDepType(s string) DepType {
	switch t := DepType(strings.ReplaceAll(strings.ToLower(strings.TrimSpace(s)), "_", "-")); t {
	case "", Blocks, "blocked-by", "depends-on":
		return Blocks
	case "related", "relates-to":
		return RelatesTo
	case ConditionalBlocks, WaitsFor, ParentChild, DiscoveredFrom, RepliesTo, Duplicates, Supersedes:
		return t
	default:
		return DepType(s)
	}
}

// CanWait reports whether an edge of this type can hold up its source.
func (t DepType) CanWait() bool { return t == Blocks || t == ConditionalBlocks || t == WaitsFor }

// IsExternal reports whether a dependency's target lives in another project.
func IsExternal(id string) bool { return strings.HasPrefix(id, "external:") }

// IsFailure reports whether a close reason releases conditional-blocks edges.
func IsFailure(reason string) bool {
	reason = strings.ToLower(strings.TrimSpace(reason))
	for _, word := range [...]string{
		"failed", "rejected", "wontfix", "won't fix", "won’t fix", "cancelled", "canceled",
		"abandoned", "aborted", "blocked", "error", "timeout",
	} {
		if strings.HasPrefix(reason, word) {
			return true
		}
	}
	return false
}

// Dependency is an edge from one issue to another.
type Dependency struct {
	FromID    string    `json:"from_id"`
	ToID      string    `json:"to_id"`
	Type      DepType   `json:"type"`
	CreatedAt time.Time `json:"created_at"`
	Metadata  codec.Raw `json:"metadata"`
	// Title and Status describe the far end, and are null when it is missing.
	Title  *string `json:"title"`
	Status *Status `json:"status"`
}
