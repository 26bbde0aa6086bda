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

// placed is an issue and its place in a tree.
type placed struct {
	*index.Node
	level, branches int
	context         bool
}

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

func encodeRows(state *store.State, trim projection[crumb.Row], rows []placed) (rpc.JSON, error) {
	nodes := make([]*index.Node, len(rows))
	for i, row := range rows {
		nodes[i] = row.Node
	}
	view := trim.views(state, nodes)
	out, err := encodeEach(trim, rows, func(r placed) crumb.Row {
		return crumb.Row{View: view(r.Node), Stage: present.OptionalStage(r.Node, state.Workflows), Level: r.level, Branches: r.branches, Context: r.context}
	})
	return bracket(out), err
}

// paged yields the whole list of which p asks for a page.
func (s *Service) paged(state *store.State, p *rpc.PageParams) (iter.Seq[*index.Node], error) {
	q, err := query(state, &p.Criteria, "")
	if err != nil {
		return nil, err
	}
	if p.ClosedSince != nil || slices.Equal(q.Statuses, []crumb.Status{crumb.Closed}) {
		q.Order = index.ByClosed
	}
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
	case !p.All && len(p.Status) == 0 && p.ClosedSince == nil:
		q.Scope = index.UnfinishedIssues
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
	if s.searched.Swap(true) {
		state.IndexText()
	}
	return state.Matches(words, all, ranked)
}

func keeping(all iter.Seq[*index.Node], keep func(*index.Node) bool) iter.Seq[*index.Node] {
	return func(yield func(*index.Node) bool) {
		all(func(n *index.Node) bool { return !keep(n) || yield(n) })
	}
}

func asList(chosen iter.Seq[*index.Node]) iter.Seq[placed] {
	return func(yield func(placed) bool) {
		chosen(func(n *index.Node) bool { return yield(placed{Node: n}) })
	}
}

// above returns the parent that an issue hangs from in a tree. The members of a parent loop have none.
func above(n *index.Node) *index.Node {
	if n.Depth() == 0 {
		return nil
	}
	return n.LiveParent()
}

// asTree hangs each issue from its first parent, and adds the ancestors that were not chosen.
func asTree(chosen iter.Seq[*index.Node], folded []string) iter.Seq[placed] {
	type branch struct {
		node   *index.Node
		chosen bool
		below  []*branch
	}
	top := &branch{}
	branches := map[*index.Node]*branch{nil: top}
	for n := range chosen {
		var lower *branch
		for at, known := n, false; !known; {
			b := branches[at]
			known = b != nil
			if !known {
				b = &branch{node: at}
				branches[at], at = b, above(at)
			}
			if lower == nil {
				b.chosen = true
			} else {
				b.below = append(b.below, lower)
			}
			lower = b
		}
	}
	return func(yield func(placed) bool) {
		for stack := [][]*branch{top.below}; len(stack) > 0; {
			level := len(stack) - 1
			if len(stack[level]) == 0 {
				stack = stack[:level]
				continue
			}
			b := stack[level][0]
			stack[level] = stack[level][1:]
			if !yield(placed{b.node, level, len(b.below), !b.chosen}) {
				return
			}
			if len(b.below) > 0 && !slices.Contains(folded, b.node.ID) {
				stack = append(stack, b.below)
			}
		}
	}
}
