// Package event is the format of a log line: how one is written, read and ordered.
//
// A line is read in two steps. Its Head, all that routes it and all that
// queries filter or sort by, is decoded when it is loaded. Long text stays in
// the line until someone asks for it. The package knows single lines only; what
// a set of them means is for index to say.
package event

import (
	"cmp"
	"strings"

	"github.com/crumbs-tracker/crumbs/internal/codec"
	"github.com/crumbs-tracker/crumbs/pkg/crumb"
)

// Log is one of a store's three files.
type Log uint8

// The logs, in the order in which they are written. Edges go first: after a
// crash an edge from a missing issue is harmless, but an issue without its
// blockers would be handed out as ready.
const (
	Deps Log = iota
	Issues
	Phases
	// LogCount is the number of logs, for arrays and ranges.
	LogCount
)

// Name is the log's name without its extension.
func (l Log) Name() string { return [...]string{"deps", "issues", "phases"}[l] }

// File is the name of the log's file.
func (l Log) File() string { return l.Name() + ".jsonl" }

// Kind is what a line says.
type Kind uint8

// The kinds of line. Unknown ones are kept, synced and ignored.
const (
	Unknown Kind = iota
	Mutation
	Import
	Comment
	Gate
	Renewal
	Undo
	Erasure
	Binding
	Memory
	Edge
	Phase
)

func (k Kind) String() string {
	return [...]string{"unknown", "mutation", "import", "comment", "gate", "renewal", "undo", "erasure", "binding", "memory", "dependency", "phase"}[k]
}

// Log is the log that holds lines of this kind.
func (k Kind) Log() Log {
	switch k {
	case Edge:
		return Deps
	case Phase:
		return Phases
	default:
		return Issues
	}
}

// Ref names an issue. Other programs may leave out the UID.
type Ref struct{ ID, UID string }

// Line is the part of an event that stays in memory.
type Line struct {
	Raw string
	ID  string
	// Order is the line's time, or the order that stands in for it.
	Order Time
	// Offset is where it starts in its file, and Number its place there, for messages.
	Offset int64
	Number int32
	// Attempt is that of a phase record, or 0 if it names none.
	Attempt int32
	Kind    Kind
	// PassedOver is set by the index, on a change or a renewal whose from_status or claim no longer held.
	// An imported phase record may come with it, or with EarlierRound.
	PassedOver, EarlierRound bool
	// Undone is set by the index, on a line that an undo has taken back.
	Undone bool

	// These are a phase record's. claim is a hash of the token that it names, or 0.
	phase, status, verdict uint8
	review, voids          bool
	claim                  uint32
}

// Compare orders lines by time and then by event id.
func Compare(a, b *Line) int {
	if a.Order != b.Order {
		return cmp.Compare(a.Order, b.Order)
	}
	return cmp.Or(strings.Compare(a.ID, b.ID), strings.Compare(a.Raw, b.Raw))
}

// Phase is the phase of a phase record.
func (l *Line) Phase() crumb.Phase {
	if l.phase != ownPhase {
		return crumb.Phases()[l.phase]
	}
	var record struct {
		Phase string `json:"phase"`
	}
	_ = codec.UnmarshalString(l.Raw, &record) // it decoded when it was loaded
	return crumb.NormalPhase(record.Phase)
}

// ownPhase stands for a phase that a project has named, which is left in the line.
const ownPhase = 255

// IsReview reports whether a phase record's verdict is a review of the issue.
func (l *Line) IsReview() bool { return l.review && l.verdict != 0 }

// Voids reports whether a phase record does again what an approval was given for.
func (l *Line) Voids() bool { return l.voids }

// NamesOtherClaim reports whether a phase record was written under another claim than the one with this token.
func (l *Line) NamesOtherClaim(token string) bool { return l.claim != 0 && l.claim != hashToken(token) }

func hashToken(token string) uint32 { return uint32(HashID(token)) | 1 }

// PhaseStatus is the status of a phase record.
func (l *Line) PhaseStatus() crumb.PhaseStatus { return crumb.PhaseStatuses()[l.status] }

// Verdict is the verdict of a phase record, or "".
func (l *Line) Verdict() crumb.Verdict {
	if l.verdict == 0 {
		return ""
	}
	return crumb.Verdicts()[l.verdict-1]
}
