package service

import (
	"cmp"
	"slices"

	"github.com/crumbs-tracker/crumbs/internal/codec"
	"github.com/crumbs-tracker/crumbs/internal/event"
	"github.com/crumbs-tracker/crumbs/internal/index"
	"github.com/crumbs-tracker/crumbs/internal/service/present"
	"github.com/crumbs-tracker/crumbs/internal/store"
	"github.com/crumbs-tracker/crumbs/pkg/crumb"
)

// target resolves the far end of a new edge. One in another project has no node.
func target(state *store.State, id string) (*index.Node, event.Ref, error) {
	if crumb.IsExternal(id) {
		return nil, event.Ref{ID: id}, nil
	}
	n, err := findLive(state, id)
	if err != nil {
		return nil, event.Ref{}, err
	}
	return n, n.Ref(), nil
}

// addEdges adds an edge from n, which has the given ref, to each of the ids.
func addEdges(tx *store.Tx, proposal *index.Proposal, n *index.Node, from event.Ref, depType crumb.DepType, ids ...string) error {
	for _, id := range distinctNames(ids) {
		to, ref, err := target(tx.State, id)
		if err != nil {
			return err
		}
		if to != nil {
			proposal.AddEdge(n, to, depType)
		}
		tx.Add(cmp.Or(n.UID, from.UID), event.NewEdgeEvent(from, ref, depType))
	}
	return nil
}

// link adds an edge, unless it is there or this write has added it.
func (e *edit) link(from, to *index.Node, depType crumb.DepType, metadata codec.Raw) {
	key := link{from, to, depType}
	if e.linked[key] || hasEdge(from, to, depType) {
		return
	}
	edge := event.NewEdgeEvent(from.Ref(), to.Ref(), depType)
	edge.Metadata, e.linked[key] = metadata, true
	e.Add(from.UID, edge)
	e.proposal.AddEdge(from, to, depType)
}

type link struct {
	from, to *index.Node
	depType  crumb.DepType
}

func hasEdge(from, to *index.Node, depType crumb.DepType) bool {
	return slices.ContainsFunc(from.EdgesTo(to), func(edge index.Edge) bool { return edge.Type == depType })
}

// edgesTo returns n's edges to the id, which may be missing or deleted. No type means any.
func edgesTo(n *index.Node, id string, depType crumb.DepType) []index.Edge {
	return slices.DeleteFunc(n.Edges(), func(e index.Edge) bool {
		return e.To.ID != id && crumb.ByUID+e.To.UID != id || depType != "" && e.Type != depType
	})
}

func removeEdge(tx *store.Tx, from *index.Node, edge index.Edge) {
	removal := event.NewEdgeEvent(from.Ref(), edge.Target(), edge.Type)
	removal.Removed = true
	tx.Add(from.UID, removal)
}

func removedEdges(o *store.Outcome) (removed []crumb.Dependency) {
	for _, w := range o.Written {
		if edge, ok := w.Issue.EdgeOf(w.Line); ok {
			removed = append(removed, present.Dependency(edge, w.Issue))
		}
	}
	return removed
}
