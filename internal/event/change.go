package event

import (
	"slices"
	"time"

	"github.com/crumbs-tracker/crumbs/pkg/crumb"
)

// Values are the fields of an issue that queries filter, sort or decide by.
type Values struct {
	Title       string
	Type        crumb.Type
	Status      crumb.Status
	Assignee    string
	CloseReason string
	Parent      Ref
	Labels      []string
	CreatedAt   Time
	ClosedAt    Time
	DeferUntil  *time.Time
	DueAt       *time.Time
	Estimate    *int
	Attempts    int32
	// MaxAttempts is 0 for no limit.
	MaxAttempts int32
	Priority    crumb.Priority
	// NotWork is beads' ephemeral, pinned or is_template flag.
	NotWork bool

	// labelSet has the Labels once there are many, so that adding one costs the same however many there are.
	labelSet map[string]struct{}
}

func (v *Values) addLabel(label string) {
	const many = 32
	if v.labelSet == nil && len(v.Labels) >= many {
		v.labelSet = map[string]struct{}{}
		for _, have := range v.Labels {
			v.labelSet[have] = struct{}{}
		}
	}
	if _, has := v.labelSet[label]; has || v.labelSet == nil && slices.Contains(v.Labels, label) {
		return
	}
	v.Labels = append(v.Labels, label)
	if v.labelSet != nil {
		v.labelSet[label] = struct{}{}
	}
}

func (v *Values) removeLabel(label string) {
	if i := slices.Index(v.Labels, label); i >= 0 {
		v.Labels = slices.Delete(v.Labels, i, i+1)
		delete(v.labelSet, label)
	}
}

// Defaults are the values of an issue before any line applies.
func Defaults() Values {
	return Values{Type: crumb.Task, Status: crumb.Open, Priority: crumb.DefaultPriority}
}

// Field is a set of Values' fields.
type Field uint16

// One bit for each of Values' fields.
const (
	FieldTitle Field = 1 << iota
	FieldType
	FieldStatus
	FieldAssignee
	FieldCloseReason
	FieldParent
	FieldLabels
	FieldCreatedAt
	FieldClosedAt
	FieldDeferUntil
	FieldDueAt
	FieldEstimate
	FieldAttempts
	FieldMaxAttempts
	FieldPriority
	FieldNotWork
)

// Change is what a mutation or an import does to an issue's Values.
type Change struct {
	// Set names the fields that the line carries. The others hold their defaults.
	Set Field
	Values
	FromStatus   crumb.Status
	LabelsAdd    []string
	LabelsRemove []string
}

// Since returns what an import changes, given the import before it. The rest
// of the record is left alone, so that edits made in between stand.
func (c *Change) Since(prev *Change) Change {
	next := Change{Values: c.Values, FromStatus: prev.Status}
	for field, same := range map[Field]bool{
		FieldTitle:       c.Title == prev.Title,
		FieldType:        c.Type == prev.Type,
		FieldStatus:      c.Status == prev.Status,
		FieldAssignee:    c.Assignee == prev.Assignee,
		FieldCloseReason: c.CloseReason == prev.CloseReason,
		FieldParent:      c.Parent == prev.Parent,
		FieldCreatedAt:   c.CreatedAt == prev.CreatedAt || c.CreatedAt == 0,
		FieldClosedAt:    c.ClosedAt == prev.ClosedAt,
		FieldDeferUntil:  samePointee(c.DeferUntil, prev.DeferUntil),
		FieldDueAt:       samePointee(c.DueAt, prev.DueAt),
		FieldEstimate:    samePointee(c.Estimate, prev.Estimate),
		FieldAttempts:    c.Attempts == prev.Attempts,
		FieldMaxAttempts: c.MaxAttempts == prev.MaxAttempts,
		FieldPriority:    c.Priority == prev.Priority,
		FieldNotWork:     c.NotWork == prev.NotWork,
	} {
		if !same {
			next.Set |= field
		}
	}
	next.LabelsAdd, next.LabelsRemove = without(c.Labels, prev.Labels), without(prev.Labels, c.Labels)
	return next
}

// Apply makes the change to v, as of the time at. outOfTurn says that it names a
// claim that does not stand. It returns false if a change of status or assignee
// was passed over; the line's other fields apply all the same.
func (c *Change) Apply(v *Values, at Time, outOfTurn bool) bool {
	set, applied := c.Set, true
	if set&FieldStatus != 0 && !c.statusApplies(v.Status) || outOfTurn && !c.Status.Finished() {
		set, applied = set&^(FieldStatus|FieldAssignee|FieldCloseReason|FieldClosedAt), false
	}
	if set&FieldStatus != 0 && c.Status != v.Status {
		v.Status, v.ClosedAt = c.Status, 0
		if c.Status == crumb.Closed {
			v.ClosedAt = at
		}
	}
	take(set&FieldClosedAt != 0 && c.ClosedAt != 0 && v.Status == crumb.Closed, &v.ClosedAt, c.ClosedAt)
	take(set&FieldTitle != 0, &v.Title, c.Title)
	take(set&FieldType != 0, &v.Type, c.Type)
	take(set&FieldAssignee != 0, &v.Assignee, c.Assignee)
	take(set&FieldCloseReason != 0, &v.CloseReason, c.CloseReason)
	take(set&FieldParent != 0, &v.Parent, c.Parent)
	take(set&FieldCreatedAt != 0, &v.CreatedAt, c.CreatedAt)
	take(set&FieldDeferUntil != 0, &v.DeferUntil, c.DeferUntil)
	take(set&FieldDueAt != 0, &v.DueAt, c.DueAt)
	take(set&FieldEstimate != 0, &v.Estimate, c.Estimate)
	take(set&FieldAttempts != 0, &v.Attempts, c.Attempts)
	take(set&FieldMaxAttempts != 0, &v.MaxAttempts, c.MaxAttempts)
	take(set&FieldPriority != 0, &v.Priority, c.Priority)
	take(set&FieldNotWork != 0, &v.NotWork, c.NotWork)
	if set&FieldLabels != 0 {
		v.Labels, v.labelSet = slices.Clone(c.Labels), nil // they are changed in place
	}
	for _, label := range c.LabelsAdd {
		v.addLabel(label)
	}
	for _, label := range c.LabelsRemove {
		v.removeLabel(label)
	}
	return applied
}

// statusApplies reports whether the change of status applies to an issue that stands at current.
func (c *Change) statusApplies(current crumb.Status) bool {
	switch {
	case c.Status == crumb.Tombstone:
		return true
	case current == crumb.Tombstone:
		return c.FromStatus == crumb.Tombstone
	default:
		return c.Status == crumb.Closed || c.FromStatus == "" || c.FromStatus == current
	}
}

func take[T any](when bool, field *T, value T) {
	if when {
		*field = value
	}
}

func samePointee[T comparable](a, b *T) bool { return a == b || a != nil && b != nil && *a == *b }

// without returns the distinct labels that are not in drop, in order.
func without(labels, drop []string) []string {
	if len(labels) <= 1 && len(drop) == 0 {
		return labels
	}
	seen := make(map[string]bool, len(labels)+len(drop))
	for _, label := range drop {
		seen[label] = true
	}
	kept := make([]string, 0, len(labels))
	for _, label := range labels {
		if !seen[label] {
			seen[label], kept = true, append(kept, label)
		}
	}
	return kept
}
