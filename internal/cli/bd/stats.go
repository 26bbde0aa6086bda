package bd

import (
	"context"
	"slices"

	"github.com/crumbs-tracker/crumbs/pkg/crumb"
)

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
