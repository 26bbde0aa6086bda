// Package crumb is the vocabulary of Crumbs: issues, their views, dependencies,
// phase records and errors, in the JSON shapes that cr and the socket use.
// It does no I/O and holds no rule that needs a second issue to decide.
package crumb

import (
	"slices"
	"strconv"
	"strings"
)

// MaxTitle is the longest title that can be written, in characters.
const MaxTitle = 500

// Status is where an issue stands. Files may hold others than those named here.
type Status string

// The statuses that can be typed.
const (
	Open       Status = "open"
	InProgress Status = "in_progress"
	Blocked    Status = "blocked"
	Deferred   Status = "deferred"
	Closed     Status = "closed"
	Pinned     Status = "pinned"
	Hooked     Status = "hooked"
	Tombstone  Status = "tombstone"
)

// Statuses lists the known statuses.
func Statuses() []Status {
	return []Status{Open, InProgress, Blocked, Deferred, Closed, Pinned, Hooked, Tombstone}
}

// NormalStatus maps the ways in which people and programs spell a status to
// one. An unknown status is kept, in lower case.
func NormalStatus(s string) Status {
	switch Status(s) {
	case "", Open, InProgress, Closed:
		return Status(s)
	default:
	}
	s = strings.ToLower(strings.TrimSpace(s))
	switch s {
	case "done", "completed":
		return Closed
	case "in-progress", "in progress":
		return InProgress
	}
	return Status(s)
}

// Finished reports whether no more work is expected.
func (s Status) Finished() bool { return s == Closed || s == Tombstone }

// Type is the kind of an issue. Files may hold others than those named here.
type Type string

// The types that can be typed.
const (
	Epic    Type = "epic"
	Feature Type = "feature"
	Task    Type = "task"
	Bug     Type = "bug"
	Chore   Type = "chore"
)

// Types lists the known types.
func Types() []Type { return []Type{Epic, Feature, Task, Bug, Chore} }

// NormalType is the spelling under which a type is compared and shown.
func NormalType(s string) Type { return Type(strings.ToLower(strings.TrimSpace(s))) }

// IsLeaf reports whether the three-tier hierarchy forbids the type children.
func (t Type) IsLeaf() bool { return t == Task || t == Bug || t == Chore }

// IsPlumbing reports whether beads uses the type for its own machinery.
func (t Type) IsPlumbing() bool {
	switch t {
	case "message", "merge-request", "molecule", "gate", "event", "agent", "role", "rig":
		return true
	default:
		return false
	}
}

// IsForPeople reports whether the type records something that no agent is to be handed.
func (t Type) IsForPeople() bool { return t == "decision" || t == "milestone" || t == "convoy" }

// Holds reports whether the three-tier hierarchy lets t be the parent of child.
func (t Type) Holds(child Type) bool {
	return child != Epic && !t.IsLeaf() && (t != Feature || child != Feature)
}

// Priority runs from 0, the most urgent, to 4.
type Priority int

// DefaultPriority is the priority of an issue that names none.
const DefaultPriority Priority = 2

// Name is how a priority is shown, such as P1.
func (p Priority) Name() string { return "P" + strconv.Itoa(int(p)) }

// ParsePriority reads 1, P1 or high.
func ParsePriority(s string) (Priority, error) {
	word := strings.ToLower(strings.TrimSpace(s))
	if p := slices.Index([]string{"critical", "high", "medium", "low", "backlog"}, word); p >= 0 {
		return Priority(p), nil
	}
	p, err := strconv.Atoi(strings.TrimSuffix(strings.TrimPrefix(word, "p"), ".0"))
	if err != nil || p < 0 || p > 4 {
		return 0, Errorf(Invalid, "priority %q is not 0 to 4, P0 to P4, critical, high, medium, low or backlog", s)
	}
	return Priority(p), nil
}

// UnmarshalText implements encoding.TextUnmarshaler.
func (p *Priority) UnmarshalText(text []byte) (err error) {
	*p, err = ParsePriority(string(text))
	return err
}

// UnmarshalJSON accepts a number or any spelling that ParsePriority does.
func (p *Priority) UnmarshalJSON(data []byte) error {
	switch text := strings.Trim(string(data), `"`); text {
	case "null", "":
		*p = DefaultPriority
		return nil
	default:
		return p.UnmarshalText([]byte(text))
	}
}

// Priorities is a list of them. In JSON a lone one stands for a list of one.
type Priorities []Priority

// UnmarshalText adds those in a list with commas, so that a flag can be repeated.
func (all *Priorities) UnmarshalText(text []byte) error {
	for word := range strings.SplitSeq(string(text), ",") {
		p, err := ParsePriority(strings.Trim(strings.TrimSpace(word), `"`))
		if err != nil {
			return err
		}
		*all = append(*all, p)
	}
	return nil
}

// UnmarshalJSON implements json.Unmarshaler.
func (all *Priorities) UnmarshalJSON(data []byte) error {
	*all = nil
	if string(data) == "null" {
		return nil
	}
	return all.UnmarshalText([]byte(strings.Trim(string(data), "[]")))
}

// OneOf returns an error that lists the choices unless value is among them.
func OneOf[T ~string](what string, value T, choices []T) error {
	if slices.Contains(choices, value) {
		return nil
	}
	names := make([]string, len(choices))
	for i, choice := range choices {
		names[i] = string(choice)
	}
	if value == "" {
		return Errorf(Invalid, "%s is required: one of %s", what, strings.Join(names, ", "))
	}
	return Errorf(Invalid, "%s %q is not one of %s", what, value, strings.Join(names, ", "))
}

// ByUID is put before a uid to name an issue wherever an id does, whatever a sync has made of its id.
const ByUID = "uid:"

// Me stands for the caller's own name, as an assignee or an actor to look for.
const Me = "@me"
