package cli

import (
	"context"
	"os"
	"time"

	"github.com/crumbs-tracker/crumbs/internal/client"
	"github.com/crumbs-tracker/crumbs/internal/store"
	"github.com/crumbs-tracker/crumbs/pkg/crumb"
	"github.com/crumbs-tracker/crumbs/pkg/rpc"
)

type gateFlags struct {
	Timeout crumb.Duration `env:"CRUMBS_VERIFY_TIMEOUT" placeholder:"D" help:"End a gate, and all that it started, after this long; the default is 10m."`
}

// runner returns what runs gates in the project, which must have been found.
func (f gateFlags) runner(a *app) client.Runner {
	r := client.Runner{Workspace: a.ws, Timeout: time.Duration(f.Timeout)}
	if !a.JSON { // there, stderr is for the error alone
		r.Output = os.Stderr
		r.Starting = func(g crumb.Gate) {
			a.out.Note("Running the gate of %s: %s", g.ID, g.Command)
			_ = a.out.Flush() // Main reports the error
		}
	}
	return r
}

type closeCmd struct {
	rpc.CloseParams
	Gate gateFlags `embed:""`
}

func (c *closeCmd) run(ctx context.Context, a *app) error {
	a.wantFields(&c.CloseParams, a.out.ListFields())
	conn, err := a.connect()
	if err != nil {
		return err
	}
	raw, err := c.Gate.runner(a).Close(ctx, conn, &c.CloseParams)
	if err != nil {
		return err
	}
	return present(a, raw, func(result rpc.CloseResult) {
		a.out.Changed("Closed", result.Closed...)
		a.out.Freed("ready", result.BecameReady)
		a.out.Freed("close-eligible", result.CloseEligible)
	})
}

type epicCloseEligibleCmd struct {
	DryRun bool      `help:"List them, and close none."`
	Gate   gateFlags `embed:""`
}

func (c *epicCloseEligibleCmd) run(ctx context.Context, a *app) error {
	filter := rpc.Filter{Criteria: rpc.Criteria{Type: crumb.List{string(crumb.Epic)}}}
	epics, err := fetch(ctx, a, rpc.CloseEligible, &filter)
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
	Trust bool      `help:"Put the command on this clone's trust list first."`
	Gate  gateFlags `embed:""`
}

func (c *verifyCmd) run(ctx context.Context, a *app) error {
	issue, err := fetch(ctx, a, rpc.Progress, &rpc.ViewParams{IssueParams: c.IssueParams})
	if err != nil {
		return err
	}
	if issue.Verify == nil {
		return crumb.Errorf(crumb.Refused, "%s has no verify command", issue.ID).WithHint("give it one with: cr update %s --verify COMMAND", issue.ID)
	}
	g, runner := crumb.Gate{ID: issue.ID, Command: *issue.Verify}, c.Gate.runner(a)
	if c.Trust {
		err = store.TrustListOf(a.ws).Add(g.Command)
	} else {
		err = runner.CheckTrust(g)
	}
	if err != nil {
		return err
	}
	run, err := runner.Run(ctx, g)
	if err != nil {
		return err
	}
	result := struct {
		ID     string `json:"id"`
		Passed bool   `json:"passed"`
		crumb.GateRun
	}{g.ID, run.ExitStatus == 0, run}
	if err := a.print(result, func() {
		if result.Passed {
			a.out.Changed("Verified", issue)
		}
	}); err != nil || result.Passed {
		return err
	}
	return crumb.Errorf(crumb.VerifyFailed, "the gate of %s exited %d: %s", g.ID, run.ExitStatus, g.Command)
}
