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

type statsCmd struct {
	All, NoActivity bool `hidden:""`
}

type summary struct {
	Total         int     `json:"total_issues"`
	Open          int     `json:"open_issues"`
	InProgress    int     `json:"in_progress_issues"`
	Closed        int     `json:"closed_issues"`
	Blocked       int     `json:"blocked_issues"`
	Deferred      int     `json:"deferred_issues"`
	Ready         int     `json:"ready_issues"`
	Tombstones    int     `json:"tombstone_issues"`
	Pinned        int     `json:"pinned_issues"`
	EligibleEpics int     `json:"epics_eligible_for_closure"`
	LeadTime      float64 `json:"average_lead_time_hours"`
}

// run counts as bd does: blocked and ready go by an issue's own blocks edges alone, and so are not the lengths of those lists.
func (*statsCmd) run(ctx context.Context, s *Shim) error {
	if !s.JSON {
		return s.crText(ctx)
	}
	all, err := s.everything(ctx, "id", "status", "issue_type", "created_at", "closed_at", "children_total", "children_closed", "blocked_by")
	if err != nil {
		return err
	}
	deleted, err := s.matching(ctx, (&filters{Status: status(crumb.Tombstone)}).query())
	if err != nil {
		return err
	}
	sum, byStatus := summary{Total: len(all), Tombstones: len(deleted)}, map[crumb.Status]int{}
	for i := range all {
		v := &all[i]
		byStatus[v.Status]++
		if v.ClosedAt != nil {
			sum.LeadTime += v.ClosedAt.Sub(v.CreatedAt).Hours()
		} else if v.Type == crumb.Epic && isEligible(v) {
			sum.EligibleEpics++
		}
	}
	sum.Open, sum.InProgress, sum.Closed, sum.Deferred = byStatus[crumb.Open], byStatus[crumb.InProgress], byStatus[crumb.Closed], byStatus[crumb.Deferred]
	sum.Ready, sum.Pinned, sum.LeadTime = sum.Open, byStatus[crumb.Pinned], sum.LeadTime/float64(max(sum.Closed, 1))
	held, err := s.details(ctx, idsOf(slices.DeleteFunc(all, func(v crumb.View) bool { return len(v.BlockedBy) == 0 })))
	for i := range held {
		if slices.ContainsFunc(held[i].Dependencies, blocks) {
			sum.Blocked++
			if held[i].Status == crumb.Open {
				sum.Ready--
			}
		}
	}
	return s.Answer(struct {
		Summary summary `json:"summary"`
	}{sum}, err, nil)
}
