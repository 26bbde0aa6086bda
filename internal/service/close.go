package service

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/crumbs-tracker/crumbs/internal/codec"
	"github.com/crumbs-tracker/crumbs/internal/event"
	"github.com/crumbs-tracker/crumbs/internal/index"
	"github.com/crumbs-tracker/crumbs/internal/store"
	"github.com/crumbs-tracker/crumbs/pkg/crumb"
	"github.com/crumbs-tracker/crumbs/pkg/rpc"
)

// Close implements rpc.API.
func (s *Service) Close(ctx context.Context, p *rpc.CloseParams) (rpc.Encoded[rpc.CloseResult], error) {
	v, err := newViewer(p.Projection)
	if err != nil {
		return nil, err
	}
	var unwritten []gateTry
	defer func() {
		for _, try := range unwritten {
			_ = s.store.Outputs().Drop(try.line.EventID) // the write's own error is the one to report
		}
	}()
	return write(ctx, s, p.Write, func(tx *store.Tx) (err error) {
		unwritten, err = s.draftClose(tx, p)
		if len(unwritten) == 0 {
			return err
		}
		return s.keepOutputs(ctx, tx, unwritten)
	}, func(o *store.Outcome) (rpc.Encoded[rpc.CloseResult], error) {
		unwritten = nil
		s.dropOlderOutputs(o)
		if err := gateFailure(o); err != nil {
			return nil, err
		}
		named, err := findAll(o.State, p.Targets, find)
		if err != nil {
			return nil, err
		}
		closed, err := v.list(distinct(named, o.Issues()))
		if err != nil {
			return nil, err
		}
		index.ByPriority.Sort(o.BecameReady)
		index.ByPriority.Sort(o.BecameCloseable)
		result, err := codec.Marshal(&struct {
			// Closed stands in for the result's own, with only the fields that were asked for.
			Closed codec.Raw `json:"closed"`
			rpc.CloseResult
		}{rpc.JSON(closed).Bytes(), rpc.CloseResult{BecameReady: index.IDs(o.BecameReady), CloseEligible: index.IDs(o.BecameCloseable)}})
		return rpc.Encoded[rpc.CloseResult]{result}, err
	})
}

// draftClose closes the issues, or else records the gates that failed and returns them.
func (s *Service) draftClose(tx *store.Tx, p *rpc.CloseParams) (failures []gateTry, err error) {
	nodes, err := findAll(tx.State, p.Targets, findLive)
	if err != nil {
		return nil, err
	}
	if p.WithChildren {
		for _, n := range slices.Clone(nodes) {
			nodes = append(nodes, n.Descendants()...)
		}
	}
	e := newEdit(tx, slices.DeleteFunc(distinct(nodes), func(n *index.Node) bool { return !n.Unfinished() }))
	for _, n := range e.nodes {
		if err := e.checkChildrenFinished(n); err != nil {
			return nil, err
		}
	}
	if failures, err := s.tryGates(e, p.Outcomes); err != nil || len(failures) > 0 {
		return failures, err
	}
	for _, n := range e.nodes {
		changeStatus(n, e.Mutate(n), crumb.Closed).CloseReason = event.IfAny(p.Reason)
	}
	return nil, nil
}

// checkChildrenFinished refuses to close n before its children, those in the same write aside.
func (e *edit) checkChildrenFinished(n *index.Node) error {
	if !n.HasUnfinishedChild() {
		return nil
	}
	left := slices.DeleteFunc(n.Children(), func(child *index.Node) bool { return !child.Unfinished() || e.named[child] })
	if len(left) == 0 {
		return nil
	}
	return crumb.Errorf(crumb.Refused, "cannot close %s: it has unfinished children (%s)", n.ID, someIDs(left)).
		WithHint("finish them first, or close them too with: cr close %s --with-children", n.ID)
}

func distinct(lists ...[]*index.Node) []*index.Node {
	seen := map[*index.Node]bool{}
	return slices.DeleteFunc(slices.Concat(lists...), func(n *index.Node) bool {
		repeated := seen[n]
		seen[n] = true
		return repeated
	})
}

// someIDs names the first few issues, for a message.
func someIDs(nodes []*index.Node) string {
	const most = 5
	names := strings.Join(index.IDs(nodes[:min(len(nodes), most)]), ", ")
	if len(nodes) > most {
		names += fmt.Sprintf(" and %d more", len(nodes)-most)
	}
	return names
}
