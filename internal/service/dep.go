package service

import (
	"cmp"
	"context"
	"fmt"

	"github.com/crumbs-tracker/crumbs/internal/codec"
	"github.com/crumbs-tracker/crumbs/internal/event"
	"github.com/crumbs-tracker/crumbs/internal/index"
	"github.com/crumbs-tracker/crumbs/internal/service/present"
	"github.com/crumbs-tracker/crumbs/internal/store"
	"github.com/crumbs-tracker/crumbs/pkg/crumb"
	"github.com/crumbs-tracker/crumbs/pkg/rpc"
)

// DepList implements rpc.API.
func (s *Service) DepList(ctx context.Context, p *rpc.IssueParams) (rpc.DepListResult, error) {
	return readIssue(ctx, s, p.ID, func(n *index.Node) (rpc.DepListResult, error) {
		return rpc.DepListResult{ID: n.ID, Dependencies: present.Dependencies(n), Dependents: present.Dependents(n)}, nil
	})
}

// DepTree implements rpc.API.
func (s *Service) DepTree(ctx context.Context, p *rpc.ViewParams) (rpc.Encoded[[]crumb.Branch], error) {
	return read(ctx, s, func(state *store.State) (rpc.Encoded[[]crumb.Branch], error) {
		n, err := findLive(state, p.ID)
		if err != nil {
			return nil, err
		}
		return branches(state, p.Projection, index.DependencyTree(n))
	})
}

// DepAdd implements rpc.API.
func (s *Service) DepAdd(ctx context.Context, p *rpc.DepAddParams) (crumb.Dependency, error) {
	id, depType := cmp.Or(p.ID, p.Issue), crumb.NormalDepType(p.Type)
	if err := crumb.OneOf("dependency type", depType, crumb.DepTypes()); err != nil {
		return crumb.Dependency{}, err
	}
	metadata, err := gateMetadata(p.Gate, depType)
	if err != nil {
		return crumb.Dependency{}, err
	}
	return write(ctx, s, p.Write, func(tx *store.Tx) error {
		from, err := findOwn(tx, id)
		if err != nil {
			return err
		}
		return draftEdge(newEdit(tx, nil), from, p.DependsOn, depType, metadata)
	}, func(o *store.Outcome) (crumb.Dependency, error) {
		from, err := find(o.State, id)
		if err != nil {
			return crumb.Dependency{}, err
		}
		if edges := edgesTo(from, p.DependsOn, depType); len(edges) > 0 {
			if first := from.LiveParent(); depType == crumb.ParentChild && first != nil && len(o.Written) > 0 {
				warnOfEffect(ctx, o, fmt.Sprintf("that gives %s a second parent, beside %s; to move it instead, use update --parent", from.ID, first.ID))
			}
			return present.Dependency(edges[0], from), nil
		}
		return crumb.Dependency{FromID: from.ID, ToID: p.DependsOn, Type: depType, CreatedAt: from.UpdatedAt.Std()}, nil
	})
}

func gateMetadata(gate string, depType crumb.DepType) (codec.Raw, error) {
	if gate == "" {
		return nil, nil
	}
	if depType != crumb.WaitsFor {
		return nil, crumb.Errorf(crumb.Invalid, "only a waits-for dependency has a gate")
	}
	return codec.Raw(`{"gate":"` + gate + `"}`), crumb.OneOf("gate", gate, []string{"all-children", "any-children"})
}

func draftEdge(e *edit, from *index.Node, toID string, depType crumb.DepType, metadata codec.Raw) error {
	to, ref, err := target(e.State, toID)
	switch {
	case err != nil:
		return err
	case to == from:
		return crumb.Errorf(crumb.Deadlock, "%s cannot depend on itself", from.ID)
	case metadata == nil && len(edgesTo(from, toID, depType)) > 0:
		return nil
	case depType == crumb.ParentChild && (to == nil || from.LiveParent() == nil):
		// An issue with no parent gets a first one, not a second.
		parent, err := e.move(from, e.Mutate(from), toID)
		if err = cmp.Or(err, e.checkPlace(from, parent)); err != nil {
			return err
		}
		return checkDeadlock(&e.proposal)
	case depType == crumb.ParentChild:
		if to == from.ParentNode() {
			return nil
		}
		if err := checkHierarchy(e.State, to, to.Type, from.Type); err != nil {
			return err
		}
	}
	if to != nil {
		e.proposal.AddEdge(from, to, depType)
	}
	edge := event.NewEdgeEvent(from.Ref(), ref, depType)
	edge.Metadata = metadata
	e.Add(from.UID, edge)
	return checkDeadlock(&e.proposal)
}

// DepRemove implements rpc.API.
func (s *Service) DepRemove(ctx context.Context, p *rpc.DepParams) ([]crumb.Dependency, error) {
	var depType crumb.DepType
	if p.Type != "" {
		depType = crumb.NormalDepType(p.Type)
	}
	return write(ctx, s, p.Write, func(tx *store.Tx) error {
		from, err := findOwn(tx, cmp.Or(p.ID, p.Issue))
		if err != nil {
			return err
		}
		edges := edgesTo(from, p.DependsOn, depType)
		for _, edge := range edges {
			removeEdge(tx, from, edge)
		}
		if len(edges) > 0 {
			return nil
		}
		to, err := find(tx.State, p.DependsOn)
		if err != nil {
			return err
		}
		if to == from.ParentNode() {
			return crumb.Errorf(crumb.Refused, "%s is the parent of %s, not a dependency", to.ID, from.ID).
				WithHint(`detach it with: cr update %s --parent ""`, from.ID)
		}
		return crumb.Errorf(crumb.Refused, "%s has no such dependency on %s", from.ID, to.ID).WithHint("see what it has with: cr dep list %s", from.ID)
	}, func(o *store.Outcome) ([]crumb.Dependency, error) { return removedEdges(o), nil })
}
