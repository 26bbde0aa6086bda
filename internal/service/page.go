package service

import (
	"cmp"
	"context"
	"fmt"
	"iter"
	"slices"

	"github.com/crumbs-tracker/crumbs/internal/index"
	"github.com/crumbs-tracker/crumbs/internal/service/present"
	"github.com/crumbs-tracker/crumbs/internal/store"
	"github.com/crumbs-tracker/crumbs/pkg/crumb"
	"github.com/crumbs-tracker/crumbs/pkg/rpc"
)

const (
	defaultPage = 100
	// searchAhead is how far past its page a search counts. Each match costs a look at an issue's text.
	searchAhead = 100
)

// Page implements rpc.API.
func (s *Service) Page(ctx context.Context, p *rpc.PageParams) (rpc.Encoded[rpc.PageResult], error) {
	trim, err := project[crumb.Row](p.Projection)
	if err != nil {
		return nil, err
	}
	from, to, err := bounds(p.Window)
	if err != nil {
		return nil, err
	}
	if isEmpty(p.Words) {
		return nil, rpc.EmptyFilter("words")
	}
	if len(p.Fold) > 0 && !p.Tree {
		return nil, crumb.Errorf(crumb.Invalid, "--fold goes with --tree")
	}
	return read(ctx, s, func(state *store.State) (rpc.Encoded[rpc.PageResult], error) {
		chosen, err := s.paged(state, p)
		if err != nil {
			return nil, err
		}
		all := asList(chosen)
		if p.Tree {
			all = asTree(chosen, p.Fold)
		}
		var rows []placed
		total, more, searching := 0, false, len(p.Words) > 0 && !p.Tree
		for row := range all {
			more = searching && total-searchAhead >= to
			if more {
				break
			}
			if total >= from && total < to {
				rows = append(rows, row)
			}
			total++
		}
		encoded, err := encodeRows(state, trim, rows)
		head := fmt.Appendf(nil, `{"total":%d,"more":%t,"rows":`, total, more)
		return rpc.Encoded[rpc.PageResult](slices.Concat(rpc.JSON{head}, encoded, rpc.JSON{[]byte("}")})), err
	})
}

func bounds(w rpc.Window) (from, to int, err error) {
	to = w.Offset + cmp.Or(w.Limit, defaultPage)
	if w.Offset < 0 || to <= w.Offset {
		return 0, 0, crumb.Errorf(crumb.Invalid, "offset %d with limit %d is no part of a list", w.Offset, w.Limit)
	}
	return w.Offset, to, nil
}

// paged yields the whole list of which p asks for a page.
func (s *Service) paged(state *store.State, p *rpc.PageParams) (iter.Seq[*index.Node], error) {
	q, err := query(state, &p.Criteria, "")
	if err != nil {
		return nil, err
	}
	q = withListDefaults(q, &p.Criteria, p.All)
	stage := crumb.Stage(p.Stage)
	switch {
	case stage != "":
		if err := crumb.OneOf("stage", stage, crumb.Stages()); err != nil {
			return nil, err
		}
		q = narrowToStage(q, stage)
	case p.Stuck:
		q.Scope = index.StuckIssues
	case p.Working:
		q = narrowToStage(q, crumb.StageInProgress)
	}
	order, err := parseSort(p.Sort, &q)
	if err != nil {
		return nil, err
	}
	all := order(state, func(reverse bool) iter.Seq[*index.Node] { return state.Select(q, reverse) }, p.Reverse)
	at := func(stages ...crumb.Stage) func(*index.Node) bool {
		return func(n *index.Node) bool { return slices.Contains(stages, present.Stage(n, state.Workflows)) }
	}
	if stage != "" {
		all = keeping(all, at(stage))
	}
	if p.Stuck {
		all = keeping(all, (*index.Node).Stuck)
	}
	if p.Working {
		all = keeping(all, at(crumb.StageInProgress, crumb.StageInReview))
		held := func(n *index.Node) bool { return n.Claim() != nil }
		all = slices.Values(slices.AppendSeq(slices.Collect(keeping(all, held)), keeping(all, func(n *index.Node) bool { return !held(n) })))
	}
	return s.selected(state, &p.Selection, all, p.Sort == "" && !p.Reverse), nil
}

// narrowToStage returns a query that selects all that q does at the stage, and few others.
func narrowToStage(q index.Query, stage crumb.Stage) index.Query {
	q.Scope = index.UnfinishedIssues
	if stage == crumb.StageDone {
		q.Scope, q.Order = index.AllIssues, index.ByClosed
	}
	if len(q.Statuses) == 0 && (stage == crumb.StageInProgress || stage == crumb.StageInReview) {
		q.Statuses = []crumb.Status{crumb.InProgress, crumb.Hooked}
	}
	return q
}

// selected applies the part of a selection that a query does not. If ranked, a search has its best matches first.
func (s *Service) selected(state *store.State, sel *rpc.Selection, all iter.Seq[*index.Node], ranked bool) iter.Seq[*index.Node] {
	if sel.NoEpic {
		all = keeping(all, func(n *index.Node) bool { return n.Epic() == nil && n.Type != crumb.Epic })
	}
	words := index.Words(sel.Words)
	if len(words) == 0 {
		return all
	}
	s.noteSearch(state)
	return state.Matches(words, all, ranked)
}

func keeping(all iter.Seq[*index.Node], keep func(*index.Node) bool) iter.Seq[*index.Node] {
	return func(yield func(*index.Node) bool) {
		all(func(n *index.Node) bool { return !keep(n) || yield(n) })
	}
}
