package bd

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/crumbs-tracker/crumbs/pkg/crumb"
)

type countCmd struct {
	filters
	ByStatus, ByPriority, ByType, ByAssignee, ByLabel bool `xor:"group"`
}

type group struct {
	Name  string `json:"group"`
	Count int    `json:"count"`
}

func (c *countCmd) run(ctx context.Context, s *Shim) error {
	q := c.query()
	q.need("status", "issue_type", "assignee", "labels")
	views, err := s.matching(ctx, q)
	if !c.ByStatus && !c.ByPriority && !c.ByType && !c.ByAssignee && !c.ByLabel {
		return s.Answer(struct {
			Count int `json:"count"`
		}{len(views)}, err, func() { s.Out.Line("%d", len(views)) })
	}
	groups := tally(views, c.groupsOf)
	return s.Answer(struct {
		Total  int     `json:"total"`
		Groups []group `json:"groups"`
	}{len(views), groups}, err, func() {
		s.Out.Text(fmt.Sprintf("Total: %d\n\n", len(views)))
		for _, g := range groups {
			s.Out.Line("%s: %d", g.Name, g.Count)
		}
	})
}

func (c *countCmd) groupsOf(v *crumb.View) []string {
	switch {
	case c.ByStatus:
		return []string{string(v.Status)}
	case c.ByPriority:
		return []string{fmt.Sprintf("P%d", v.Priority)}
	case c.ByType:
		return []string{string(v.Type)}
	case c.ByAssignee && v.Assignee == nil:
		return []string{"(unassigned)"}
	case c.ByAssignee:
		return []string{*v.Assignee}
	case len(v.Labels) == 0:
		return []string{"(no labels)"}
	}
	return v.Labels
}

func tally(views []crumb.View, groupsOf func(*crumb.View) []string) []group {
	counts, groups := map[string]int{}, []group{}
	for i := range views {
		for _, name := range groupsOf(&views[i]) {
			counts[name]++
		}
	}
	for _, name := range slices.Sorted(maps.Keys(counts)) {
		groups = append(groups, group{name, counts[name]})
	}
	return groups
}
