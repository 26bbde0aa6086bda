package cli

import (
	"context"
	"slices"

	"github.com/crumbs-tracker/crumbs/internal/build"
	"github.com/crumbs-tracker/crumbs/internal/client"
	"github.com/crumbs-tracker/crumbs/internal/client/gitsync"
	"github.com/crumbs-tracker/crumbs/internal/service"
	"github.com/crumbs-tracker/crumbs/pkg/crumb"
	"github.com/crumbs-tracker/crumbs/pkg/rpc"
)

// report prints findings. A critical one makes cr exit 1.
func (a *app) report(r crumb.Report) error {
	if err := a.print(&r, func() { a.out.Report(r) }); err != nil || r.Critical == 0 {
		return err
	}
	return errReported
}

type auditCmd struct{ rpc.AuditParams }

func (c *auditCmd) run(ctx context.Context, a *app) error {
	ws, err := a.workspace()
	if err != nil {
		return err
	}
	c.Root = ws.Tree
	r, err := fetch(ctx, a, rpc.Audit, &c.AuditParams)
	if err != nil {
		return err
	}
	return a.report(r)
}

type doctorCmd struct {
	rpc.DoctorParams
	Discard bool `help:"Remove the tracker from this clone, wholly. Remotes and other clones keep what was synced."`
	Yes     bool `short:"y" help:"With --discard, do not ask first."`
}

func (c *doctorCmd) run(ctx context.Context, a *app) error {
	if c.Discard {
		return c.discard(ctx, a)
	}
	r, err := fetch(ctx, a, rpc.Doctor, &c.DoctorParams)
	if err != nil {
		return err
	}
	r = crumb.NewReport(slices.Concat(r.Findings, gitsync.Check(ctx, a.conn.Store()), checkDaemon(ctx, a)), r.Fixed)
	if len(r.Findings) == 0 && !a.JSON && !a.out.Terminal {
		a.out.Line("ok")
	}
	return a.report(r)
}

func (c *doctorCmd) discard(ctx context.Context, a *app) error {
	ws, err := a.workspace()
	if err != nil {
		return err
	}
	if !ws.HasStore() {
		return crumb.Errorf(crumb.NoProject, "there is no tracker to discard: this project's issues are in .beads")
	}
	if !c.Yes {
		if err := confirm("Remove the tracker in " + ws.Dir() + " from this clone? What has not been synced is lost."); err != nil {
			return err
		}
	}
	if _, err := client.StopDaemon(ctx, ws); err != nil {
		return err
	}
	st := service.OpenStore(ws)
	defer st.Close()
	if err := gitsync.Discard(ctx, st); err != nil {
		return err
	}
	if err := ws.Discard(); err != nil {
		return err
	}
	return a.print(rpc.WhereResult{Store: ws.Dir()}, func() { a.out.Done("Discarded the tracker in", ws.Dir()) })
}

func checkDaemon(ctx context.Context, a *app) []crumb.Problem {
	finding := crumb.Problem{Check: "DAEMON", Severity: crumb.Warn}
	switch status, err := client.DaemonStatus(ctx, a.ws); {
	case err != nil:
		finding.Message = err.Error()
	case status.Running && *status.Version != build.Version():
		finding.Message = "the daemon is version " + *status.Version + " and cr is " + build.Version() + ", so cr does not use it"
		finding.Hint = "replace it with: cr daemon start"
	default:
		return nil
	}
	return []crumb.Problem{finding}
}
