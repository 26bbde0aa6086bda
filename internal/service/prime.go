package service

import (
	"context"
	"slices"
	"strings"
	"unicode"

	"github.com/crumbs-tracker/crumbs/internal/codec"
	"github.com/crumbs-tracker/crumbs/internal/index"
	"github.com/crumbs-tracker/crumbs/internal/service/present"
	"github.com/crumbs-tracker/crumbs/internal/store"
	"github.com/crumbs-tracker/crumbs/pkg/crumb"
	"github.com/crumbs-tracker/crumbs/pkg/rpc"
)

const (
	// briefingBytes is the room for issues, which leaves the rest of 2 KB to cr's guide.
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
		lists := brief(top(started, false), slices.Concat(top(started, true), top(ready, true)), top(ready, false), top(index.Query{Scope: index.StuckIssues}, false))
		b.InProgress, b.Rework, b.Ready, b.Stuck = lists[0], lists[1], lists[2], lists[3]
		return b, nil
	})
}

// brief takes from the top of each list in turn, so that none crowds out another.
func brief(lists ...[]*index.Node) [][]rpc.Headline {
	taken, room := slices.Repeat([][]rpc.Headline{{}}, len(lists)), briefingBytes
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
	return taken
}

// excerpt returns the start of a text, as one line of printing characters that ends soon after limit bytes.
func excerpt(text string, limit int) string {
	const joiner = '\u200d' // part of many emoji
	var out strings.Builder
	for _, r := range text {
		if out.Len() >= limit {
			out.WriteRune('…')
			break
		}
		if !unicode.IsPrint(r) && r != joiner {
			r = ' '
		}
		out.WriteRune(r)
	}
	return strings.TrimSpace(out.String())
}
