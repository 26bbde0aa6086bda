package service

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"github.com/crumbs-tracker/crumbs/internal/event"
	"github.com/crumbs-tracker/crumbs/internal/index"
	"github.com/crumbs-tracker/crumbs/internal/service/present"
	"github.com/crumbs-tracker/crumbs/internal/store"
	"github.com/crumbs-tracker/crumbs/pkg/crumb"
	"github.com/crumbs-tracker/crumbs/pkg/rpc"
)

// Report implements rpc.API.
func (s *Service) Report(ctx context.Context, p *rpc.ReportParams) (crumb.Recap, error) {
	format := strings.ToLower(cmp.Or(p.Format, "text"))
	if err := crumb.OneOf("format", format, []string{"text", "md"}); err != nil {
		return crumb.Recap{}, err
	}
	return read(ctx, s, func(state *store.State) (crumb.Recap, error) {
		q, err := query(state, &p.Criteria, "")
		if err != nil {
			return crumb.Recap{}, err
		}
		r := gather(state, q, p.Since)
		q.Scope = index.StuckIssues
		result := r.result(index.Take(state.Select(q, false), 0))
		result.Since, result.Until = r.from.Std(), state.Now.UTC()
		if format == "md" {
			result.Markdown = present.Markdown(&result)
		}
		return result, nil
	})
}

func gather(state *store.State, q index.Query, given *crumb.Since) *recap {
	since := cmp.Or(given, &crumb.Since{Ago: crumb.Duration(24 * time.Hour)}).Time(state.Now)
	r := &recap{from: event.At(since), until: event.At(state.Now), efforts: map[*index.Node]*effort{}}
	for n := range state.Select(index.Query{Scope: index.Everything, Order: index.ByLogged}, false) {
		if n.LoggedAt < r.from {
			break
		} else if n.Live() && state.Selects(&q, n) {
			r.add(n)
		}
	}
	// Work that has been going on in silence takes time too.
	for n := range state.Select(inProgress(q, index.AllIssues), false) {
		if n.LoggedAt < r.from {
			r.add(n)
		}
	}
	return r
}

// recap gathers what happened to issues between two times.
type recap struct {
	from, until                      event.Time
	closed, started, filed, reworked []*index.Node
	// efforts are by topmost epic, with nil for none.
	efforts map[*index.Node]*effort
}

type effort struct {
	closed int
	time   time.Duration
	usage  event.Usage
}

func (r *recap) add(n *index.Node) {
	var spent effort
	reworked := n.RoundSince() >= max(r.from, 1)
	n.EachPhase(func(l index.PhaseLine) {
		isRework := !l.OutOfTurn && l.IsReview() && l.Verdict() == crumb.NeedsChanges
		// A record's place in the order is never before its time, and needs no decoding.
		if l.Order >= r.from && (isRework || n.Usage() != event.Usage{}) {
			if at, usage := l.TimeAndUsage(); at >= r.from {
				spent.usage, reworked = spent.usage.Plus(usage), reworked || isRework
			}
		}
	})
	if n.Status == crumb.Closed && n.ClosedAt >= r.from {
		r.closed, spent.closed = append(r.closed, n), 1
	}
	if n.StartedAt() >= max(r.from, 1) {
		r.started = append(r.started, n)
	}
	if n.CreatedAt >= r.from {
		r.filed = append(r.filed, n)
	}
	if reworked {
		r.reworked = append(r.reworked, n)
	}
	// A parent that is only marked as in progress has its time in its children.
	if _, children := n.Progress(); children == 0 || n.AssignedByClaim() {
		spent.time = n.TimeInProgress(r.from, r.until)
	}
	if spent == (effort{}) {
		return
	}
	epic := n.Epic()
	if epic == nil && n.Type == crumb.Epic {
		epic = n
	}
	r.efforts[epic] = new(spent.plus(cmp.Or(r.efforts[epic], new(effort))))
}

func (e effort) plus(other *effort) effort {
	return effort{e.closed + other.closed, e.time + other.time, e.usage.Plus(other.usage)}
}

func (e effort) shown() crumb.Effort {
	usage := crumb.ValueOf(e.usage.Shown())
	return crumb.Effort{Closed: e.closed, Seconds: int64(e.time.Seconds()), CostUSD: usage.CostUSD, Tokens: usage.Tokens}
}

func (r *recap) result(stuck []*index.Node) crumb.Recap {
	briefs := func(nodes []*index.Node) []crumb.Brief {
		index.ByPriority.Sort(nodes)
		return present.Briefs(nodes)
	}
	result := crumb.Recap{Closed: briefs(r.closed), Started: briefs(r.started), Filed: briefs(r.filed), Reworked: briefs(r.reworked), Stuck: briefs(stuck), Epics: []crumb.Effort{}}
	var total effort
	for epic, spent := range r.efforts {
		row := spent.shown()
		if epic != nil {
			row.ID, row.Title = epic.ID, epic.Title
		}
		result.Epics, total = append(result.Epics, row), total.plus(spent)
	}
	slices.SortFunc(result.Epics, func(a, b crumb.Effort) int {
		return cmp.Or(cmp.Compare(b.CostUSD, a.CostUSD), cmp.Compare(b.Seconds, a.Seconds), b.Closed-a.Closed, strings.Compare(a.ID, b.ID))
	})
	result.Total = total.shown()
	return result
}
