package cli

import (
	"context"

	"github.com/crumbs-tracker/crumbs/pkg/rpc"
)

// daemonIs prints a status: after the word if there is or was a daemon, and else that there is none.
func (a *app) daemonIs(word string, status rpc.DaemonStatus, err error) error {
	return a.answer(status, err, func() {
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
	status, started, err := a.client().StartDaemon(ctx)
	if started {
		return a.daemonIs("started", status, err)
	}
	return a.daemonIs("already running", status, err)
}

type daemonStopCmd struct{}

func (*daemonStopCmd) run(ctx context.Context, a *app) error {
	status, err := a.client().StopDaemon(ctx)
	return a.daemonIs("stopped", status, err)
}

type daemonStatusCmd struct{}

func (*daemonStatusCmd) run(ctx context.Context, a *app) error {
	status, err := a.client().DaemonStatus(ctx)
	return a.daemonIs("running", status, err)
}
