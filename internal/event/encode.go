package event

import (
	"bytes"
	"time"

	"github.com/crumbs-tracker/crumbs/internal/codec"
	"github.com/crumbs-tracker/crumbs/pkg/crumb"
)

// Event is a line to be written: an *IssueEvent, *EdgeEvent or *PhaseEvent.
type Event interface {
	// Log is where the line belongs.
	Log() Log
	// Sign fills in the event's id, its time and its envelope.
	Sign(id string, at Time, envelope Envelope)
	id() *string
}

// Envelope holds the keys that any line may carry.
type Envelope struct {
	Actor string `json:"actor,omitempty"`
	// Order stands in for the time when the issue already has a later stamp.
	Order Time `json:"order,omitzero"`
	// Txn and TxnSize mark each line of a write that has several.
	Txn     string `json:"txn,omitempty"`
	TxnSize int    `json:"txn_size,omitempty"`
	// Call, on the first line of a write, is a digest by which a retry is recognised.
	Call string `json:"request,omitempty"`
	// Undoes is the op that this line's write takes back.
	Undoes string `json:"undoes,omitempty"`
}

// IssueEvent is a line of issues.jsonl.
type IssueEvent struct {
	EventID   string `json:"event_id"`
	EventType string `json:"event_type"`
	ID        string `json:"id"`
	UID       string `json:"uid,omitempty"`
	UpdatedAt Time   `json:"updated_at,omitzero"`
	Envelope
	Fields
	// Text is that of a comment.
	Text string `json:"text,omitempty"`
	Masking
	// Lines are the keys of the lines that a binding or an undo is about.
	Lines []string `json:"lines,omitempty"`
	// Extra is what an imported record held beyond the model: a JSON object.
	Extra codec.Raw `json:"extra,omitempty"`
}

// NewIssueEvent starts a line of any kind that issues.jsonl holds.
func NewIssueEvent(kind Kind, issue Ref) *IssueEvent {
	return &IssueEvent{EventType: kind.String(), ID: issue.ID, UID: issue.UID}
}

// Fields are what a mutation or an import sets.
type Fields struct {
	CreatedAt   Time                `json:"created_at,omitzero"`
	Title       string              `json:"title,omitempty"`
	Type        crumb.Type          `json:"issue_type,omitempty"`
	FromStatus  crumb.Status        `json:"from_status,omitempty"`
	Status      crumb.Status        `json:"status,omitempty"`
	Priority    Opt[crumb.Priority] `json:"priority,omitzero"`
	Parent      Opt[string]         `json:"parent,omitzero"`
	ParentUID   string              `json:"parent_uid,omitempty"`
	Assignee    Opt[string]         `json:"assignee,omitzero"`
	CloseReason Opt[string]         `json:"close_reason,omitzero"`
	ClosedAt    Time                `json:"closed_at,omitzero"`

	// Labels is the whole list, for imports. Mutations add and remove, so that clones merge.
	Labels           []string       `json:"labels,omitempty"`
	LabelsAdd        []string       `json:"labels_add,omitempty"`
	LabelsRemove     []string       `json:"labels_remove,omitempty"`
	DeferUntil       Opt[time.Time] `json:"defer_until,omitzero"`
	DueAt            Opt[time.Time] `json:"due_at,omitzero"`
	EstimatedMinutes Opt[int]       `json:"estimated_minutes,omitzero"`
	Attempts         Opt[int]       `json:"attempts,omitzero"`
	MaxAttempts      Opt[int]       `json:"max_attempts,omitzero"`

	Description        Opt[string]   `json:"description,omitzero"`
	UserStory          Opt[string]   `json:"user_story,omitzero"`
	AcceptanceCriteria Opt[[]string] `json:"acceptance_criteria,omitzero"`
	Deliverables       Opt[[]string] `json:"deliverables,omitzero"`
	Design             Opt[string]   `json:"design,omitzero"`
	Notes              Opt[string]   `json:"notes,omitzero"`
	TestSpec           Opt[string]   `json:"test_spec,omitzero"`
	FeatureSpec        Opt[string]   `json:"feature_spec,omitzero"`
	AcceptanceDoc      Opt[string]   `json:"acceptance_doc,omitzero"`
	PlanningContext    Opt[string]   `json:"planning_context,omitzero"`
	EpicBranch         Opt[string]   `json:"epic_branch,omitzero"`
	ExternalRef        Opt[string]   `json:"external_ref,omitzero"`
	Verify             Opt[string]   `json:"verify,omitzero"`
	// NotesAppend is added to the notes as they stand at this line's place, so that clones merge.
	NotesAppend string `json:"notes_append,omitempty"`

	Terms
	Remarks
}

// SetParent points the issue at parent, or at none for the zero Ref.
func (f *Fields) SetParent(parent Ref) { f.Parent, f.ParentUID = ToText(parent.ID), parent.UID }

// EdgeEvent is a line of deps.jsonl.
type EdgeEvent struct {
	EventID   string        `json:"event_id"`
	FromID    string        `json:"from_id"`
	FromUID   string        `json:"from_uid,omitempty"`
	ToID      string        `json:"to_id"`
	ToUID     string        `json:"to_uid,omitempty"`
	Type      crumb.DepType `json:"type"`
	CreatedAt Time          `json:"created_at,omitzero"`
	Envelope
	Removed  bool      `json:"removed,omitempty"`
	Metadata codec.Raw `json:"metadata,omitempty"`
	Extra    codec.Raw `json:"extra,omitempty"`
}

// NewEdgeEvent starts a line that adds an edge.
func NewEdgeEvent(from, to Ref, depType crumb.DepType) *EdgeEvent {
	return &EdgeEvent{FromID: from.ID, FromUID: from.UID, ToID: to.ID, ToUID: to.UID, Type: depType}
}

// PhaseEvent is a line of phases.jsonl.
type PhaseEvent struct {
	ID        string            `json:"id"`
	IssueID   string            `json:"issue_id"`
	IssueUID  string            `json:"issue_uid,omitempty"`
	Phase     crumb.Phase       `json:"phase"`
	Status    crumb.PhaseStatus `json:"status"`
	Attempt   int               `json:"attempt,omitempty"`
	Timestamp Time              `json:"timestamp,omitzero"`
	Envelope
	// Claim is the token of the writer's claim, if it has one.
	Claim string `json:"claim,omitempty"`
	// Review says whether the verdict is a review of the issue, where the phase's name would not.
	Review *bool `json:"review,omitempty"`
	// Voids is set if the approval that stands was given for what this does again.
	Voids bool `json:"voids,omitempty"`
	// PassedOver and EarlierRound are set by an import, which lacks the claims and the reopenings that would show them.
	PassedOver   bool      `json:"passed_over,omitempty"`
	EarlierRound bool      `json:"earlier_round,omitempty"`
	Reason       string    `json:"reason,omitempty"`
	Commit       string    `json:"commit,omitempty"`
	Conflict     bool      `json:"conflict,omitempty"`
	Cost         float64   `json:"cost_usd,omitempty"`
	Tokens       int64     `json:"tokens,omitempty"`
	Payload      codec.Raw `json:"payload,omitempty"`
}

// PhasePrefix starts the id of every phase record that Crumbs writes.
const PhasePrefix = "ph-"

// Log implements Event.
func (*IssueEvent) Log() Log { return Issues }

// Log implements Event.
func (*EdgeEvent) Log() Log { return Deps }

// Log implements Event.
func (*PhaseEvent) Log() Log { return Phases }

// Sign implements Event.
func (e *IssueEvent) Sign(id string, at Time, envelope Envelope) {
	e.EventID, e.UpdatedAt, e.Envelope = id, at, envelope
}

// Sign implements Event.
func (e *EdgeEvent) Sign(id string, at Time, envelope Envelope) {
	e.EventID, e.CreatedAt, e.Envelope = id, at, envelope
}

// Sign implements Event.
func (e *PhaseEvent) Sign(id string, at Time, envelope Envelope) {
	e.ID, e.Timestamp, e.Envelope = PhasePrefix+id, at, envelope
}

func (e *IssueEvent) id() *string { return &e.EventID }
func (e *EdgeEvent) id() *string  { return &e.EventID }
func (e *PhaseEvent) id() *string { return &e.ID }

// Batch holds encoded lines for each log, each with its newline.
type Batch [LogCount][]byte

// Empty reports whether the batch holds no line.
func (b *Batch) Empty() bool { return len(b[Deps])+len(b[Issues])+len(b[Phases]) == 0 }

// Add encodes e. An event that has no id gets a hash of its content, so that
// every clone which converts the same source writes the same line.
func (b *Batch) Add(e Event) error {
	hashed, encode := *e.id() == "", codec.AppendFew
	if hashed {
		encode = codec.Append
		*e.id() = blankID
		if e.Log() == Phases {
			*e.id() = PhasePrefix + blankID
		}
		defer func() { *e.id() = "" }()
	}
	buf := bytes.NewBuffer(b[e.Log()])
	if err := encode(buf, e); err != nil {
		return err
	}
	line := buf.Bytes()[len(b[e.Log()]) : buf.Len()-1]
	if err := codec.CheckLimits(line); err != nil {
		return crumb.Errorf(crumb.Invalid, "the event %v", err)
	}
	if hashed {
		before, _, _ := bytes.Cut(line, []byte(blankID)) // the id is the first value on the line
		copy(line[len(before):], hashID(codec.Shared(line)))
	}
	b[e.Log()] = buf.Bytes()
	return nil
}
