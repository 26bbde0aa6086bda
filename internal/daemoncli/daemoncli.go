// Package daemoncli is the command line of crumbsd. It is apart from cli so
// that cr does not link, and pay at each start for, what only the daemon needs.
package daemoncli

import (
	"context"
	"os"

	"github.com/alecthomas/kong"

	"github.com/crumbs-tracker/crumbs/internal/build"
	"github.com/crumbs-tracker/crumbs/internal/daemon"
	"github.com/crumbs-tracker/crumbs/internal/render"
	"github.com/crumbs-tracker/crumbs/internal/workspace"
	"github.com/crumbs-tracker/crumbs/pkg/crumb"
)

type grammar struct {
	Dir     string           `short:"C" default:"." placeholder:"DIR" help:"Serve the project that DIR is in."`
	Version kong.VersionFlag `help:"Print the version."`

	Serve serveCmd `cmd:"" default:"withargs" help:"Serve the project's socket in the foreground (the default)."`
}

type serveCmd struct {
	NoWatch bool `env:"CRUMBS_NO_WATCH" help:"Read new lines only when a query or a subscriber needs them."`
}

func (c *serveCmd) Run(g *grammar) error {
	ws, err := workspace.Find(g.Dir)
	if err != nil {
		return err
	}
	return daemon.Serve(context.Background(), ws, c.NoWatch)
}

// Main runs crumbsd and returns its exit status.
func Main(args []string) int {
	var g grammar
	command, err := kong.Must(&g, kong.Name("crumbsd"), kong.Vars{"version": "crumbsd " + build.Version()},
		kong.Description("The Crumbs daemon. cr daemon start runs it in the background.")).Parse(args)
	if err != nil {
		err = crumb.Errorf(crumb.Invalid, "%v", err).WithHint("see: crumbsd --help")
	} else if err = command.Run(&g); err == nil {
		return 0
	}
	failure := crumb.AsError(err)
	render.Complain(os.Stderr, "crumbsd", failure.Message, failure.Hint)
	return failure.Kind.ExitStatus()
}
