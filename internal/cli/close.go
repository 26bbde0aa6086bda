package cli

import (
	"context"
	"os"
	"time"

	"github.com/crumbs-tracker/crumbs/internal/cli/cmdline"
	"github.com/crumbs-tracker/crumbs/internal/client"
	"github.com/crumbs-tracker/crumbs/pkg/crumb"
	"github.com/crumbs-tracker/crumbs/pkg/rpc"
)

func (a *app) gates(f cmdline.GateFlags) client.Gates {
	gates := client.Gates{Timeout: time.Duration(f.Timeout), Starting: func(g crumb.Gate) {
		a.catchSignals()
		if !a.JSON {
			a.out.Note("Running the gate of %s: %s", g.ID, g.Command)
			_ = a.out.Flush() // Main reports the error
		}
	}}
	if !a.JSON { // there, stderr is for the error alone
		gates.Output = os.Stderr
	}
	return gates
}

type closeCmd struct {
	rpc.CloseParams
	Gate cmdline.GateFlags `embed:""`
}

func (c *closeCmd) run(ctx context.Context, a *app) error {
	a.wantFields(&c.CloseParams, a.out.ListFields())
	ctx, tell := a.follow(ctx, rpc.Close.Op, &c.CloseParams)
	raw, err := a.client().Close(ctx, &c.CloseParams, a.gates(c.Gate))
	return tell(present(a, raw, err, a.out.Closed))
}

type epicCloseEligibleCmd struct {
	DryRun bool              `help:"List them, and close none."`
	Gate   cmdline.GateFlags `embed:""`
}

func (c *epicCloseEligibleCmd) run(ctx context.Context, a *app) error {
	filter := rpc.Filter{Criteria: rpc.Criteria{Type: crumb.List{string(crumb.Epic)}}}
	epics, err := rpc.CloseEligible.Call(ctx, a.client(), &filter)
	if err != nil {
		return err
	}
	if c.DryRun || len(epics) == 0 {
		return a.print(epics, func() { a.out.List(epics, "close-eligible epic") })
	}
	closing := closeCmd{CloseParams: rpc.CloseParams{Reason: "All children completed"}, Gate: c.Gate}
	for i := range epics {
		closing.IDs = append(closing.IDs, epics[i].ID)
	}
	return closing.run(ctx, a)
}

type verifyCmd struct {
	rpc.IssueParams
	Trust bool              `help:"Put the command on this clone's trust list first."`
	Gate  cmdline.GateFlags `embed:""`
}

func (c *verifyCmd) run(ctx context.Context, a *app) error {
	result, err := a.client().Verify(ctx, c.ID, c.Trust, a.gates(c.Gate))
	err = a.answer(result, err, func() {
		if result.Passed {
			a.out.Changed("Verified", result.Issue)
		}
	})
	if err != nil || result.Passed {
		return err
	}
	return crumb.Errorf(crumb.VerifyFailed, "the gate of %s exited %d: %s", result.ID, result.ExitStatus, result.Command)
}
