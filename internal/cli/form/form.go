// Package form is an issue as text for an editor: its fields, and then its description.
// It works out what was changed there, and what others changed meanwhile. It does no I/O.
package form

import (
	"cmp"
	"encoding"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/crumbs-tracker/crumbs/pkg/crumb"
	"github.com/crumbs-tracker/crumbs/pkg/rpc"
)

// Form holds what can be edited. "" and an empty list are no value.
type Form struct {
	Title              string   `key:"title"`
	Type               string   `key:"type"`
	Status             string   `key:"status"`
	Priority           string   `key:"priority"`
	Assignee           string   `key:"assignee"`
	Parent             string   `key:"parent"`
	Labels             []string `key:"labels"`
	Defer              string   `key:"defer"`
	Due                string   `key:"due"`
	Estimate           string   `key:"estimate"`
	ExternalRef        string   `key:"external_ref"`
	UserStory          string   `key:"user_story"`
	AcceptanceCriteria []string `key:"acceptance_criteria"`
	Deliverables       []string `key:"deliverables"`
	Design             string   `key:"design"`
	Notes              string   `key:"notes"`
	Description        string   `key:"description"`
}

// Of returns an issue's form, with its dates in the given zone.
func Of(v *crumb.View, zone *time.Location) Form {
	text := crumb.ValueOf[string]
	date := func(t *time.Time) string {
		if t == nil {
			return ""
		}
		return strings.TrimSuffix(t.In(zone).Format("2006-01-02 15:04"), " 00:00")
	}
	f := Form{
		Title: v.Title, Type: string(v.Type), Status: string(v.Status), Priority: v.Priority.Name(), Assignee: text(v.Assignee),
		Parent: text(v.Parent), Labels: v.Labels, Defer: date(v.DeferUntil), Due: date(v.DueAt), ExternalRef: text(v.ExternalRef), UserStory: text(v.UserStory),
		AcceptanceCriteria: v.AcceptanceCriteria, Deliverables: v.Deliverables, Design: text(v.Design), Notes: text(v.Notes),
		// As it will read back, so that an untouched description is not taken for a changed one.
		Description: strings.Trim(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(v.Description), "\n"),
	}
	if v.EstimatedMinutes != nil {
		f.Estimate = strconv.Itoa(*v.EstimatedMinutes)
	}
	return f
}

// Changes returns the update that leads from base to the form, or nil if they are the same.
func (f *Form) Changes(base *Form) (*rpc.UpdateParams, error) {
	var (
		p      rpc.UpdateParams
		faults []error
	)
	text := func(now, was string) *string {
		if now == was {
			return nil
		}
		return &now
	}
	items := func(now, was []string) crumb.List {
		if slices.Equal(now, was) {
			return nil
		}
		return append(crumb.List{}, now...)
	}
	p.Title, p.Type, p.Status, p.Assignee = text(f.Title, base.Title), text(f.Type, base.Type), text(f.Status, base.Status), text(f.Assignee, base.Assignee)
	p.Parent, p.ExternalRef, p.UserStory = text(f.Parent, base.Parent), text(f.ExternalRef, base.ExternalRef), text(f.UserStory, base.UserStory)
	p.Design, p.Notes, p.Description = text(f.Design, base.Design), text(f.Notes, base.Notes), text(f.Description, base.Description)
	p.AcceptanceCriteria, p.Deliverables = items(f.AcceptanceCriteria, base.AcceptanceCriteria), items(f.Deliverables, base.Deliverables)
	p.AddLabel, p.RemoveLabel = without(f.Labels, base.Labels), without(base.Labels, f.Labels)
	p.Priority = parsed[crumb.Priority](text(f.Priority, base.Priority), &faults)
	p.DeferUntil, p.DueAt = parsed[crumb.Date](text(f.Defer, base.Defer), &faults), parsed[crumb.Date](text(f.Due, base.Due), &faults)
	p.EstimatedMinutes = parsed[crumb.Count](text(f.Estimate, base.Estimate), &faults)
	if reflect.ValueOf(p).IsZero() {
		return nil, nil
	}
	return &p, cmp.Or(faults...)
}

func parsed[T any, P interface {
	*T
	encoding.TextUnmarshaler
}](text *string, faults *[]error) *T {
	if text == nil {
		return nil
	}
	value := new(T)
	*faults = append(*faults, P(value).UnmarshalText([]byte(*text)))
	return value
}

func without(all, drop []string) (kept []string) {
	for _, item := range all {
		if !slices.Contains(drop, item) {
			kept = append(kept, item)
		}
	}
	return kept
}
