package cli

import (
	"context"
	"slices"

	"github.com/crumbs-tracker/crumbs/internal/build"
	"github.com/crumbs-tracker/crumbs/internal/connect"
	"github.com/crumbs-tracker/crumbs/internal/gitsync"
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

type doctorCmd struct{ rpc.DoctorParams }

func (c *doctorCmd) run(ctx context.Context, a *app) error {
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

func checkDaemon(ctx context.Context, a *app) []crumb.Problem {
	finding := crumb.Problem{Check: "DAEMON", Severity: crumb.Warn}
	switch status, err := connect.DaemonStatus(ctx, a.ws); {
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
