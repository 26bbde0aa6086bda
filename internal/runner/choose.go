package runner

import (
	"cmp"
	"context"
	"iter"

	"github.com/crumbs-tracker/crumbs/internal/client"
	"github.com/crumbs-tracker/crumbs/pkg/crumb"
	"github.com/crumbs-tracker/crumbs/pkg/rpc"
)

// passing is why an issue is not started.
type passing struct {
	why *crumb.Error
	// round is set for an issue that was started and had to be left. It stays passed over until it has another.
	round int
}

func (r *run) worklist(ctx context.Context) (client.Worklist, error) {
	return r.client.Worklist(ctx, r.Criteria, r.actor, r.began)
}

// uids lists the unfinished issues that meet the criteria.
func (r *run) uids(ctx context.Context, criteria rpc.Criteria) (uids []string, _ error) {
	views, err := rpc.List.Call(ctx, r.client, &rpc.ListParams{Filter: rpc.Filter{Criteria: criteria, Projection: rpc.Projection{Fields: crumb.List{"uid"}}}})
	for i := range views {
		uids = append(uids, views[i].UID)
	}
	return uids, err
}

// ownClaims lists the issues that this clone's runs hold, in the filters or not.
func (r *run) ownClaims(ctx context.Context) ([]string, error) {
	return r.uids(ctx, rpc.Criteria{Status: crumb.List{string(crumb.InProgress)}, Assignee: crumb.List{r.actor}})
}

// startable yields the issues to start, in order.
func (r *run) startable(ctx context.Context, busy map[string]*job) iter.Seq2[*crumb.Detail, error] {
	return func(yield func(*crumb.Detail, error) bool) {
		list, err := r.worklist(ctx)
		if err != nil {
			yield(nil, err)
			return
		}
		for _, uid := range list.Due {
			if busy[uid] != nil {
				continue
			}
			issue, err := r.show(ctx, crumb.ByUID+uid)
			if err == nil && (issue.Status.Finished() || r.passesOver(ctx, issue)) {
				continue
			}
			if !yield(issue, err) {
				return
			}
		}
	}
}

// needsAgent is false for a parent with no workflow.
func needsAgent(issue *crumb.Detail) bool { return issue.Workflow != nil }

// hasPhaseDue reports whether an agent is to work on the issue next.
func hasPhaseDue(issue *crumb.Detail) bool {
	return needsAgent(issue) && issue.Workflow.State != crumb.PhaseDone
}

// passesOver reports whether a person must see to the issue first, and says so the first time.
func (r *run) passesOver(ctx context.Context, issue *crumb.Detail) bool {
	earlier, wasPassed := r.passed[issue.UID]
	if earlier.round == issue.Round {
		return true
	}
	why := cmp.Or(r.checkGate(issue), r.client.CheckBlockers(ctx, crumb.ByUID+issue.UID))
	if why == nil {
		delete(r.passed, issue.UID)
		return false
	}
	r.passed[issue.UID] = passing{why: crumb.AsError(why)}
	if !wasPassed {
		r.tell(Event{Kind: PassedOver, Issue: issue.ID, Title: issue.Title, Message: why.Error()})
	}
	return true
}

func (r *run) checkGate(issue *crumb.Detail) error {
	if issue.Verify == nil {
		return nil
	}
	return r.client.CheckTrust(crumb.Gate{ID: issue.ID, Command: *issue.Verify})
}
