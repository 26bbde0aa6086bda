package client

import (
	"context"
	"slices"

	"github.com/crumbs-tracker/crumbs/internal/build"
	"github.com/crumbs-tracker/crumbs/internal/client/gitsync"
	"github.com/crumbs-tracker/crumbs/pkg/crumb"
	"github.com/crumbs-tracker/crumbs/pkg/rpc"
)

// Where gives the folder for other programs to append in. It needs no daemon.
func (c *Client) Where(ctx context.Context) (rpc.WhereResult, error) {
	if _, err := c.Workspace(); err != nil {
		return rpc.WhereResult{}, err
	}
	// Once the caller has appended to a log, a fresh clone would no longer look like one.
	warnOf(ctx, c.Seed(ctx))
	return rpc.Where.Call(ctx, c.local(), nil)
}

// Doctor adds the findings about git and the daemon to those of the method.
func (c *Client) Doctor(ctx context.Context, params *rpc.DoctorParams) (crumb.Report, error) {
	report, err := rpc.Doctor.Call(ctx, c, params)
	if err != nil {
		return report, err
	}
	findings := slices.Concat(report.Findings, gitsync.Check(ctx, c.ownStore()))
	if status, err := c.DaemonStatus(ctx); err != nil {
		findings = append(findings, crumb.Problem{Check: "DAEMON", Severity: crumb.Warn, Message: err.Error()})
	} else if status.Running && *status.Version != build.Version() {
		findings = append(findings, crumb.Problem{
			Check: "DAEMON", Severity: crumb.Warn, Hint: "replace it with: cr daemon start",
			Message: "the daemon is version " + *status.Version + " and cr is " + build.Version() + ", so cr does not use it",
		})
	}
	return crumb.NewReport(findings, report.Fixed), nil
}

// Discard removes the tracker from this clone, unless confirm returns an error. Both get the store's folder.
func (c *Client) Discard(ctx context.Context, confirm func(dir string) error) (dir string, err error) {
	if err := c.refuseWorker("discard the tracker"); err != nil {
		return "", err
	}
	ws, err := c.Workspace()
	if err != nil {
		return "", err
	}
	if !ws.HasStore() {
		return "", crumb.Errorf(crumb.NoProject, "there is no tracker to discard: this project's issues are in .beads")
	}
	if err := confirm(ws.Dir()); err != nil {
		return "", err
	}
	if _, err := c.StopDaemon(ctx); err != nil {
		return "", err
	}
	if err := gitsync.Discard(ctx, c.ownStore()); err != nil {
		return "", err
	}
	return ws.Dir(), ws.Discard()
}
