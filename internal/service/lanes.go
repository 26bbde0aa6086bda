package service

import (
	"context"
	"maps"
	"slices"

	"github.com/crumbs-tracker/crumbs/internal/codec"
	"github.com/crumbs-tracker/crumbs/internal/index"
	"github.com/crumbs-tracker/crumbs/internal/service/present"
	"github.com/crumbs-tracker/crumbs/internal/store"
	"github.com/crumbs-tracker/crumbs/pkg/crumb"
	"github.com/crumbs-tracker/crumbs/pkg/rpc"
)

// lane is the work of one epic, or of none.
type lane struct {
	epic   *index.Node
	totals []int
	cards  []placed
}

// encodedLane is an rpc.Lane whose cards have only the fields that were asked for.
type encodedLane struct {
	Epic   *rpc.Headline `json:"epic"`
	Totals []int         `json:"totals"`
	Cards  codec.Raw     `json:"cards"`
}

// Lanes implements rpc.API.
func (s *Service) Lanes(ctx context.Context, p *rpc.LanesParams) (rpc.Encoded[rpc.LanesResult], error) {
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
	if p.Cards < 0 {
		return nil, crumb.Errorf(crumb.Invalid, "cards %d is negative", p.Cards)
	}
	return read(ctx, s, func(state *store.State) (rpc.Encoded[rpc.LanesResult], error) {
		lanes, err := s.lanes(state, p)
		if err != nil {
			return nil, err
		}
		result := struct {
			Columns []rpc.Column  `json:"columns"`
			Depths  []int         `json:"depths"`
			Lanes   []encodedLane `json:"lanes"`
		}{nil, make([]int, len(lanes)), []encodedLane{}}
		for _, stage := range crumb.Stages() {
			result.Columns = append(result.Columns, rpc.Column{Stage: stage})
		}
		for i, l := range lanes {
			result.Depths[i] = slices.Max(l.totals)
			for column, total := range l.totals {
				result.Columns[column].Total += total
			}
			if i < from || i >= to {
				continue
			}
			cards, err := encodeRows(state, trim, l.cards)
			if err != nil {
				return nil, err
			}
			encoded := encodedLane{Totals: l.totals, Cards: cards.Bytes()}
			if l.epic != nil {
				encoded.Epic = &rpc.Headline{ID: l.epic.ID, Priority: l.epic.Priority, Title: l.epic.Title}
			}
			result.Lanes = append(result.Lanes, encoded)
		}
		data, err := codec.Marshal(&result)
		return rpc.Encoded[rpc.LanesResult]{data}, err
	})
}

// lanes returns those of unfinished epics, most urgent first, then the one of no epic, and then the rest.
func (s *Service) lanes(state *store.State, p *rpc.LanesParams) ([]*lane, error) {
	q, err := query(state, &p.Criteria, "")
	if err != nil {
		return nil, err
	}
	stages, byEpic := crumb.Stages(), map[*index.Node]*lane{}
	for _, done := range []bool{false, true} {
		part := narrowToStage(q, crumb.StageReady)
		if done {
			part = narrowToStage(q, crumb.StageDone)
		}
		all := keeping(state.Select(part, false), func(n *index.Node) bool { return n.Unfinished() != done })
		for n := range s.selected(state, &p.Selection, all, false) {
			column := slices.Index(stages, present.Stage(n, state.Workflows))
			if column < 0 {
				continue
			}
			l := byEpic[n.Epic()]
			if l == nil {
				l = &lane{epic: n.Epic(), totals: make([]int, len(stages))}
				byEpic[l.epic] = l
			}
			l.totals[column]++
			if l.totals[column] <= p.Cards {
				l.cards = append(l.cards, placed{Node: n})
			}
		}
	}
	epics := slices.DeleteFunc(slices.Collect(maps.Keys(byEpic)), func(epic *index.Node) bool { return epic == nil })
	index.ByPriority.Sort(epics)
	var open, finished []*lane
	for _, epic := range epics {
		if epic.Unfinished() {
			open = append(open, byEpic[epic])
		} else {
			finished = append(finished, byEpic[epic])
		}
	}
	if loose := byEpic[nil]; loose != nil {
		open = append(open, loose)
	}
	return append(open, finished...), nil
}
