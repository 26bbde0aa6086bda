package service

import (
	"context"

	"github.com/crumbs-tracker/crumbs/internal/index"
	"github.com/crumbs-tracker/crumbs/internal/store"
	"github.com/crumbs-tracker/crumbs/pkg/crumb"
	"github.com/crumbs-tracker/crumbs/pkg/rpc"
)

// edit is a write to several named issues.
type edit struct {
	*store.Tx
	rpc.Override
	// forced are the issues on which a check was overridden.
	forced   map[*index.Node]bool
	linked   map[link]bool
	nodes    []*index.Node
	named    map[*index.Node]bool
	proposal index.Proposal
	// types are those that the write gives, and revived the issues that it brings back from deletion.
	types   map[*index.Node]crumb.Type
	revived map[*index.Node]bool
}

func newEdit(tx *store.Tx, nodes []*index.Node) *edit {
	e := &edit{Tx: tx, nodes: nodes, named: make(map[*index.Node]bool, len(nodes)), forced: map[*index.Node]bool{}, linked: map[link]bool{}}
	e.types, e.revived = map[*index.Node]crumb.Type{}, map[*index.Node]bool{}
	for _, n := range nodes {
		e.named[n] = true
	}
	return e
}

func (s *Service) edit(
	ctx context.Context, targets rpc.Targets, trim rpc.Projection, w rpc.Write,
	lookup func(*store.State, string) (*index.Node, error), draft func(*edit) error,
) (rpc.Encoded[rpc.OneOrMany[crumb.View]], error) {
	v, err := newViewer(trim)
	if err != nil {
		return nil, err
	}
	return write(ctx, s, w, draftEdit(targets, lookup, draft), v.targets(targets))
}

func draftEdit(targets rpc.Targets, lookup func(*store.State, string) (*index.Node, error), draft func(*edit) error) func(*store.Tx) error {
	return func(tx *store.Tx) error {
		nodes, err := findAllOwn(tx, targets, lookup)
		if err != nil {
			return err
		}
		e := newEdit(tx, nodes)
		if err := draft(e); err != nil {
			return err
		}
		return checkDeadlock(&e.proposal)
	}
}

// unlessForced returns the refusal, or notes that the write overrides it.
func (e *edit) unlessForced(n *index.Node, refusal *crumb.Error) error {
	if e.Force {
		e.forced[n] = true
		return nil
	}
	refusal.Overridable = true
	return refusal
}

// checkDeadlock refuses a proposal that would close a cycle of waiting.
func checkDeadlock(proposal *index.Proposal) error {
	if cycle := proposal.Deadlock(); cycle != nil {
		return crumb.Errorf(crumb.Deadlock, "that would make a deadlock: %s", cycle.String()).
			WithHint("remove one of those links first, with: cr dep remove ISSUE DEPENDS_ON")
	}
	return nil
}
