package beads

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/crumbs-tracker/crumbs/internal/codec"
	"github.com/crumbs-tracker/crumbs/internal/event"
	"github.com/crumbs-tracker/crumbs/internal/foreign"
	"github.com/crumbs-tracker/crumbs/pkg/crumb"
)

// record is one line of a beads file.
type record struct {
	RecordType         string       `json:"_type"`
	ID                 name         `json:"id"`
	Title              string       `json:"title"`
	Description        string       `json:"description"`
	Design             string       `json:"design"`
	AcceptanceCriteria list         `json:"acceptance_criteria"`
	Notes              string       `json:"notes"`
	Status             string       `json:"status"`
	Priority           name         `json:"priority"`
	IssueType          string       `json:"issue_type"`
	Assignee           string       `json:"assignee"`
	EstimatedMinutes   name         `json:"estimated_minutes"`
	CreatedAt          string       `json:"created_at"`
	UpdatedAt          string       `json:"updated_at"`
	ClosedAt           string       `json:"closed_at"`
	CloseReason        string       `json:"close_reason"`
	DueAt              string       `json:"due_at"`
	DeferUntil         string       `json:"defer_until"`
	ExternalRef        name         `json:"external_ref"`
	Parent             name         `json:"parent"`
	Labels             labels       `json:"labels"`
	Dependencies       []dependency `json:"dependencies"`
	DependsOn          list         `json:"depends_on"`
	Comments           []comment    `json:"comments"`
	Metadata           codec.Raw    `json:"metadata"`
	Rest               codec.Rest   `json:",embed"`

	// carried is what an export from Crumbs put in the metadata, if anything.
	carried carried
	// fields are the record's values, checked. flaws say which ones were unusable.
	fields           fields
	created, updated event.Time
	// undated is set if the record has no time of creation, so that created is another.
	undated bool
	flaws   []string
}

// name is a value that some writers put in quotes and others do not.
type name string

func (n *name) UnmarshalJSON(data []byte) error {
	switch data[0] {
	case '"', 'n':
		return codec.Unmarshal(slices.Clone(data), (*string)(n))
	case '{', '[':
		return fmt.Errorf("%.40s is not a string or a number", data)
	}
	*n = name(data)
	return nil
}

// list is a crumb.List whose strings are its own: the decoder reuses the bytes that it hands over.
type list crumb.List

func (l *list) UnmarshalJSON(data []byte) error {
	return (*crumb.List)(l).UnmarshalJSON(slices.Clone(data))
}

type dependency struct {
	IssueID     name       `json:"issue_id"`
	DependsOnID name       `json:"depends_on_id"`
	Type        string     `json:"type"`
	CreatedAt   string     `json:"created_at"`
	CreatedBy   string     `json:"created_by"`
	Metadata    codec.Raw  `json:"metadata"`
	Rest        codec.Rest `json:",embed"`

	at event.Time
}

// UnmarshalJSON accepts a bare id too, and the shape that bd show prints.
func (d *dependency) UnmarshalJSON(data []byte) error {
	if data[0] != '{' {
		return d.DependsOnID.UnmarshalJSON(data)
	}
	type plain dependency // has no UnmarshalJSON
	if err := codec.UnmarshalKeeping(data, (*plain)(d)); err != nil || d.DependsOnID != "" {
		return err
	}
	var shown struct {
		ID    name   `json:"id"`
		Type  string `json:"dependency_type"`
		Short string `json:"dep_type"`
	}
	_ = codec.Unmarshal(slices.Clone(data), &shown) // check names a dependency that is left with no id
	d.DependsOnID, d.Type, d.Rest = shown.ID, cmp.Or(shown.Type, shown.Short, d.Type), nil
	return nil
}

type comment struct {
	IssueID   name       `json:"issue_id"`
	Author    string     `json:"author"`
	Text      string     `json:"text"`
	CreatedAt string     `json:"created_at"`
	Rest      codec.Rest `json:",embed"`

	at event.Time
}

// parseRecord returns nil for a line that is well formed but is not an issue.
func parseRecord(line []byte) (*record, error) {
	r := new(record)
	err := codec.UnmarshalKeeping(line, r)
	if _, broken := errors.AsType[*codec.SyntaxError](err); err != nil && !broken {
		var m mender
		if mended := m.object(line); mended != nil {
			r = &record{flaws: m.flaws}
			err = codec.UnmarshalKeeping(mended, r)
		}
	}
	if err != nil {
		return nil, err
	}
	if r.RecordType != "" && !strings.EqualFold(r.RecordType, "issue") || r.ID == "" && firstOf(r.Rest, "_schema") != "" {
		return nil, nil
	}
	if r.ID == "" {
		return nil, errors.New("has no id")
	}
	r.check()
	return r, nil
}

// check fills in fields. One bad value does not cost the issue: without it,
// whatever it blocks would be handed out as ready.
func (r *record) check() {
	created, closed := event.At(r.time("created_at", r.CreatedAt)), event.At(r.time("closed_at", r.ClosedAt))
	r.updated = cmp.Or(event.At(r.time("updated_at", r.UpdatedAt)), closed, created)
	r.created, r.undated = cmp.Or(created, r.updated), created == 0
	r.fields = fields{
		CreatedAt: stamp(r.created), ClosedAt: stamp(closed), Title: r.Title,
		Type:     cmp.Or(crumb.NormalType(orAlias(r.IssueType, r.Rest, "type")), crumb.Task),
		Status:   cmp.Or(crumb.NormalStatus(r.Status), crumb.Open),
		Priority: r.priority(), Labels: r.Labels, Assignee: r.Assignee, CloseReason: r.CloseReason,
		DeferUntil: r.date("defer_until", r.DeferUntil), DueAt: r.date("due_at", r.DueAt),
		Description: r.Description, AcceptanceCriteria: r.AcceptanceCriteria, Design: r.Design, Notes: r.Notes,
		ExternalRef: string(r.ExternalRef),
	}
	if r.fields.Status == "deleted" {
		r.fields.Status = crumb.Tombstone
	}
	r.unpack()
	var minutes crumb.Count
	if err := minutes.UnmarshalText([]byte(r.EstimatedMinutes)); err != nil {
		r.flaws = append(r.flaws, "estimated_minutes "+err.Error())
	} else if minutes != crumb.NoCount {
		r.fields.EstimatedMinutes = new(int(minutes))
	}
	for _, id := range r.DependsOn {
		r.Dependencies = append(r.Dependencies, dependency{DependsOnID: name(id)})
	}
	r.Dependencies = slices.DeleteFunc(r.Dependencies, func(d dependency) bool {
		if d.DependsOnID == "" {
			r.flaws = append(r.flaws, "a dependency has no depends_on_id")
		}
		return d.DependsOnID == ""
	})
	for i := range r.Dependencies {
		d := &r.Dependencies[i]
		d.at = cmp.Or(event.At(r.time("a dependency's created_at", d.CreatedAt)), r.created)
	}
	for i := range r.Comments {
		c := &r.Comments[i]
		c.Text = orAlias(c.Text, c.Rest, "body", "content", "comment")
		c.at = cmp.Or(event.At(r.time("a comment's created_at", c.CreatedAt)), r.created)
	}
	slices.SortStableFunc(r.Comments, func(a, b comment) int { return cmp.Compare(a.at, b.at) })
}

func (r *record) time(key, value string) time.Time {
	if value == "" {
		return time.Time{}
	}
	t, err := crumb.ParseTime(value, time.UTC)
	if err != nil {
		r.flaws = append(r.flaws, key+" "+err.Error())
	}
	return t
}

func (r *record) date(key, value string) *time.Time {
	// JSON has no way to write a year past 9999, to which a time zone can push one.
	if t := r.time(key, value); !t.IsZero() && t.Year() >= 0 && t.Year() <= 9999 {
		return new(t)
	}
	return nil
}

func (r *record) priority() crumb.Priority {
	if r.Priority == "" {
		return crumb.DefaultPriority
	}
	p, err := crumb.ParsePriority(string(r.Priority))
	if err == nil {
		return p
	}
	r.flaws = append(r.flaws, err.Error())
	if n, err := strconv.Atoi(string(r.Priority)); err == nil {
		return crumb.Priority(min(max(n, 0), 4))
	}
	return crumb.DefaultPriority
}

// parent returns the parent that the record names, and the index of the edge that names it, or -1.
func (r *record) parent() (id string, edge int) {
	wanted := cmp.Or(string(r.Parent), foreign.DottedParent(string(r.ID)))
	edge = -1
	for i, d := range r.Dependencies {
		if crumb.NormalDepType(d.Type) != crumb.ParentChild {
			continue
		}
		if string(d.DependsOnID) == wanted {
			return wanted, i
		}
		if edge < 0 && r.Parent == "" {
			edge = i
		}
	}
	if edge >= 0 {
		return string(r.Dependencies[edge].DependsOnID), edge
	}
	return string(r.Parent), -1
}
