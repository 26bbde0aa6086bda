package runner

import "github.com/crumbs-tracker/crumbs/pkg/crumb"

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
