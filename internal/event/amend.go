package event

import (
	"strconv"

	"github.com/crumbs-tracker/crumbs/internal/codec"
)

// Three kinds of line speak of other lines, which no clone can remove once they have travelled: erasures, bindings and undos.

// Mask names the bytes of one line that are erased. It holds nothing of what they were.
type Mask struct {
	// Log is the name of the line's log, and Size its length.
	Log  string `json:"log"`
	Size int    `json:"size"`
	// Line is the event id that the line had before any masking.
	Line string `json:"line"`
	// Hash is that of the line once masked, by which one with no id of its own is still known.
	Hash   string       `json:"hash"`
	Ranges []codec.Span `json:"ranges"`
}

// Masking is what an erasure line says.
type Masking struct {
	Masks []Mask `json:"masks,omitempty"`
	// Whole is set if it takes all the text of an issue, and not one piece.
	Whole bool `json:"whole,omitempty"`
}

// MaskingOf decodes an erasure line. Any other line has no masks.
func MaskingOf(raw string) Masking {
	var line struct {
		EventType string `json:"event_type"`
		Masking
	}
	if codec.UnmarshalString(raw, &line) != nil || line.EventType != Erasure.String() {
		return Masking{}
	}
	return line.Masking
}

// NewBinding returns the line that says which issue an id means, in the lines
// with the given keys. It has no time and no actor, so all clones that agree write the same one.
func NewBinding(issue Ref, keys []string) *IssueEvent {
	e := NewIssueEvent(Binding, issue)
	e.Lines = keys
	return e
}

// NamedLines returns the keys in a binding or an undo.
func (l *Line) NamedLines() []string {
	var named struct {
		Lines []string `json:"lines"`
	}
	_ = codec.UnmarshalString(l.Raw, &named) // one of another shape names nothing
	return named.Lines
}

// Key is how a binding or an undo names the line. The event id would not do: scripts on two clones may both count from 1.
func (l *Line) Key() string { return l.ID + "@" + strconv.FormatInt(int64(l.Order), 10) }

// Refs returns the places in which the line names an issue: its own, and a parent or an edge's target.
func (h *Head) Refs() [2]*Ref {
	if h.Kind == Edge {
		return [2]*Ref{&h.Issue, &h.Link.To}
	}
	return [2]*Ref{&h.Issue, &h.Change.Parent}
}

// Loose reports whether the reference names an issue by its id alone.
func (r Ref) Loose() bool { return r.UID == "" && r.ID != "" }
