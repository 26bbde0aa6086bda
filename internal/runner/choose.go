package runner

import (
	"cmp"
	"context"
	"iter"
	"slices"
	"strings"

	"github.com/crumbs-tracker/crumbs/internal/codec"
	"github.com/crumbs-tracker/crumbs/pkg/crumb"
	"github.com/crumbs-tracker/crumbs/pkg/rpc"
)

// passing is why an issue is not started.
type passing struct {
	why *crumb.Error
	// round is set for an issue that was started and had to be left. It stays passed over until it has another.
	round int
}

func onlyUIDs(criteria rpc.Criteria) rpc.Filter {
	return rpc.Filter{Criteria: criteria, Projection: rpc.Projection{Fields: crumb.List{"uid"}}}
}

func uidsOf(views []crumb.View, err error) (uids []string, _ error) {
	for i := range views {
		uids = append(uids, views[i].UID)
	}
	return uids, err
}

// whileHeld returns the criteria for the issues in progress that met the given ones before they were claimed.
func whileHeld(criteria rpc.Criteria) rpc.Criteria {
	criteria.Status, criteria.Assignee, criteria.Unassigned, criteria.Idle = crumb.List{string(crumb.InProgress)}, nil, false, 0
	return criteria
}

// ownClaims lists the issues that this clone's runs hold.
func (r *run) ownClaims(ctx context.Context, criteria rpc.Criteria) ([]string, error) {
	criteria = whileHeld(criteria)
	criteria.Assignee = crumb.List{r.actor}
	return uidsOf(rpc.List.Call(ctx, r.client, &rpc.ListParams{Filter: onlyUIDs(criteria)}))
}

// startable yields the issues to start, in order: those that an earlier run left, parents that need only closing, and new work.
func (r *run) startable(ctx context.Context, busy map[string]*job) iter.Seq2[*crumb.Detail, error] {
	return func(yield func(*crumb.Detail, error) bool) {
		own, ownErr := r.ownClaims(ctx, r.Criteria)
		parents, parentsErr := uidsOf(rpc.CloseEligible.Call(ctx, r.client, new(onlyUIDs(r.Criteria))))
		free, err := uidsOf(rpc.Ready.Call(ctx, r.client, &rpc.ReadyParams{ClaimableBy: r.actor, Filter: onlyUIDs(r.Criteria)}))
		if err = cmp.Or(ownErr, parentsErr, err); err != nil {
			yield(nil, err)
			return
		}
		seen, isFree := map[string]bool{"": true}, map[string]bool{}
		for _, uid := range free {
			isFree[uid] = true
		}
		for _, uid := range slices.Concat(own, parents, free, []string{r.epic}) {
			if seen[uid] || busy[uid] != nil {
				continue
			}
			seen[uid] = true
			issue, err := r.show(ctx, crumb.ByUID+uid)
			if err == nil && (!r.isDue(ctx, issue, isFree[uid]) || r.isFiledHere(ctx, &issue.View) || r.passesOver(ctx, issue)) {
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

// isDue reports whether there is something to do on the issue now. claimable is the tracker's word on all but --epic's own.
func (r *run) isDue(ctx context.Context, issue *crumb.Detail, claimable bool) bool {
	isCloseable := issue.ChildrenTotal > 0 && issue.CloseEligible
	switch {
	case issue.Stuck != nil || issue.Status.Finished():
		return false
	case issue.Claim != nil:
		return claimable || issue.Claim.Actor == r.actor || issue.UID == r.epic && issue.Claim.Expired
	case !needsAgent(issue):
		// People mark a parent as in progress while its children are.
		return isCloseable && !issue.Type.IsForPeople() && r.client.IsUnheld(ctx, crumb.ByUID+issue.UID)
	case claimable || issue.UID != r.epic:
		return claimable
	}
	return issue.Assignee == nil && (issue.Ready || isCloseable && r.client.IsUnheld(ctx, crumb.ByUID+issue.UID))
}

// isFiledHere reports whether one of this run's agents made the issue. If those were started, a run need never end.
func (r *run) isFiledHere(ctx context.Context, issue *crumb.View) bool {
	if issue.CreatedAt.Before(r.began) {
		return false
	}
	history, _ := rpc.History.Call(ctx, r.client, &rpc.HistoryParams{IssueParams: rpc.IssueParams{ID: crumb.ByUID + issue.UID}}) // it has just been shown
	return len(history) > 0 && strings.HasPrefix(history[0].Actor, r.actor+"/")
}

// passesOver reports whether a person must see to the issue first, and says so the first time.
func (r *run) passesOver(ctx context.Context, issue *crumb.Detail) bool {
	earlier, wasPassed := r.passed[issue.UID]
	if earlier.round == issue.Round {
		return true
	}
	why := cmp.Or(r.checkGate(issue), r.checkBlockers(ctx, issue))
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

// checkBlockers refuses an issue that counts on work that nobody will do, as it does if an ancestor's blocker was dropped.
func (r *run) checkBlockers(ctx context.Context, issue *crumb.Detail) error {
	for waiter, depth := issue, issue.Depth; ; depth-- {
		for _, edge := range waiter.Dependencies {
			if edge.Type != crumb.Blocks || edge.Status == nil || *edge.Status != crumb.Closed {
				continue
			}
			if blocker, err := r.show(ctx, edge.ToID); err == nil && blocker.Resolution != nil && *blocker.Resolution == crumb.Dropped {
				return crumb.Errorf(crumb.Refused, "its blocker %s was dropped", blocker.ID).
					WithHint("if it can do without: cr dep remove %s %s", codec.ShellWord(waiter.ID), codec.ShellWord(blocker.ID))
			}
		}
		if depth == 0 || waiter.Parent == nil {
			return nil
		}
		parent, err := r.show(ctx, *waiter.Parent)
		if err != nil {
			return err
		}
		waiter = parent
	}
}
