package runner

import (
	"time"

	"github.com/crumbs-tracker/crumbs/pkg/crumb"
	"github.com/crumbs-tracker/crumbs/pkg/rpc"
)

// DefaultBranch is where work lands unless the user says otherwise.
const DefaultBranch = "crumbs/landed"

// Options say what to run, and how. The tags are cr's flags.
type Options struct {
	rpc.Criteria
	Workers   int            `default:"1" placeholder:"N" help:"Work on this many issues at once; 1 by default."`
	Into      string         `default:"crumbs/landed" placeholder:"BRANCH" help:"Where work lands; crumbs/landed by default."`
	Setup     string         `placeholder:"CMD" help:"Prepare a worktree with this, after each checkout. What it makes is not committed."`
	Check     string         `placeholder:"CMD" help:"This must pass, as must the issue's gate, on the very commit that lands."`
	Review    bool           `help:"With no workflow in the config, add serve after cook."`
	Timeout   crumb.Duration `default:"30m" placeholder:"D" help:"End a phase, a check or a gate after this long; 30m by default."`
	Budget    *float64       `placeholder:"USD" help:"Start no agent once the run has cost this much."`
	MaxIssues *int           `placeholder:"N" help:"Start at most this many issues."`
	Patience  crumb.Duration `default:"6h" placeholder:"D" help:"Wait out an outage for this long; 6h by default."`
	Follow    bool           `help:"Wait for more work, instead of ending when there is none."`
	Sync      bool           `help:"Share the work with other machines: push claims, and land by one push of the code and the close."`
	Lease     crumb.Duration `default:"2m" placeholder:"D" help:"With --sync, how long after this machine dies another may take over; 2m by default."`
	Agent     []string       `arg:"" optional:"" help:"After --, the agent's command. It gets its prompt on stdin."`
}

func (o *Options) check() error {
	switch {
	case o.Workers < 1 || o.Workers > 256:
		return crumb.Errorf(crumb.Invalid, "--workers takes a number from 1 to 256")
	case o.Budget != nil && !(*o.Budget > 0) || o.MaxIssues != nil && *o.MaxIssues < 1:
		return crumb.Errorf(crumb.Invalid, "--budget and --max-issues take a number above 0")
	case o.Timeout <= 0 || o.Lease < crumb.Duration(time.Second):
		return crumb.Errorf(crumb.Invalid, "--timeout must be above 0, and --lease at least 1s")
	}
	return nil
}
