package service

import (
	"context"
	"path/filepath"

	"github.com/crumbs-tracker/crumbs/internal/build"
	"github.com/crumbs-tracker/crumbs/internal/event"
	"github.com/crumbs-tracker/crumbs/internal/store"
	"github.com/crumbs-tracker/crumbs/pkg/crumb"
	"github.com/crumbs-tracker/crumbs/pkg/rpc"
)

// Where implements rpc.API.
func (s *Service) Where(ctx context.Context, _ *rpc.NoParams) (rpc.WhereResult, error) {
	ws := s.store.Workspace()
	if !ws.HasStore() {
		return rpc.WhereResult{}, crumb.Errorf(crumb.NoProject, "this project's issues are in .beads, and it has no store of its own").
			WithHint("make one with: cr import-beads")
	}
	// After a git clean the folder must be there again, and while a stash holds the logs the spares' is the one to append in.
	if err := s.store.Gather(ctx); err != nil {
		return rpc.WhereResult{}, err
	}
	return rpc.WhereResult{Store: filepath.Dir(s.store.Workspace().Log(event.Issues))}, nil
}

// Version implements rpc.API.
func (*Service) Version(context.Context, *rpc.NoParams) (rpc.VersionResult, error) {
	return rpc.VersionResult{Version: build.Version()}, nil
}

// Stats implements rpc.API.
func (s *Service) Stats(ctx context.Context, _ *rpc.NoParams) (crumb.Stats, error) {
	return read(ctx, s, func(state *store.State) (crumb.Stats, error) { return state.Stats(), nil })
}
