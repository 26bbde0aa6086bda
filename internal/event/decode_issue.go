package event

import (
	"cmp"
	"errors"
	"strings"
	"time"

	"github.com/crumbs-tracker/crumbs/internal/codec"
	"github.com/crumbs-tracker/crumbs/pkg/crumb"
)

// absent is what a clearable text field holds before a line is decoded into
// it. No decoded string equals it, because it is not UTF-8.
const absent = "\xff"

type issueWire struct {
	EventID    string `json:"event_id"`
	ID         string `json:"id"`
	UID        string `json:"uid"`
	UpdatedAt  string `json:"updated_at"`
	CreatedAt  string `json:"created_at"`
	ClosedAt   string `json:"closed_at"`
	Title      string `json:"title"`
	Type       string `json:"issue_type"`
	Status     string `json:"status"`
	FromStatus string `json:"from_status"`
	ParentUID  string `json:"parent_uid"`
	// These three are on most lines, where an Opt would cost an allocation each.
	Parent      *string `json:"parent"`
	Assignee    *string `json:"assignee"`
	CloseReason *string `json:"close_reason"`

	Priority     Opt[crumb.Priority] `json:"priority"`
	Labels       Opt[crumb.List]     `json:"labels"`
	LabelsAdd    []string            `json:"labels_add"`
	LabelsRemove []string            `json:"labels_remove"`
	DeferUntil   Opt[string]         `json:"defer_until"`
	DueAt        Opt[string]         `json:"due_at"`
	Estimate     Opt[crumb.Count]    `json:"estimated_minutes"`
	Attempts     Opt[crumb.Count]    `json:"attempts"`
	MaxAttempts  Opt[crumb.Count]    `json:"max_attempts"`
	Extra        struct {
		Ephemeral  flag `json:"ephemeral"`
		Pinned     flag `json:"pinned"`
		IsTemplate flag `json:"is_template"`
	} `json:"extra"`
	Actor string `json:"actor"`
	Terms
	envelopeWire
}

// flag is a switch as other trackers write it: true, 1 or either in quotes.
type flag bool

func (m *flag) UnmarshalJSON(data []byte) error {
	value := strings.Trim(string(data), `"`)
	*m = flag(value == "1" || strings.EqualFold(value, "true"))
	return nil
}

func issueKind(eventType string) Kind {
	if eventType == "" {
		return Mutation
	}
	for kind := Mutation; kind <= Memory; kind++ {
		if name := kind.String(); eventType == name || strings.EqualFold(eventType, name) {
			return kind
		}
	}
	return Unknown
}

func (d *Decoder) decodeIssue(h *Head) (err error) {
	w := &d.issue
	d.slots = [...]string{absent, absent, absent}
	*w = issueWire{Parent: &d.slots[0], Assignee: &d.slots[1], CloseReason: &d.slots[2]}
	if err := codec.UnmarshalString(h.Raw, w); err != nil {
		return err
	}
	if w.ID == "" {
		return errors.New("has no id")
	}
	h.Kind, h.ID, h.Issue = issueKind(w.EventType), w.EventID, Ref{w.ID, w.UID}
	h.Actor, h.Terms = w.Actor, w.Terms
	h.Time, err = parseTime("updated_at", cmp.Or(w.UpdatedAt, w.CreatedAt))
	if err != nil {
		return err
	}
	if h.Kind != Mutation && h.Kind != Import {
		return nil
	}
	if err := w.change(&h.Change, h.Time); err != nil {
		return err
	}
	if h.Time == 0 && !h.Creates() {
		return errors.New("changes an issue but has no updated_at, so it has no place in the order")
	}
	return nil
}

func (w *issueWire) change(c *Change, at Time) error {
	c.Values = Defaults()
	c.FromStatus, c.LabelsAdd, c.LabelsRemove = crumb.NormalStatus(w.FromStatus), w.LabelsAdd, w.LabelsRemove
	carry(c, FieldTitle, w.Title != "", &c.Title, w.Title)
	carry(c, FieldType, w.Type != "", &c.Type, crumb.NormalType(w.Type))
	carry(c, FieldStatus, w.Status != "", &c.Status, crumb.NormalStatus(w.Status))
	carryText(c, FieldAssignee, &c.Assignee, w.Assignee)
	carryText(c, FieldCloseReason, &c.CloseReason, w.CloseReason)
	carryText(c, FieldParent, &c.Parent.ID, w.Parent)
	if c.Parent.ID != "" {
		c.Parent.UID = w.ParentUID
	}
	take(w.Priority.Null, &w.Priority.Value, crumb.DefaultPriority)
	carry(c, FieldPriority, w.Priority.Set, &c.Priority, w.Priority.Value)
	carry(c, FieldLabels, w.Labels.Set, &c.Labels, without(w.Labels.Value, nil))
	carry(c, FieldAttempts, w.Attempts.Set, &c.Attempts, int32(w.Attempts.Value))
	carry(c, FieldMaxAttempts, w.MaxAttempts.Set, &c.MaxAttempts, int32(w.MaxAttempts.Value))
	carry(c, FieldNotWork, bool(w.Extra.Ephemeral || w.Extra.Pinned || w.Extra.IsTemplate), &c.NotWork, true)
	carry(c, FieldEstimate, w.Estimate.Set, &c.Estimate, nil)
	if w.Estimate.Set && !w.Estimate.Null {
		c.Estimate = new(int(w.Estimate.Value))
	}
	created, errCreated := at, error(nil)
	if w.CreatedAt != w.UpdatedAt {
		created, errCreated = parseTime("created_at", w.CreatedAt)
	}
	closed, errClosed := parseTime("closed_at", w.ClosedAt)
	carry(c, FieldCreatedAt, created != 0, &c.CreatedAt, created)
	carry(c, FieldClosedAt, closed != 0, &c.ClosedAt, closed)
	return cmp.Or(errCreated, errClosed,
		carryDate(c, FieldDeferUntil, "defer_until", &c.DeferUntil, w.DeferUntil),
		carryDate(c, FieldDueAt, "due_at", &c.DueAt, w.DueAt))
}

func carry[T any](c *Change, field Field, present bool, into *T, value T) {
	if present {
		c.Set |= field
		*into = value
	}
}

func carryText(c *Change, field Field, into, value *string) {
	if value == nil {
		c.Set |= field
		return
	}
	carry(c, field, *value != absent, into, *value)
}

func carryDate(c *Change, field Field, key string, into **time.Time, value Opt[string]) error {
	carry(c, field, value.Set, into, nil)
	if value.Value == "" {
		return nil
	}
	date, err := crumb.ParseTime(value.Value, time.UTC)
	if err != nil {
		return errors.New("has a bad " + key + ": " + err.Error())
	}
	if !date.IsZero() {
		*into = &date
	}
	return nil
}
