package bd

import (
	"slices"
	"strings"
	"time"

	"github.com/crumbs-tracker/crumbs/pkg/crumb"
	"github.com/crumbs-tracker/crumbs/pkg/rpc"
)

// query is what the service is asked for, and the tests of bd's that it has no filter for.
type query struct {
	rpc.Filter
	tests []func(*crumb.View) bool
}

// keep adds a test, if it is wanted, that looks at one field.
func (q *query) keep(wanted bool, field string, test func(*crumb.View) bool) {
	if wanted {
		q.tests = append(q.tests, test)
		q.need(field)
	}
}

func (q *query) need(fields ...string) {
	for _, field := range fields {
		if !slices.Contains(q.Fields, field) {
			q.Fields = append(q.Fields, field)
		}
	}
}

func (q *query) sift(views []crumb.View) []crumb.View {
	return slices.DeleteFunc(views, func(v crumb.View) bool {
		return slices.ContainsFunc(q.tests, func(test func(*crumb.View) bool) bool { return !test(&v) })
	})
}

func (q *query) containing(text, field string, get func(*crumb.View) string) {
	q.keep(text != "", field, func(v *crumb.View) bool { return holds(get(v), text) })
}

func holds(text, part string) bool {
	return strings.Contains(strings.ToLower(text), strings.ToLower(part))
}

func (q *query) between(after, before date, field string, get func(*crumb.View) *time.Time) {
	q.keep(!after.At.IsZero(), field, func(v *crumb.View) bool { return get(v) != nil && get(v).After(after.At) })
	q.keep(!before.At.IsZero(), field, func(v *crumb.View) bool { return get(v) != nil && get(v).Before(before.At) })
}

// basics are the filters of every list.
type basics struct {
	Type     issueType `short:"t" help:"Keep issues of this type."`
	Priority *priority `short:"p" placeholder:"0-4" help:"Keep issues of this priority."`
	Assignee string    `short:"a" placeholder:"NAME" help:"Keep issues assigned to this name."`
	Label    list      `short:"l" help:"Keep issues that have all these labels."`
	LabelAny list      `placeholder:"LABEL" help:"Keep issues that have one of these labels."`
}

func (f *basics) query() *query {
	q := new(query)
	q.need("id", "priority", "created_at", "depth")
	q.Label, q.AnyLabel = f.Label.given(), f.LabelAny.given()
	if f.Type != "" {
		q.Type = crumb.List{string(f.Type)}
	}
	if f.Priority != nil {
		q.Priority = crumb.Priorities{crumb.Priority(*f.Priority)}
	}
	if f.Assignee != "" {
		q.Assignee = crumb.List{f.Assignee}
		// To bd, @me and a name with a comma are names like any other.
		q.keep(true, "assignee", func(v *crumb.View) bool { return crumb.ValueOf(v.Assignee) == f.Assignee })
	}
	return q
}

// filters are those of list, search and count.
type filters struct {
	basics
	Status           status `short:"s" help:"Keep issues with this status, or all."`
	ID               list   `help:"Keep the issues with these ids."`
	Title            string `placeholder:"TEXT" help:"Keep issues whose title holds this."`
	TitleContains    string `placeholder:"TEXT"`
	DescContains     string `placeholder:"TEXT"`
	NotesContains    string `placeholder:"TEXT"`
	EmptyDescription bool
	NoAssignee       bool
	NoLabels         bool

	PriorityMin, PriorityMax *priority `placeholder:"0-4"`

	CreatedAfter, CreatedBefore, UpdatedAfter, UpdatedBefore, ClosedAfter, ClosedBefore date `placeholder:"DATE"`
}

func (f *filters) query() *query {
	q := f.basics.query()
	if f.Status != "" {
		q.Status = crumb.List{string(f.Status)}
	}
	q.keep(len(f.ID) > 0, "id", func(v *crumb.View) bool { return slices.Contains(f.ID, v.ID) })
	q.containing(f.Title, "title", func(v *crumb.View) string { return v.Title })
	q.containing(f.TitleContains, "title", func(v *crumb.View) string { return v.Title })
	q.containing(f.DescContains, "description", func(v *crumb.View) string { return v.Description })
	q.containing(f.NotesContains, "notes", func(v *crumb.View) string { return crumb.ValueOf(v.Notes) })
	q.keep(f.EmptyDescription, "description", func(v *crumb.View) bool { return v.Description == "" })
	q.keep(f.NoAssignee, "assignee", func(v *crumb.View) bool { return v.Assignee == nil })
	q.keep(f.NoLabels, "labels", func(v *crumb.View) bool { return len(v.Labels) == 0 })
	q.keep(f.PriorityMin != nil, "priority", func(v *crumb.View) bool { return priority(v.Priority) >= *f.PriorityMin })
	q.keep(f.PriorityMax != nil, "priority", func(v *crumb.View) bool { return priority(v.Priority) <= *f.PriorityMax })
	q.between(f.CreatedAfter, f.CreatedBefore, "created_at", func(v *crumb.View) *time.Time { return &v.CreatedAt })
	q.between(f.UpdatedAfter, f.UpdatedBefore, "updated_at", func(v *crumb.View) *time.Time { return &v.UpdatedAt })
	q.between(f.ClosedAfter, f.ClosedBefore, "closed_at", func(v *crumb.View) *time.Time { return v.ClosedAt })
	return q
}
