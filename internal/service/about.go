package service

import (
	"context"

	"github.com/crumbs-tracker/crumbs/internal/build"
	"github.com/crumbs-tracker/crumbs/pkg/crumb"
	"github.com/crumbs-tracker/crumbs/pkg/rpc"
)

// Where implements rpc.API. It reads no log.
func (s *Service) Where(context.Context, *rpc.NoParams) (rpc.WhereResult, error) {
	ws := s.store.Workspace()
	if !ws.HasStore() {
		return rpc.WhereResult{}, crumb.Errorf(crumb.NoProject, "this project's issues are in .beads, and it has no store of its own").
			WithHint("make one with: cr import-beads")
	}
	return rpc.WhereResult{Store: ws.Dir()}, nil
}

// Version implements rpc.API.
func (*Service) Version(context.Context, *rpc.NoParams) (rpc.VersionResult, error) {
	return rpc.VersionResult{Version: build.Version()}, nil
}
