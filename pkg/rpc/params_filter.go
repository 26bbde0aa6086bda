package rpc

import (
	"bytes"
	"reflect"
	"strings"

	"github.com/crumbs-tracker/crumbs/internal/codec"
	"github.com/crumbs-tracker/crumbs/pkg/crumb"
)

// Criteria keeps the issues that meet all that is set. An empty value is an error.
type Criteria struct {
	Status       crumb.List       `json:"status,omitzero" short:"s" group:"Filters" help:"Keep issues with one of these statuses."`
	Type         crumb.List       `json:"type,omitzero" short:"t" group:"Filters" help:"Keep issues of these types."`
	NoType       crumb.List       `json:"no_type,omitzero" placeholder:"TYPE,…" group:"Filters" help:"Leave out these types."`
	Priority     crumb.Priorities `json:"priority,omitzero" short:"p" placeholder:"0-4,…" group:"Filters" help:"Keep issues of these priorities."`
	Label        crumb.List       `json:"label,omitzero" short:"l" group:"Filters" help:"Keep issues that have all these labels."`
	AnyLabel     crumb.List       `json:"any_label,omitzero" placeholder:"LABEL,…" group:"Filters" help:"Keep issues that have one of these labels."`
	NoLabel      crumb.List       `json:"no_label,omitzero" placeholder:"LABEL,…" group:"Filters" help:"Leave out issues with one of these labels."`
	Assignee     crumb.List       `json:"assignee,omitzero" short:"a" sep:"none" placeholder:"NAME,…" group:"Filters" help:"Keep issues assigned to one of these; @me is you."`
	Unassigned   bool             `json:"unassigned,omitempty" group:"Filters" help:"Keep issues assigned to nobody."`
	Parent       string           `json:"parent,omitempty" placeholder:"ID" group:"Filters" help:"Keep the direct children of this issue."`
	Epic         string           `json:"epic,omitempty" placeholder:"ID" group:"Filters" help:"Keep the descendants of this issue."`
	UpdatedSince *crumb.Since     `json:"updated_since,omitempty" placeholder:"WHEN" group:"Filters" help:"Keep issues with activity since: 2h, 1w, monday or a date."`
	ClosedSince  *crumb.Since     `json:"closed_since,omitempty" placeholder:"WHEN" group:"Filters" help:"Keep issues closed since then."`
	Idle         crumb.Duration   `json:"idle,omitempty" placeholder:"D" group:"Filters" help:"Keep issues with no activity for this long."`
	Overdue      bool             `json:"overdue,omitempty" group:"Filters" help:"Keep unfinished issues that are past due."`
	ExternalRef  crumb.List       `json:"external_ref,omitzero" sep:"none" placeholder:"REF" group:"Filters" help:"Keep issues with this name in another tracker."`
}

// Filters returns the Criteria of the params that embed them.
func (c *Criteria) Filters() *Criteria { return c }

// Filter selects and trims a list of issues.
type Filter struct {
	Criteria
	Limit int `json:"limit,omitempty" short:"n" placeholder:"N" help:"Return at most this many; 0 means all."`
	Projection
}

// MaxIssues returns the limit of the params that embed the filter.
func (f *Filter) MaxIssues() int { return f.Limit }

// EmptyFilter is the error for a filter that was given no value. That is what an unset variable gives, and passing it over would select any issue.
func EmptyFilter(name string) error {
	return crumb.Errorf(crumb.Invalid, "%s is empty", name).WithHint("give it a value, or leave it out")
}

// checkSent refuses the empty values that would look like none once they are decoded, and so select more than was meant.
func checkSent(params any, sent []byte) error {
	if !bytes.Contains(sent, []byte(`""`)) {
		return nil
	}
	var names []string
	switch params.(type) {
	case *UndoParams:
		names = []string{"op"}
	case *LogParams:
		names = []string{"id"}
	}
	if _, filtered := params.(interface{ Filters() *Criteria }); filtered {
		for field := range reflect.TypeFor[Criteria]().Fields() {
			name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
			names = append(names, name)
		}
	}
	if names == nil {
		return nil
	}
	var values map[string]codec.Raw
	_ = codec.Unmarshal(sent, &values) // it has decoded into the params
	for _, name := range names {
		if string(values[name]) == `""` {
			return EmptyFilter(name)
		}
	}
	return nil
}
