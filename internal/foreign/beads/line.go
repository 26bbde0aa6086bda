package beads

import (
	"time"

	"github.com/crumbs-tracker/crumbs/internal/codec"
	"github.com/crumbs-tracker/crumbs/internal/event"
	"github.com/crumbs-tracker/crumbs/pkg/crumb"
)

// A project that is read in place is converted for every command, and encoding
// an event.IssueEvent, with its many fields that may be unset, null or given,
// was half of that. The types here encode to the same bytes from plain values.

// head is how an import or a comment line starts.
type head struct {
	// Event lets event.Batch.Add take the line, and hash it into the id that EventID points at.
	event.Event `json:"-"`
	EventID     *string `json:"event_id"`
	EventType   string  `json:"event_type"`
	ID          string  `json:"id"`
	UID         string  `json:"uid"`
	UpdatedAt   string  `json:"updated_at,omitempty"`
}

type importLine struct {
	head
	fields
	Extra codec.Raw `json:"extra,omitempty"`
}

type fields struct {
	CreatedAt          string         `json:"created_at,omitempty"`
	Title              string         `json:"title,omitempty"`
	Type               crumb.Type     `json:"issue_type,omitempty"`
	Status             crumb.Status   `json:"status,omitempty"`
	Priority           crumb.Priority `json:"priority"`
	Parent             string         `json:"parent,omitempty"`
	ParentUID          string         `json:"parent_uid,omitempty"`
	Assignee           string         `json:"assignee,omitempty"`
	CloseReason        string         `json:"close_reason,omitempty"`
	ClosedAt           string         `json:"closed_at,omitempty"`
	Labels             []string       `json:"labels,omitempty"`
	DeferUntil         *time.Time     `json:"defer_until,omitempty"`
	DueAt              *time.Time     `json:"due_at,omitempty"`
	EstimatedMinutes   *int           `json:"estimated_minutes,omitempty"`
	Attempts           int            `json:"attempts,omitempty"`
	MaxAttempts        int            `json:"max_attempts,omitempty"`
	Description        string         `json:"description,omitempty"`
	UserStory          string         `json:"user_story,omitempty"`
	AcceptanceCriteria []string       `json:"acceptance_criteria,omitempty"`
	Deliverables       []string       `json:"deliverables,omitempty"`
	Design             string         `json:"design,omitempty"`
	Notes              string         `json:"notes,omitempty"`
	TestSpec           string         `json:"test_spec,omitempty"`
	FeatureSpec        string         `json:"feature_spec,omitempty"`
	AcceptanceDoc      string         `json:"acceptance_doc,omitempty"`
	PlanningContext    string         `json:"planning_context,omitempty"`
	EpicBranch         string         `json:"epic_branch,omitempty"`
	ExternalRef        string         `json:"external_ref,omitempty"`
	Verify             string         `json:"verify,omitempty"`

	Resolution crumb.Resolution  `json:"resolution,omitempty"`
	Stuck      crumb.StuckReason `json:"stuck,omitempty"`
	Reason     string            `json:"reason,omitempty"`
}

type commentLine struct {
	head
	event.Envelope
	Text  string    `json:"text,omitempty"`
	Extra codec.Raw `json:"extra,omitempty"`
}

// writer adds lines to a batch. It holds one line of each kind, to use again and again.
type writer struct {
	batch   event.Batch
	ids     event.IssueEvent
	issue   importLine
	comment commentLine
}

// head starts the next line. With no event id, it gets a hash.
func (w *writer) head(kind event.Kind, id string, issue event.Ref, at event.Time) head {
	w.ids.EventID = id
	return head{&w.ids, &w.ids.EventID, kind.String(), issue.ID, issue.UID, stamp(at)}
}

// stamp is t as its MarshalText has it, by way of the one layout that package time formats quickly.
func stamp(t event.Time) string {
	if t == 0 {
		return ""
	}
	var buf [32]byte
	text := t.Std().AppendFormat(buf[:0], time.RFC3339)
	text[len(text)-1] = '.'
	nanos, unit := int64(t)%int64(time.Second), int64(time.Second/10)
	for ; unit >= int64(time.Microsecond) || unit > 0 && t%event.Microsecond != 0; unit /= 10 {
		text = append(text, byte('0'+nanos/unit%10))
	}
	return string(append(text, 'Z'))
}
