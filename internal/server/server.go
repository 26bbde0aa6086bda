// Package server is the command line of crumbsd. It is apart from cli so
// that cr does not link, and pay at each start for, what only the daemon needs.
package server

import (
	"context"
	"fmt"
	"os"
	"os/signal"
	"strings"
	"syscall"
	"time"

	"github.com/alecthomas/kong"

	"github.com/crumbs-tracker/crumbs/internal/build"
	"github.com/crumbs-tracker/crumbs/internal/client"
	"github.com/crumbs-tracker/crumbs/internal/codec"
	"github.com/crumbs-tracker/crumbs/internal/server/board"
	"github.com/crumbs-tracker/crumbs/internal/server/mcp"
	"github.com/crumbs-tracker/crumbs/internal/server/socket"
	"github.com/crumbs-tracker/crumbs/pkg/crumb"
	"github.com/crumbs-tracker/crumbs/pkg/rpc"
)

type grammar struct {
	Dir     string           `short:"C" default:"." placeholder:"DIR" help:"Serve the project that DIR is in."`
	Version kong.VersionFlag `help:"Print the version."`

	Serve serveCmd `cmd:"" default:"withargs" help:"Serve the project's socket in the foreground (the default)."`
	MCP   mcpCmd   `cmd:"" name:"mcp" help:"Serve MCP tools on standard input and output, through the daemon if one runs."`
	Board boardCmd `cmd:"" help:"Serve the board to a browser, through the daemon if one runs. cr board starts this."`
}

type serveCmd struct {
	NoWatch bool `env:"CRUMBS_NO_WATCH" help:"Read new lines only when a query or a subscriber needs them."`
}

func (c *serveCmd) Run(ctx context.Context, g *grammar) error {
	seeder := client.New(client.Options{Dir: g.Dir})
	ws, err := seeder.Workspace()
	if err == nil {
		err = seeder.Seed(rpc.OnWarning(ctx, func(w crumb.Warning) { complain(w.Message, w.Hint) }))
	}
	seeder.Disconnect()
	if err != nil {
		return err
	}
	return socket.Serve(ctx, ws, c.NoWatch)
}

type mcpCmd struct {
	Actor    string         `placeholder:"NAME" help:"Sign writes with this name ($CRUMBS_ACTOR, or else the login name)."`
	NoDaemon bool           `help:"Work on the files even if a daemon runs ($CRUMBS_NO_DAEMON)."`
	Timeout  crumb.Duration `env:"CRUMBS_VERIFY_TIMEOUT" placeholder:"D" help:"End a gate, and all that it started, after this long; the default is 10m."`
}

func (c *mcpCmd) Run(ctx context.Context, g *grammar) error {
	return mcp.Serve(ctx, client.New(client.Options{Dir: g.Dir, Actor: c.Actor, NoDaemon: c.NoDaemon}), client.Gates{Timeout: time.Duration(c.Timeout)})
}

type boardCmd struct {
	client.BoardOptions
	Actor    string `placeholder:"NAME" help:"Sign writes with this name ($CRUMBS_ACTOR, or else the login name)."`
	NoDaemon bool   `help:"Work on the files even if a daemon runs ($CRUMBS_NO_DAEMON)."`
	JSON     bool   `help:"Print the address, or an error, as JSON."`
	OpenRPC  bool   `name:"openrpc" help:"Only print the OpenRPC document of the board's methods."`
}

func (c *boardCmd) Run(ctx context.Context, g *grammar) error {
	if c.OpenRPC {
		document, err := board.OpenRPC()
		if err == nil {
			_, err = os.Stdout.Write(document)
		}
		return err
	}
	project := client.New(client.Options{Dir: g.Dir, Actor: c.Actor, NoDaemon: c.NoDaemon})
	ctx = rpc.OnWarning(ctx, func(w crumb.Warning) { complain(w.Message, w.Hint) })
	return board.Serve(ctx, project, c.BoardOptions, func(url string) {
		if c.JSON {
			fmt.Printf("{\"url\":%q}\n", url)
		} else {
			fmt.Println(url)
		}
	})
}

// Main runs crumbsd and returns its exit status.
func Main(args []string) int {
	signals := []os.Signal{os.Interrupt, syscall.SIGTERM}
	if !signal.Ignored(syscall.SIGHUP) { // as it is under nohup
		signals = append(signals, syscall.SIGHUP)
	}
	ctx, stop := signal.NotifyContext(context.Background(), signals...)
	defer stop()
	var g grammar
	command, err := kong.Must(&g, kong.Name("crumbsd"), kong.Vars{"version": "crumbsd " + build.Version()}, kong.BindTo(ctx, (*context.Context)(nil)),
		kong.Description("The Crumbs daemon. cr daemon start runs it in the background.")).Parse(args)
	if err != nil {
		err = crumb.Errorf(crumb.Invalid, "%v", err).WithHint("see: crumbsd --help")
	} else if err = command.Run(&g); err == nil {
		return 0
	}
	failure := crumb.AsError(err)
	if g.Board.JSON {
		text, _ := codec.Marshal(failure) // strings always encode
		fmt.Fprintf(os.Stderr, "{\"error\":%s}\n", codec.Printable(string(text)))
	} else {
		complain(failure.Message, failure.Hint)
	}
	return failure.Kind.ExitStatus()
}

func complain(message, hint string) {
	text := strings.TrimSpace(codec.Printable(message + "\n" + hint))
	fmt.Fprintln(os.Stderr, "crumbsd:", strings.ReplaceAll(text, "\n", "\n    "))
}
