package service

import (
	"github.com/crumbs-tracker/crumbs/internal/index"
	"github.com/crumbs-tracker/crumbs/internal/store"
	"github.com/crumbs-tracker/crumbs/pkg/crumb"
	"github.com/crumbs-tracker/crumbs/pkg/rpc"
)

// viewer encodes views. It is made before any work is done, so that a
// misspelt field refuses a write and does not merely spoil its answer.
type viewer struct{ projection[crumb.View] }

func newViewer(p rpc.Projection) (viewer, error) {
	projection, err := project[crumb.View](p)
	return viewer{projection}, err
}

func (v viewer) one(state *store.State, n *index.Node) (rpc.Encoded[crumb.View], error) {
	out, err := encodeEach(v.projection, []*index.Node{n}, v.views(state, []*index.Node{n}))
	return rpc.Encoded[crumb.View](out), err
}

func (v viewer) list(state *store.State, nodes []*index.Node) (rpc.Encoded[[]crumb.View], error) {
	out, err := encodeEach(v.projection, nodes, v.views(state, nodes))
	return rpc.Encoded[[]crumb.View](bracket(out)), err
}

// oneOrMany encodes the issues that targets name. The shape follows the number
// of ids given, so that a script is not surprised when two of them are the same.
func oneOrMany[T any](targets rpc.Targets, nodes []*index.Node, p projection[T], build func(*index.Node) T) (rpc.Encoded[rpc.OneOrMany[T]], error) {
	out, err := encodeEach(p, nodes, build)
	if len(nodes) > 1 || len(targets.IDs) > 1 {
		out = bracket(out)
	}
	return rpc.Encoded[rpc.OneOrMany[T]](out), err
}

// targets answers a write with the issues that it named.
func (v viewer) targets(targets rpc.Targets) func(*store.Outcome) (rpc.Encoded[rpc.OneOrMany[crumb.View]], error) {
	return func(o *store.Outcome) (rpc.Encoded[rpc.OneOrMany[crumb.View]], error) {
		// The write may have passed an id to a twin, or made it contested.
		lost := map[string]*index.Node{}
		for _, n := range o.Issues() {
			if n.Contested() {
				lost[n.Ref().ID] = n
			}
		}
		nodes, err := findAll(o.State, targets, func(state *store.State, id string) (*index.Node, error) {
			if lost[id] != nil {
				return lost[id], nil
			}
			return find(state, id)
		})
		if err != nil {
			return nil, err
		}
		return oneOrMany(targets, nodes, v.projection, v.views(o.State, nodes))
	}
}

// written answers a write with the issue that its first event belongs to.
func (v viewer) written(o *store.Outcome) (rpc.Encoded[crumb.View], error) {
	return v.one(o.State, o.Written[0].Issue)
}
