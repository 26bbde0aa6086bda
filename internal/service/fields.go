package service

import (
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/crumbs-tracker/crumbs/internal/event"
	"github.com/crumbs-tracker/crumbs/internal/store"
	"github.com/crumbs-tracker/crumbs/pkg/crumb"
	"github.com/crumbs-tracker/crumbs/pkg/rpc"
)

// plainFields returns the fields of c whose meaning depends on no issue.
func plainFields(c *rpc.Content, actor string) (f event.Fields, err error) {
	if c.Title != nil {
		f.Title = strings.TrimSpace(*c.Title)
		if f.Title == "" {
			return f, crumb.Errorf(crumb.Invalid, "the title is empty")
		}
		if size := utf8.RuneCountInString(f.Title); size > crumb.MaxTitle {
			return f, crumb.Errorf(crumb.Invalid, "the title has %d characters, and the limit is %d", size, crumb.MaxTitle).
				WithHint("put the rest in --description")
		}
	}
	if c.Priority != nil {
		f.Priority = event.To(*c.Priority)
	}
	f.Description, f.Assignee, f.CloseReason = text(c.Description), text(c.Assignee), text(c.CloseReason)
	if f.Assignee.Value == crumb.Me {
		f.Assignee.Value = actor
	}
	f.UserStory, f.Design, f.Notes = text(c.UserStory), text(c.Design), text(c.Notes)
	f.AcceptanceCriteria, f.Deliverables = items(c.AcceptanceCriteria), items(c.Deliverables)
	f.TestSpec, f.FeatureSpec, f.AcceptanceDoc = text(c.TestSpec), text(c.FeatureSpec), text(c.AcceptanceDoc)
	f.PlanningContext, f.EpicBranch, f.ExternalRef = text(c.PlanningContext), text(c.EpicBranch), text(c.ExternalRef)
	f.DeferUntil, f.DueAt, f.EstimatedMinutes = date(c.DeferUntil), date(c.DueAt), count(c.EstimatedMinutes)
	f.Verify, f.Attempts, f.MaxAttempts = text(c.Verify), count(c.Attempts), count(c.MaxAttempts)
	return f, nil
}

func text(s *string) event.Opt[string] {
	if s == nil {
		return event.Opt[string]{}
	}
	return event.ToText(*s)
}

func items(list crumb.List) event.Opt[[]string] {
	kept := slices.DeleteFunc(slices.Clone(list), func(item string) bool { return item == "" })
	return event.Opt[[]string]{Value: kept, Set: list != nil, Null: list != nil && len(kept) == 0}
}

func date(d *crumb.Date) event.Opt[time.Time] {
	if d == nil {
		return event.Opt[time.Time]{}
	}
	return event.Opt[time.Time]{Value: d.At, Set: true, Null: d.At.IsZero()}
}

func count(c *crumb.Count) event.Opt[int] {
	if c == nil {
		return event.Opt[int]{}
	}
	return event.Opt[int]{Value: int(*c), Set: true, Null: *c == crumb.NoCount}
}

// distinctNames returns the names in list, trimmed and each once.
func distinctNames(list []string) (names []string) {
	seen := map[string]bool{"": true}
	for _, name := range list {
		name = strings.TrimSpace(name)
		if !seen[name] {
			seen[name], names = true, append(names, name)
		}
	}
	return names
}

// typedStatus reads the status that a create or an update asks for.
func typedStatus(state *store.State, name string) (crumb.Status, error) {
	status, err := parseStatus(state, name)
	if status == crumb.Tombstone {
		return "", crumb.Errorf(crumb.Invalid, "the status tombstone is set by deleting").WithHint("use: cr delete ID")
	}
	return status, err
}
