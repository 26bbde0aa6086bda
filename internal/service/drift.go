package service

import (
	"context"
	"os"
	"path/filepath"

	"github.com/crumbs-tracker/crumbs/internal/foreign"
	"github.com/crumbs-tracker/crumbs/internal/foreign/beads"
	"github.com/crumbs-tracker/crumbs/internal/foreign/merge"
	"github.com/crumbs-tracker/crumbs/internal/workspace"
	"github.com/crumbs-tracker/crumbs/pkg/crumb"
	"github.com/crumbs-tracker/crumbs/pkg/rpc"
)

// warnOfDrift warns if .beads holds changes that have not been imported. It
// reads the store, so it must not be called from inside a read or a write.
func (s *Service) warnOfDrift(ctx context.Context) {
	if warning, ok := s.drift(); ok && s.store.Workspace().HasStore() {
		rpc.Warn(ctx, warning)
	}
}

// warnOfLag keeps an answer from a beads file that its database has left behind from being taken for the present.
func (s *Service) warnOfLag(ctx context.Context) {
	if warning, ok := s.lag(); ok {
		rpc.Warn(ctx, warning)
	}
}

func (s *Service) lag() (crumb.Warning, bool) {
	ws, private := s.store.Workspace(), ""
	if ws.HasStore() { // a project that is read in place is never written
		private = ws.Private()
	}
	files, _ := beads.Locate(ws.Root) // a folder with no file has none that lags
	if lag := s.beadsLag.Check(files, private); lag != nil && lag.Sure {
		return lag.Warning, true
	}
	return crumb.Warning{}, false
}

func (s *Service) drift() (crumb.Warning, bool) {
	if _, err := os.Stat(filepath.Join(s.store.Workspace().Root, workspace.BeadsName)); err != nil {
		return crumb.Warning{}, false
	}
	if warning, ok := s.lag(); ok || !s.beadsDrifted() {
		return warning, ok
	}
	return crumb.Warning{Message: ".beads holds changes that have not been imported", Hint: "bring them in with: cr import-beads"}, true
}

func (s *Service) beadsDrifted() bool {
	ws := s.store.Workspace()
	files, err := beads.Locate(ws.Root)
	// Line Cook writes and removes its retry context at each rework, and reads it back itself.
	files.Retry = ""
	return err == nil && ws.HasStore() &&
		merge.Drifted(s.store, beads.Format, files.Issues, func() (foreign.Converter, error) { return beads.Read(files, ws.Root) })
}
