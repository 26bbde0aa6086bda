// Package cli is the command line of cr: it parses, calls the API and prints.
// It holds no rule about issues, and no command knows whether a daemon answered.
package cli

import (
	"context"
	"errors"
	"fmt"
	"os"

	"github.com/crumbs-tracker/crumbs/internal/cli/render"
	"github.com/crumbs-tracker/crumbs/internal/client"
	"github.com/crumbs-tracker/crumbs/internal/codec"
	"github.com/crumbs-tracker/crumbs/internal/memory"
	"github.com/crumbs-tracker/crumbs/internal/workspace"
	"github.com/crumbs-tracker/crumbs/pkg/crumb"
	"github.com/crumbs-tracker/crumbs/pkg/rpc"
)

// globals are the flags that every command takes.
type globals struct {
	JSON     bool   `group:"Global" help:"Print one JSON value."`
	Dir      string `group:"Global" name:"directory" short:"C" placeholder:"DIR" help:"Work on the project that DIR is in."`
	Actor    string `group:"Global" placeholder:"NAME" help:"Sign writes with this name ($CRUMBS_ACTOR, or else the login name)."`
	NoDaemon bool   `group:"Global" help:"Work on the files even if a daemon runs ($CRUMBS_NO_DAEMON)."`
}

// app is one run of cr.
type app struct {
	globals
	out  *render.Printer
	ws   *workspace.Workspace
	conn *client.Connection
}

// runner is a command with its arguments parsed into it.
type runner interface {
	run(ctx context.Context, a *app) error
}

// errReported ends a command that has already said why it failed.
var errReported = errors.New("reported")

// Main runs cr and returns its exit status.
func Main(args []string) int {
	memory.PostponeGC()
	a := &app{out: render.New(os.Stdout)}
	ctx := rpc.OnWarning(context.Background(), a.warn)
	command, err := a.parse(args)
	if err == nil && command != nil {
		err = command.run(ctx, a)
	}
	if flushErr := a.out.Flush(); err == nil && flushErr != nil {
		err = fmt.Errorf("the command ran, but its output could not be written: %w", flushErr)
	}
	if err == nil {
		return 0
	}
	failure := crumb.AsError(err)
	switch {
	case errors.Is(err, errReported):
	case a.JSON:
		line, _ := codec.Marshal(struct {
			Error *crumb.Error `json:"error"`
		}{failure}) // strings always encode
		fmt.Fprintf(os.Stderr, "%s\n", render.CleanLine(string(line)))
	default:
		render.Complain(os.Stderr, "cr", failure.Message, failure.Hint)
	}
	return failure.Kind.ExitStatus()
}

func (*app) warn(w crumb.Warning) { render.Complain(os.Stderr, "cr", w.Message, w.Hint) }

// workspace finds the project, once.
func (a *app) workspace() (_ *workspace.Workspace, err error) {
	if a.ws == nil {
		a.ws, err = workspace.Find(a.Dir)
	}
	return a.ws, err
}

// connect reaches the project's API, once.
func (a *app) connect() (*client.Connection, error) {
	ws, err := a.workspace()
	if err == nil && a.conn == nil {
		a.conn, err = client.Open(ws, client.Options{Actor: a.Actor, NoDaemon: a.NoDaemon})
	}
	return a.conn, err
}

// print prints a value as JSON if that was asked for, and else calls draw.
func (a *app) print(value any, draw func()) error {
	if !a.JSON {
		draw()
		return nil
	}
	data, err := codec.Marshal(value)
	if err == nil {
		a.out.JSON(rpc.JSON{data})
	}
	return err
}

// wantFields has a result trimmed to the fields that its text needs. Fields
// that the user chose stand, and then the output is JSON.
func (a *app) wantFields(params any, fields crumb.List) {
	if p, ok := params.(interface{ Trim() *rpc.Projection }); ok {
		if a.JSON = a.JSON || len(p.Trim().Fields) > 0; !a.JSON {
			p.Trim().Fields = fields
		}
	}
}

// present prints a result: as it came for --json, and else through draw.
func present[R any](a *app, raw rpc.JSON, draw func(R)) error {
	if a.JSON {
		a.out.JSON(raw)
		return nil
	}
	var result R
	if err := codec.UnmarshalOnce(raw.Bytes(), &result); err != nil {
		return err
	}
	draw(result)
	return nil
}

// call runs a method and prints its result. draw needs the given fields of any views, or all for nil.
func call[P, R any](ctx context.Context, a *app, method rpc.Method[P, R], params *P, fields crumb.List, draw func(R)) error {
	a.wantFields(params, fields)
	conn, err := a.connect()
	if err != nil {
		return err
	}
	raw, err := method.CallRaw(ctx, conn, params)
	if err != nil {
		return err
	}
	return present(a, raw, draw)
}

// fetch runs a method and returns its result, for commands that do more than print it.
func fetch[P, R any](ctx context.Context, a *app, method rpc.Method[P, R], params *P) (result R, err error) {
	conn, err := a.connect()
	if err != nil {
		return result, err
	}
	return method.Call(ctx, conn, params)
}
