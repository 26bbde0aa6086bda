package crumb

import (
	"errors"
	"fmt"
)

// Kind classifies an error, for programs to act on.
type Kind string

// The kinds of error.
const (
	// Failure is anything without a kind of its own, such as a full disk.
	Failure Kind = "failed"
	// Invalid is bad usage or a bad value.
	Invalid Kind = "invalid"
	// NotFound means that no issue has the id.
	NotFound Kind = "not_found"
	// NoProject means that there is no tracker here.
	NoProject Kind = "no_project"
	// Conflict is a lost claim, nothing to claim, a taken id or an unmet if_status.
	Conflict Kind = "conflict"
	// ClaimLost means that the claim whose token the caller gave no longer stands.
	ClaimLost Kind = "claim_lost"
	// Ambiguous means that several issues have the id.
	Ambiguous Kind = "ambiguous"
	// Refused is a write that the state of the project does not allow.
	Refused Kind = "refused"
	// Deadlock is a write that would close a cycle of waiting.
	Deadlock Kind = "deadlock"
	// VerifyRequired asks the caller to run the error's Gates and close again.
	VerifyRequired Kind = "verify_required"
	// VerifyFailed means that a gate's command did not exit 0.
	VerifyFailed Kind = "verify_failed"
	// Untrusted means that nobody on this clone has reviewed a gate's command.
	Untrusted Kind = "untrusted"
	// Timeout means that a wait ran out.
	Timeout Kind = "timeout"
	// Busy means that the daemon has no room for another connection.
	Busy Kind = "busy"
	// WrongDaemon means that a daemon of another build or project declined to act.
	WrongDaemon Kind = "wrong_daemon"
)

// ExitStatus is the status with which cr exits on an error of this kind.
func (k Kind) ExitStatus() int {
	switch k {
	case Invalid:
		return 2
	case NotFound, NoProject:
		return 3
	case Conflict, ClaimLost, Ambiguous:
		return 4
	default:
		return 1
	}
}

// Error says what went wrong, why, and what to do next.
type Error struct {
	Kind    Kind   `json:"kind"`
	Message string `json:"message"`
	Hint    string `json:"hint"`
	// Gates are the commands that VerifyRequired asks for, and Command is the first.
	Gates   []Gate `json:"gates,omitempty"`
	Command string `json:"command,omitempty"`
	// RenamedTo are the ids that the issues have now, if the one that was not found is an earlier one.
	RenamedTo []string `json:"renamed_to,omitempty"`
	// Overridable marks a refusal that a person may overrule. No hint says how, because agents obey hints.
	Overridable bool `json:"overridable,omitempty"`
}

// Gate is a command that must pass before its issue closes.
type Gate struct {
	ID      string `json:"id"`
	Command string `json:"command"`
	// Trusted is whether the command is on this clone's trust list.
	Trusted bool `json:"trusted"`
}

// Errorf makes an Error.
func Errorf(kind Kind, format string, args ...any) *Error {
	return &Error{Kind: kind, Message: fmt.Sprintf(format, args...)}
}

// WithHint sets what to do next, and returns e.
func (e *Error) WithHint(format string, args ...any) *Error {
	e.Hint = fmt.Sprintf(format, args...)
	return e
}

func (e *Error) Error() string { return e.Message }

// AsError gives any error the shape of an Error, with the whole of its text
// and the kind and hint of the Error that it wraps, if it wraps one.
func AsError(err error) *Error {
	out := Error{Kind: Failure}
	if inner, ok := errors.AsType[*Error](err); ok {
		out = *inner
	}
	out.Message = err.Error()
	return &out
}

// IsKind reports whether err is or wraps an Error of the given kind.
func IsKind(err error, kind Kind) bool {
	e, ok := errors.AsType[*Error](err)
	return ok && e.Kind == kind
}

// Warning is something that a caller should know although it got its answer.
type Warning struct {
	Message string `json:"message"`
	Hint    string `json:"hint,omitempty"`
}
