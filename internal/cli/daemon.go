package cli

import (
	"context"

	"github.com/crumbs-tracker/crumbs/internal/client"
	"github.com/crumbs-tracker/crumbs/internal/workspace"
	"github.com/crumbs-tracker/crumbs/pkg/rpc"
)

// controlDaemon prints the status that act returns: after the word that act
// gives it if there is or was a daemon, and else that there is none.
func controlDaemon(a *app, act func(*workspace.Workspace) (rpc.DaemonStatus, string, error)) error {
	ws, err := a.workspace()
	if err != nil {
		return err
	}
	status, word, err := act(ws)
	if err != nil {
		return err
	}
	return a.print(status, func() {
		switch {
		case status.PID == nil:
			a.out.Line("not running")
		case !status.Running:
			a.out.Line("%s (pid %d)", word, *status.PID)
		default:
			a.out.Line("%s (pid %d, version %s) on %s", word, *status.PID, *status.Version, status.Socket)
		}
	})
}

type daemonStartCmd struct{}

func (*daemonStartCmd) run(ctx context.Context, a *app) error {
	return controlDaemon(a, func(ws *workspace.Workspace) (rpc.DaemonStatus, string, error) {
		status, started, err := client.StartDaemon(ctx, ws)
		if started {
			return status, "started", err
		}
		return status, "already running", err
	})
}

type daemonStopCmd struct{}

func (*daemonStopCmd) run(ctx context.Context, a *app) error {
	return controlDaemon(a, func(ws *workspace.Workspace) (rpc.DaemonStatus, string, error) {
		status, err := client.StopDaemon(ctx, ws)
		return status, "stopped", err
	})
}

type daemonStatusCmd struct{}

func (*daemonStatusCmd) run(ctx context.Context, a *app) error {
	return controlDaemon(a, func(ws *workspace.Workspace) (rpc.DaemonStatus, string, error) {
		status, err := client.DaemonStatus(ctx, ws)
		return status, "running", err
	})
}
