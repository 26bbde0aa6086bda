package service

import (
	"slices"
	"strings"
	"time"

	"github.com/crumbs-tracker/crumbs/internal/event"
	"github.com/crumbs-tracker/crumbs/internal/index"
	"github.com/crumbs-tracker/crumbs/internal/store"
	"github.com/crumbs-tracker/crumbs/pkg/crumb"
	"github.com/crumbs-tracker/crumbs/pkg/rpc"
)

// query turns criteria into a query. actor is whom @me means, or "" for this process's user.
func query(state *store.State, c *rpc.Criteria, actor string) (q index.Query, err error) {
	for name, values := range map[string]crumb.List{
		"status": c.Status, "type": c.Type, "no_type": c.NoType, "label": c.Label, "any_label": c.AnyLabel, "no_label": c.NoLabel,
		"assignee": c.Assignee, "external_ref": c.ExternalRef,
	} {
		if isEmpty(values) {
			return q, rpc.EmptyFilter(name)
		}
	}
	q.Labels, q.AnyLabel, q.NoLabel = distinctNames(c.Label), distinctNames(c.AnyLabel), distinctNames(c.NoLabel)
	q.Priorities, q.Assignees, q.Also = c.Priority, names(c.Assignee, actor), unlisted(c, state.Now)
	if c.Unassigned {
		q.Assignees = append(q.Assignees, "")
	}
	for _, name := range c.Status {
		status, err := parseStatus(state, name)
		if err != nil && name != "all" {
			return q, err
		} else if !slices.Contains(c.Status, "all") {
			q.Statuses = append(q.Statuses, status)
		}
	}
	q.Types, err = filterTypes(state, c.Type)
	if err == nil {
		q.NoType, err = filterTypes(state, c.NoType)
	}
	if c.Parent != "" && err == nil {
		q.Parent, err = findLive(state, c.Parent)
	}
	if c.Epic != "" && err == nil {
		q.Within, err = findLive(state, c.Epic)
	}
	return q, err
}

// isEmpty reports whether a filter was given, and it or one of its values is blank.
func isEmpty(values crumb.List) bool {
	return values != nil && len(values) == 0 || slices.ContainsFunc(values, func(v string) bool { return strings.TrimSpace(v) == "" })
}

// names returns the people in a filter. A value with commas may be several, or one such as "Doe, J".
func names(values crumb.List, actor string) []string {
	all := slices.Clone(values)
	for _, v := range values {
		all = append(all, strings.Split(v, ",")...)
	}
	for i, name := range all {
		if strings.TrimSpace(name) == crumb.Me {
			all[i] = Actor(actor)
		}
	}
	return distinctNames(all)
}

// unlisted returns the criteria that move with the clock or need an issue's text, or nil if there are none.
func unlisted(c *rpc.Criteria, now time.Time) func(*index.Node) bool {
	var tests []func(*index.Node) bool
	if c.UpdatedSince != nil {
		since := event.At(c.UpdatedSince.Time(now))
		tests = append(tests, func(n *index.Node) bool { return n.ActiveAt >= since })
	}
	if c.ClosedSince != nil {
		since := event.At(c.ClosedSince.Time(now))
		tests = append(tests, func(n *index.Node) bool { return n.Status == crumb.Closed && n.ClosedAt >= since })
	}
	if c.Idle > 0 {
		until := event.At(now.Add(-time.Duration(c.Idle)))
		tests = append(tests, func(n *index.Node) bool { return n.ActiveAt <= until })
	}
	if c.Overdue {
		tests = append(tests, func(n *index.Node) bool { return n.Overdue(now) })
	}
	if c.ExternalRef != nil {
		tests = append(tests, func(n *index.Node) bool {
			return n.MayHold("external_ref") && slices.ContainsFunc(c.ExternalRef, func(ref string) bool { return strings.EqualFold(ref, crumb.ValueOf(n.Text().ExternalRef)) })
		})
	}
	if tests == nil {
		return nil
	}
	return func(n *index.Node) bool {
		return !slices.ContainsFunc(tests, func(passes func(*index.Node) bool) bool { return !passes(n) })
	}
}

func filterTypes(state *store.State, typed crumb.List) (types []crumb.Type, _ error) {
	for _, name := range typed {
		issueType, err := parseType(state, name)
		if err != nil && !issueType.IsPlumbing() {
			return nil, err
		}
		types = append(types, issueType)
	}
	return types, nil
}

// parseStatus accepts a known status, or one that an issue already has.
func parseStatus(state *store.State, name string) (crumb.Status, error) {
	status := crumb.NormalStatus(name)
	err := crumb.OneOf("status", status, crumb.Statuses())
	if err != nil && state.Stats().ByStatus[status] > 0 {
		err = nil
	}
	return status, err
}

// parseType accepts a known type, or one that an issue already has.
func parseType(state *store.State, name string) (crumb.Type, error) {
	issueType := crumb.NormalType(name)
	err := crumb.OneOf("type", issueType, crumb.Types())
	if err != nil && state.Stats().ByType[issueType] > 0 {
		err = nil
	}
	return issueType, err
}
