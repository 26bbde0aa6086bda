package runner

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"time"

	"github.com/crumbs-tracker/crumbs/internal/codec"
	"github.com/crumbs-tracker/crumbs/pkg/crumb"
)

func (r *run) summarize(ctx context.Context, stopped error) (*Summary, error) {
	s, err := r.unfinished(ctx, nil)
	if err != nil {
		return nil, cmp.Or(stopped, err)
	}
	s.Kind, s.Into, s.Landed, s.Usage = Ended, r.Into, r.tally.landed, r.tally.usage
	s.Seconds = time.Since(r.began).Round(time.Millisecond).Seconds()
	s.Finished = len(s.Stuck)+len(s.PassedOver)+len(s.Left) == 0
	if stopped != nil && !s.Finished {
		s.Stopped = crumb.AsError(stopped)
	}
	if r.branch.isAheadOfUser(ctx) {
		s.Merge = "git merge " + codec.ShellWord(r.Into)
	}
	return s, nil
}

// unfinished sorts what is left in the filters, but for the given uids, by who can move it on.
func (r *run) unfinished(ctx context.Context, but []string) (*Summary, error) {
	s := &Summary{Stuck: []Item{}, PassedOver: []Item{}, Left: []Item{}, Filed: []Item{}}
	uids, err := r.uids(ctx, r.Criteria)
	list, listErr := r.worklist(ctx)
	if err = cmp.Or(err, listErr); err != nil {
		return nil, err
	}
	seen := map[string]bool{"": true}
	for _, uid := range but {
		seen[uid] = true
	}
	for _, uid := range slices.Concat(uids, list.Filed, slices.Sorted(maps.Keys(r.tally.started)), []string{r.epic}) {
		if seen[uid] {
			continue
		}
		seen[uid] = true
		issue, err := r.show(ctx, crumb.ByUID+uid)
		if crumb.IsKind(err, crumb.NotFound) || err == nil && issue.Status.Finished() {
			continue
		} else if err != nil {
			return nil, err
		}
		r.sortInto(s, issue, slices.Contains(list.Filed, uid))
	}
	return s, nil
}

func (r *run) sortInto(s *Summary, issue *crumb.Detail, isFiledHere bool) {
	item := Item{Issue: issue.ID, Title: issue.Title}
	switch passed, isPassed := r.passed[issue.UID]; {
	case isFiledHere:
		s.Filed = append(s.Filed, item)
	case issue.Stuck != nil:
		item.Why, item.Message = issue.Stuck.Why, issue.Stuck.Message
		if item.Why != crumb.StuckInDeadlock {
			item.Hint = "cr retry " + codec.ShellWord(issue.ID)
		}
		s.Stuck = append(s.Stuck, item)
	case isPassed:
		item.Message, item.Hint = passed.why.Message, passed.why.Hint
		s.PassedOver = append(s.PassedOver, item)
	default:
		item.Message = whyLeft(issue)
		s.Left = append(s.Left, item)
	}
}

func whyLeft(issue *crumb.Detail) string {
	switch {
	case issue.Claim != nil:
		return issue.Claim.Actor + " holds it"
	case issue.Status != crumb.Open:
		return "it is " + string(issue.Status)
	case issue.ChildrenClosed < issue.ChildrenTotal:
		return "it has unfinished children"
	case issue.NotReady != nil:
		return *issue.NotReady
	case issue.Type.IsForPeople():
		return "a " + string(issue.Type) + " is for a person"
	case issue.Assignee != nil:
		return "it is assigned to " + *issue.Assignee
	case issue.WorkRef != nil:
		return "its work so far is kept"
	case issue.Workflow != nil && issue.Workflow.State == crumb.PhaseRunning:
		return "its phase was cut short"
	}
	return "it was not started"
}
