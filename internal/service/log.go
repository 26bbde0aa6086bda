package service

import (
	"cmp"
	"context"
	"reflect"
	"slices"
	"strings"

	"github.com/crumbs-tracker/crumbs/internal/event"
	"github.com/crumbs-tracker/crumbs/internal/index"
	"github.com/crumbs-tracker/crumbs/internal/parallel"
	"github.com/crumbs-tracker/crumbs/internal/service/present"
	"github.com/crumbs-tracker/crumbs/internal/store"
	"github.com/crumbs-tracker/crumbs/pkg/crumb"
	"github.com/crumbs-tracker/crumbs/pkg/rpc"
)

// Log implements rpc.API. Filters go by how the issues stand now.
func (s *Service) Log(ctx context.Context, p *rpc.LogParams) ([]crumb.LogEntry, error) {
	if isEmpty(p.By) {
		return nil, rpc.EmptyFilter("by")
	} else if err := checkLimit(p.Limit); err != nil {
		return nil, err
	}
	by := names(p.By, "")
	wanted := func(w *op) bool { return (by == nil || slices.Contains(by, w.actor)) && !w.isHeartbeat() }
	return read(ctx, s, func(state *store.State) ([]crumb.LogEntry, error) {
		q, err := query(state, &p.Criteria, "")
		if err != nil {
			return nil, err
		}
		q.Scope = index.Everything
		var found ops
		if p.Since != nil {
			found.since = event.At(p.Since.Time(state.Now))
		}
		if p.ID == "" {
			if reflect.ValueOf(p.Criteria).IsZero() {
				found.addMemories(state)
			}
			return entries(state, latestOps(state, q, &found, wanted, p.Limit)), nil
		}
		root, err := find(state, p.ID)
		if err != nil {
			return nil, err
		}
		for _, n := range root.Family() {
			if n.LoggedAt >= found.since && state.Selects(&q, n) {
				found.add(n, n.Recorded()...)
			}
		}
		return entries(state, found.latest(-1, wanted, p.Limit)), nil
	})
}

// entries says what each write changed. It replays each issue once, however many of them it is in.
func entries(state *store.State, writes []*op) []crumb.LogEntry {
	giveWay := func() {
		if len(writes) > largeAnswer {
			state.GiveWay()
		}
	}
	var issues []*index.Node
	wanted := map[*event.Line]bool{}
	for _, w := range writes {
		giveWay()
		for _, l := range w.lines {
			wanted[l.Line] = true
			if l.Issue != nil {
				issues = append(issues, l.Issue)
			}
		}
	}
	issues = distinct(issues)
	edits := make(map[*index.Node]map[*event.Line][]crumb.Edit, len(issues))
	for i, some := range slices.Concat(parallel.Relay(issues, 32, func(issues []*index.Node) (all []map[*event.Line][]crumb.Edit) {
		giveWay()
		for _, n := range issues {
			all = append(all, present.Edits(state.Index, n, func(l *event.Line) bool { return wanted[l] }))
		}
		return all
	})...) {
		edits[issues[i]] = some
	}
	all := make([]crumb.LogEntry, len(writes))
	for i, w := range writes {
		giveWay()
		all[i] = crumb.LogEntry{Op: w.id, At: w.at.Std(), Actor: w.actor, Undoes: w.undoes, Undone: w.undone, Issues: []crumb.Edited{}}
		for _, group := range w.byIssue() {
			n := group[0].Issue
			if n == nil {
				all[i].Issues = append(all[i].Issues, memoryEdit(state, group[0].Line))
				continue
			}
			edited := crumb.Edited{ID: n.ID, Title: n.Title, Changes: []crumb.Edit{}}
			for _, l := range group {
				edited.Changes = append(edited.Changes, edits[n][l.Line]...)
			}
			all[i].Issues = append(all[i].Issues, edited)
		}
	}
	return all
}

// byIssue returns the write's lines in order, in a group for each issue, and one for each line of a memory.
func (w *op) byIssue() (groups [][]index.Written) {
	id := func(l index.Written) string {
		if l.Issue == nil {
			return l.Line.Memory().ID
		}
		return l.Issue.ID
	}
	slices.SortFunc(w.lines, func(a, b index.Written) int {
		return cmp.Or(strings.Compare(id(a), id(b)), event.Compare(a.Line, b.Line))
	})
	for i, l := range w.lines {
		if i > 0 && l.Issue != nil && l.Issue == w.lines[i-1].Issue {
			groups[len(groups)-1] = append(groups[len(groups)-1], l)
		} else {
			groups = append(groups, []index.Written{l})
		}
	}
	return groups
}

func memoryEdit(state *store.State, l *event.Line) crumb.Edited {
	before, after := memoryBefore(state, l), l.Memory()
	after.Key = cmp.Or(after.Key, before.Key)
	return crumb.Edited{ID: after.Name(), Changes: []crumb.Edit{{Field: crumb.EditMemory, Old: before.Text, New: after.Text}}}
}

// entryOf says what a write that has just been made changed.
func entryOf(o *store.Outcome) crumb.LogEntry {
	var found ops
	for _, w := range o.Written {
		found.add(w.Issue, w.Line)
	}
	return entries(o.State, found.all)[0]
}

// History implements rpc.API.
func (s *Service) History(ctx context.Context, p *rpc.HistoryParams) ([]crumb.HistoryEntry, error) {
	return read(ctx, s, func(state *store.State) ([]crumb.HistoryEntry, error) {
		n, err := find(state, p.ID)
		if err != nil {
			return nil, err
		} else if p.Diff {
			return present.HistoryWithDiffs(state.Index, n), nil
		}
		return present.History(n), nil
	})
}
