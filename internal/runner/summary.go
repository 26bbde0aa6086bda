package runner

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"time"

	"github.com/crumbs-tracker/crumbs/internal/client"
	"github.com/crumbs-tracker/crumbs/internal/codec"
	"github.com/crumbs-tracker/crumbs/pkg/crumb"
	"github.com/crumbs-tracker/crumbs/pkg/rpc"
)

// maxStuckInARow stops a run whose issues all fail, which is seldom the issues' fault.
const maxStuckInARow = 3

// tally is what has happened so far.
type tally struct {
	landed []Item
	// started has the uids of the issues that were given to an agent. A claim can take one out of the filters.
	started     map[string]bool
	usage       crumb.Usage
	stuckInARow int
	// priced has the commands that have reported a cost, and unpriced is set once one that has not has finished a phase.
	priced   map[string]bool
	unpriced bool
}

func newTally() tally {
	return tally{landed: []Item{}, started: map[string]bool{}, priced: map[string]bool{}}
}

func (r *run) count(change func(*tally)) {
	r.mu.Lock()
	defer r.mu.Unlock()
	change(&r.tally)
}

// overBudget says why no agent may start, or is nil.
func (r *run) overBudget() error {
	r.mu.Lock()
	defer r.mu.Unlock()
	switch {
	case r.Budget == nil:
	case r.tally.unpriced:
		return crumb.Errorf(crumb.Refused, "the agent reports no cost, so --budget cannot be kept").
			WithHint("have it print JSON or write usage to CRUMBS_RESULT, or bound the run with --max-issues")
	case r.tally.usage.CostUSD >= *r.Budget-1e-9:
		return crumb.Errorf(crumb.Refused, "it has spent its budget of $%.2f", *r.Budget).WithHint("the same command carries on, with a new budget")
	}
	return nil
}

// atLimit says why an issue may not be given to an agent, or is nil.
func (r *run) atLimit(uid string) error {
	if err := r.overBudget(); err != nil {
		return err
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	switch {
	case r.tally.stuckInARow >= maxStuckInARow:
		return crumb.Errorf(crumb.Refused, "%d issues in a row got stuck, and nothing landed between", r.tally.stuckInARow).
			WithHint("look for a cause that they share with: cr transcript ID")
	case r.MaxIssues != nil && len(r.tally.started) >= *r.MaxIssues && !r.tally.started[uid]:
		return crumb.Errorf(crumb.Refused, "it has reached --max-issues %d", *r.MaxIssues).WithHint("the same command carries on")
	}
	return nil
}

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

// Look says what Run would do, and changes nothing.
func Look(ctx context.Context, c *client.Client, options Options) (*Preview, error) {
	r, err := open(ctx, c, options, func(Event) {})
	if err == nil {
		err = r.find(ctx)
	}
	if err != nil {
		return nil, err
	}
	p := &Preview{Into: r.Into, Workers: r.Workers, Workflows: r.workflows.All, Ready: []Item{}}
	var ready []string
	for issue, err := range r.startable(ctx, nil) {
		if err == nil && p.Prompt == "" && hasPhaseDue(issue) {
			var next rpc.NextResult
			next, err = rpc.Next.Call(ctx, c, &rpc.NextParams{ID: crumb.ByUID + issue.UID, Run: &crumb.Worktree{HasWork: issue.WorkRef != nil}})
			p.Prompt = next.Prompt
		}
		if err != nil {
			return nil, err
		}
		p.Ready, ready = append(p.Ready, Item{Issue: issue.ID, Title: issue.Title}), append(ready, issue.UID)
	}
	s, err := r.unfinished(ctx, ready)
	if err == nil {
		p.Stuck, p.PassedOver, p.Left = s.Stuck, s.PassedOver, s.Left
	}
	return p, err
}
