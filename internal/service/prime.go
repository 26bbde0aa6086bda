package service

import (
	"context"
	"slices"

	"github.com/crumbs-tracker/crumbs/internal/codec"
	"github.com/crumbs-tracker/crumbs/internal/index"
	"github.com/crumbs-tracker/crumbs/internal/service/present"
	"github.com/crumbs-tracker/crumbs/internal/store"
	"github.com/crumbs-tracker/crumbs/pkg/crumb"
	"github.com/crumbs-tracker/crumbs/pkg/rpc"
)

const (
	// briefingBytes is the room for issues and memories, which leaves the rest of 2 KB to cr's guide.
	briefingBytes = 1100
	briefingRows  = 5
)

// Prime implements rpc.API.
func (s *Service) Prime(ctx context.Context, _ *rpc.NoParams) (rpc.Briefing, error) {
	s.warnOfDrift(ctx)
	return read(ctx, s, func(state *store.State) (rpc.Briefing, error) {
		stats := state.Stats()
		b := rpc.Briefing{InProgressTotal: stats.InProgress, ReadyTotal: stats.Ready, BlockedTotal: stats.Blocked, StuckTotal: stats.Stuck, ReadOnly: state.InPlace}
		if rpc.RoleOf(ctx) == rpc.WorkerRole {
			b.Rules = crumb.WorkerRules
		}
		top := func(q index.Query, rework bool) []*index.Node {
			if rework {
				q.Verdicts = []crumb.Verdict{crumb.NeedsChanges}
			}
			return index.Take(state.Select(q, false), briefingRows)
		}
		started, ready := index.Query{Statuses: []crumb.Status{crumb.InProgress}}, index.Query{Scope: index.ReadyIssues}
		// Memories are sure of half the room, and get whatever the issues leave.
		remembered := memories(state)
		_, unused := briefMemories(remembered, briefingBytes/2)
		lists, left := brief(briefingBytes/2+unused, top(started, false), slices.Concat(top(started, true), top(ready, true)), top(ready, false), top(index.Query{Scope: index.StuckIssues}, false))
		b.InProgress, b.Rework, b.Ready, b.Stuck = lists[0], lists[1], lists[2], lists[3]
		b.Memories, _ = briefMemories(remembered, briefingBytes/2-unused+left)
		b.MemoriesTotal = len(remembered)
		return b, nil
	})
}

// brief takes from the top of each list in turn, so that none crowds out another.
func brief(room int, lists ...[]*index.Node) (taken [][]rpc.Headline, left int) {
	taken = slices.Repeat([][]rpc.Headline{{}}, len(lists))
	for row := range briefingRows {
		for i, nodes := range lists {
			if row >= len(nodes) {
				continue
			}
			n := nodes[row]
			h := rpc.Headline{ID: n.ID, Priority: n.Priority, Title: excerpt(n.Title, 72), Assignee: excerpt(n.Assignee, 24)}
			if stuck := present.Stuck(n); stuck != nil {
				h.Why = stuck.Why
			}
			// An id is of no use unless it is whole.
			if line, _ := codec.Marshal(&h); len(line) < room && excerpt(n.ID, room) == n.ID {
				taken[i], room = append(taken[i], h), room-len(line)-1
			}
		}
	}
	return taken, room
}

// briefMemories takes the memories that fit, each as one line.
func briefMemories(all []crumb.Memory, room int) (taken []crumb.Memory, left int) {
	taken = []crumb.Memory{}
	for _, m := range all {
		m = crumb.Memory{ID: m.ID, Text: excerpt(m.Text, 300)}
		if line, _ := codec.Marshal(&m); len(line) < room && excerpt(m.ID, room) == m.ID {
			taken, room = append(taken, m), room-len(line)-1
		}
	}
	return taken, room
}
