package cli

import (
	"context"

	"github.com/crumbs-tracker/crumbs/pkg/crumb"
	"github.com/crumbs-tracker/crumbs/pkg/rpc"
)

// report prints findings. A critical one makes cr exit 1.
func (a *app) report(r crumb.Report, err error, foldInfo bool) error {
	a.page()
	if err := a.answer(&r, err, func() { a.out.Report(r, foldInfo) }); err != nil || r.Critical == 0 {
		return err
	}
	return errReported
}

type auditCmd struct{ rpc.AuditParams }

func (c *auditCmd) run(ctx context.Context, a *app) error {
	ws, err := a.client().Workspace()
	if err != nil {
		return err
	}
	c.Root = ws.Tree
	r, err := rpc.Audit.Call(ctx, a.client(), &c.AuditParams)
	return a.report(r, err, c.Severity == "")
}

type doctorCmd struct {
	rpc.DoctorParams
	Discard bool `help:"Remove the tracker from this clone, wholly. Remotes and other clones keep what was synced."`
	Yes     bool `short:"y" help:"With --discard, do not ask first."`
}

func (c *doctorCmd) run(ctx context.Context, a *app) error {
	if c.Discard {
		dir, err := a.client().Discard(ctx, c.confirm)
		return a.answer(rpc.WhereResult{Store: dir}, err, func() { a.out.Done("Discarded the tracker in", dir) })
	}
	r, err := a.client().Doctor(ctx, &c.DoctorParams)
	if err == nil && len(r.Findings) == 0 && !a.JSON && !a.out.Terminal {
		a.out.Line("ok")
	}
	return a.report(r, err, false)
}

func (c *doctorCmd) confirm(dir string) error {
	if c.Yes {
		return nil
	}
	return confirm("Remove the tracker in " + dir + " from this clone? What has not been synced is lost.")
}
