package service

import (
	"cmp"
	"context"
	"slices"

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
	var (
		unwritten []gateTry
		hadReason bool
	)
	defer func() {
		for _, try := range unwritten {
			_ = s.store.Outputs().Drop(try.line.EventID) // the write's own error is the one to report
		}
	}()
	return write(ctx, s, p.Write, func(tx *store.Tx) (err error) {
		named, _ := findAll(tx.State, p.Targets, findLive) // draftClose reports the error
		hadReason = slices.ContainsFunc(named, func(n *index.Node) bool { return n.CloseReason != "" })
		unwritten, err = s.draftClose(tx, p)
		if len(unwritten) == 0 {
			return err
		}
		return s.keepOutputs(ctx, tx, unwritten)
	}, func(o *store.Outcome) (rpc.Encoded[rpc.CloseResult], error) {
		unwritten = nil
		s.dropOlderOutputs(o)
		if gated := slices.DeleteFunc(o.Issues(), func(n *index.Node) bool { return !o.DryRun || n.Resolution() != crumb.Done || gateOf(n) == "" }); len(gated) > 0 {
			rpc.Warn(ctx, crumb.Warning{Message: "a dry run runs no gate, and " + someIDs(gated) + " would have to pass one first"})
		}
		if err := gateFailure(o); err != nil {
			return nil, err
		}
		if hadReason {
			warnOfReplaced(ctx, o, &rpc.UpdateParams{Content: rpc.Content{CloseReason: &p.Reason}})
		}
		named, err := findAll(o.State, p.Targets, find)
		if err != nil {
			return nil, err
		}
		// The dependents of a duplicate have had lines too.
		closed, err := v.list(o.State, distinct(named, slices.DeleteFunc(o.Issues(), func(*index.Node) bool { return p.DuplicateOf != "" })))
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
	named, err := findAllOwn(tx, p.Targets, findLive)
	if err != nil {
		return nil, err
	}
	nodes := slices.Clone(named)
	for i := 0; i < len(named) && p.WithChildren; i++ {
		nodes = append(nodes, named[i].Descendants()...)
	}
	resolution, original, err := resolutionOf(tx.State, p)
	if err != nil {
		return nil, err
	}
	for _, n := range named {
		// Its dependents have gone to the first, and nothing tells them from that one's own.
		if original != nil && n.Resolution() == crumb.Duplicate && !hasEdge(n, original, crumb.Duplicates) {
			return nil, crumb.Errorf(crumb.Refused, "%s is closed as a duplicate of another issue than %s", n.ID, original.ID).
				WithHint("first take that close back; find its op with: cr log %s", n.ID)
		}
	}
	// An issue that is closed already can be given another resolution, by name.
	e := newEdit(tx, slices.DeleteFunc(distinct(nodes), func(n *index.Node) bool {
		return !n.Unfinished() && (resolution == "" || resolution == n.Resolution() || !slices.Contains(named, n))
	}))
	e.Override = p.Override
	for _, n := range e.nodes {
		if err = checkToken(tx, n); err == nil && resolution == "" {
			err = e.checkClosable(n, p.Reason)
		} else if err == nil {
			err = e.giveUp(n, original)
		}
		if err != nil {
			return nil, err
		}
	}
	if resolution == "" && !p.DryRun {
		if failures, err := s.tryGates(e, p.Outcomes); err != nil || len(failures) > 0 {
			return failures, err
		}
	}
	for _, n := range distinct(e.nodes, named) {
		if e.named[n] {
			fields := changeStatus(n, e.Mutate(n), crumb.Closed)
			fields.CloseReason, fields.Resolution, fields.Forced = event.IfAny(p.Reason), resolution, e.forced[n]
		} else if p.Reason != "" && p.Reason != n.CloseReason {
			e.Mutate(n).CloseReason = event.To(p.Reason)
		}
	}
	return nil, checkDeadlock(&e.proposal)
}

// resolutionOf returns "" for a close that says that the work is done.
func resolutionOf(state *store.State, p *rpc.CloseParams) (_ crumb.Resolution, original *index.Node, err error) {
	switch {
	case p.DuplicateOf != "" && (p.Dropped || p.WithChildren):
		return "", nil, crumb.Errorf(crumb.Invalid, "--duplicate-of goes with neither --dropped nor --with-children")
	case p.DuplicateOf != "":
		original, err = findLive(state, p.DuplicateOf)
		if err == nil && original.Resolution() == crumb.Duplicate {
			// Its dependents would be freed with the work still to do.
			err = crumb.Errorf(crumb.Refused, "%s is itself closed as a duplicate", original.ID).WithHint("name the issue that it duplicates; see: cr dep list %s", original.ID)
		}
		return crumb.Duplicate, original, err
	case p.Dropped:
		return crumb.Dropped, nil, nil
	}
	return "", nil, nil
}

// giveUp drafts a close that says that the work was not done here.
func (e *edit) giveUp(n *index.Node, original *index.Node) error {
	if err := cmp.Or(e.checkHolder(n, "close"), e.checkChildrenFinished(n)); err != nil || original == nil {
		return err
	}
	if e.named[original] || original == n {
		return crumb.Errorf(crumb.Invalid, "%s cannot be closed along with its duplicates, or as its own", original.ID)
	}
	e.link(n, original, crumb.Duplicates, nil)
	for _, dependent := range n.Dependents() {
		for _, edge := range dependent.EdgesTo(n) {
			if edge.Type == crumb.ParentChild || e.named[dependent] {
				continue
			}
			removeEdge(e.Tx, dependent, edge)
			if dependent != original {
				e.link(dependent, original, edge.Type, edge.Line.Body().Metadata)
			}
		}
	}
	return nil
}
