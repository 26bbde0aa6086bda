package service

import (
	"cmp"
	"context"
	"slices"

	"github.com/crumbs-tracker/crumbs/internal/index"
	"github.com/crumbs-tracker/crumbs/internal/store"
	"github.com/crumbs-tracker/crumbs/internal/workspace"
	"github.com/crumbs-tracker/crumbs/pkg/crumb"
	"github.com/crumbs-tracker/crumbs/pkg/rpc"
)

// Rename implements rpc.API.
func (s *Service) Rename(ctx context.Context, p *rpc.RenameParams) (rpc.Encoded[crumb.View], error) {
	v, err := newViewer(p.Projection)
	if err = cmp.Or(err, workspace.CheckID("id", p.New)); err != nil {
		return nil, err
	}
	return write(ctx, s, p.Write, func(tx *store.Tx) error {
		n, err := findOwn(tx, p.ID)
		if err != nil {
			return err
		}
		others := slices.DeleteFunc(slices.Concat(tx.Lookup(p.New), tx.Renamed(p.New)), func(other *index.Node) bool { return other == n })
		switch {
		case n.BornAs() == "":
			return crumb.Errorf(crumb.Refused, "cannot rename %s: another program made it with no uid, so its id is all that names it", n.ID).WithHint("it gets one from: cr sync")
		case p.New == n.Ref().ID:
			return crumb.Errorf(crumb.Conflict, "%s has that id already", n.ID).WithHint("to give it the bare id, rename or delete the other issue")
		case len(others) > 0:
			return crumb.Errorf(crumb.Conflict, "the id %s is taken", p.New)
		}
		tx.Mutate(n).NewID = p.New
		return nil
	}, v.written)
}
