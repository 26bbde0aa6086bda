package service

import (
	"context"
	"slices"
	"strings"
	"time"

	"github.com/crumbs-tracker/crumbs/internal/codec"
	"github.com/crumbs-tracker/crumbs/internal/index"
	"github.com/crumbs-tracker/crumbs/internal/service/present"
	"github.com/crumbs-tracker/crumbs/internal/store"
	"github.com/crumbs-tracker/crumbs/pkg/crumb"
	"github.com/crumbs-tracker/crumbs/pkg/rpc"
)

// Worklist is how the issues in a run's filters stand, by uid. The issue that the filters name as their epic is among them.
type Worklist struct {
	// Due are those to start, in order: what an earlier run left, parents that need only closing, and new work.
	Due []string
	// Own are those that the run's actor holds. Leased are those that another does, under a lease that may yet lapse.
	Own, Leased []string
	// Filed are the unfinished ones that the run's agents have made, in the filters or not, oldest first.
	// They are never due, or a run need never end.
	Filed []string
}

// Worklist is for the run that began at a time under the name actor. Its agents' names are that, a slash and more.
func (s *Service) Worklist(ctx context.Context, criteria rpc.Criteria, actor string, began time.Time) (Worklist, error) {
	return read(ctx, s, func(state *store.State) (list Worklist, err error) {
		q, err := query(state, &criteria, "")
		if err != nil {
			return list, err
		}
		var own []*index.Node
		for _, n := range heldIn(state, q, criteria) {
			switch c := n.Claim(); {
			case c.Actor == actor:
				own, list.Own = append(own, n), append(list.Own, n.UID)
			case c.Lease > 0 && !n.Stuck() && !n.Blocked():
				list.Leased = append(list.Leased, n.UID)
			}
		}
		filed := filedBy(state, actor+"/", began)
		for _, n := range filed {
			list.Filed = append(list.Filed, n.UID)
		}
		for _, n := range distinct(own, s.unclaimedWork(state, q, actor)) {
			if !n.Stuck() && !slices.Contains(filed, n) {
				list.Due = append(list.Due, n.UID)
			}
		}
		return list, nil
	})
}

// heldIn returns the claimed issues that met the criteria before their claims changed their status, assignee and activity.
func heldIn(state *store.State, q index.Query, criteria rpc.Criteria) []*index.Node {
	criteria.Idle = 0
	q.Statuses, q.Assignees, q.Also = []crumb.Status{crumb.InProgress}, nil, unlisted(&criteria, state.Now)
	held := slices.Collect(state.Select(q, false))
	if q.Within != nil {
		held = append(held, q.Within)
	}
	return slices.DeleteFunc(held, func(n *index.Node) bool { return n.Claim() == nil })
}

// unclaimedWork is what claim --next would take, after the parents that need no agent, and before the epic itself.
func (s *Service) unclaimedWork(state *store.State, q index.Query, actor string) []*index.Node {
	hasPhases := func(n *index.Node) bool { return present.Steps(n, state.Workflows) != nil && !n.HasUnfinishedChild() }
	onlyCloses := func(n *index.Node) bool {
		// People mark a parent as in progress while its children are.
		return !hasPhases(n) && n.Closeable() && n.Claim() == nil && !n.Type.IsForPeople() && (state.Startable(n) || state.Resumable(n))
	}
	parents := q
	parents.Scope = index.CloseableIssues
	work := s.choose(state, parents, 0, onlyCloses)
	for _, n := range s.claimable(state, q, append([]string{actor}, q.Assignees...), 0, 0) {
		if hasPhases(n) || n.Lapsed() || onlyCloses(n) {
			work = append(work, n)
		}
	}
	if n := q.Within; n != nil {
		isFree := n.Assignee == "" && (n.Ready() || n.Closeable() && state.Startable(n))
		if n.Lapsed() || onlyCloses(n) || hasPhases(n) && isFree {
			work = append(work, n)
		}
	}
	return work
}

// filedBy returns the unfinished issues that actors with a prefix have made since a time, oldest first.
func filedBy(state *store.State, prefix string, since time.Time) (filed []*index.Node) {
	for n := range state.Select(index.Query{Scope: index.UnfinishedIssues, Order: index.ByCreated}, true) {
		if n.CreatedAt.Std().Before(since) {
			break
		}
		if strings.HasPrefix(n.Recorded()[0].Body().Actor, prefix) {
			filed = append(filed, n)
		}
	}
	slices.Reverse(filed)
	return filed
}

// CheckBlockers refuses an issue that counts on work that nobody will do: its blocker, or an ancestor's, was dropped.
func (s *Service) CheckBlockers(ctx context.Context, id string) error {
	_, err := readIssue(ctx, s, id, func(n *index.Node) (none struct{}, _ error) {
		for _, waiter := range append([]*index.Node{n}, n.Ancestors()...) {
			for _, edge := range waiter.Edges() {
				if edge.Type == crumb.Blocks && edge.To.Resolution() == crumb.Dropped {
					return none, crumb.Errorf(crumb.Refused, "its blocker %s was dropped", edge.To.ID).
						WithHint("if it can do without: cr dep remove %s %s", codec.ShellWord(waiter.ID), codec.ShellWord(edge.To.ID))
				}
			}
		}
		return none, nil
	})
	return err
}

// AssigneeBefore returns whom an issue was assigned to before an actor's claims took it, or "".
func (s *Service) AssigneeBefore(ctx context.Context, id, actor string) (string, error) {
	return read(ctx, s, func(state *store.State) (assignee string, _ error) {
		n, err := find(state, id)
		if err != nil {
			return "", err
		}
		past := state.Past(n)
		for _, l := range n.Recorded() {
			past.Take(l)
			if past.Assignee != actor {
				assignee = past.Assignee
			}
		}
		return assignee, nil
	})
}
