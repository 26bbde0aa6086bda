// Package cli is the command line of cr: it parses, calls the client and prints.
// It holds no rule about issues, and no command knows whether a daemon answered.
package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"sync"
	"syscall"

	"github.com/crumbs-tracker/crumbs/internal/cli/cmdline"
	"github.com/crumbs-tracker/crumbs/internal/cli/render"
	"github.com/crumbs-tracker/crumbs/internal/client"
	"github.com/crumbs-tracker/crumbs/internal/codec"
	"github.com/crumbs-tracker/crumbs/internal/memory"
	"github.com/crumbs-tracker/crumbs/pkg/crumb"
	"github.com/crumbs-tracker/crumbs/pkg/rpc"
)

// app is one run of cr.
type app struct {
	cmdline.Globals
	out *render.Printer
	// client is made at first use, when the globals are known.
	client func() *client.Client
	// catchSignals makes the next signal end the command's context, and not the process.
	// That costs a thread, so it waits for a gate, which the terminal's signals do not reach.
	catchSignals func()
	// command is the name of the one that runs, and asBD says that the shim asked for it.
	command string
	asBD    bool
}

// action is a command with its arguments parsed into it.
type action interface {
	run(ctx context.Context, a *app) error
}

// errReported ends a command that has already said why it failed.
var errReported = errors.New("reported")

// Main runs cr and returns its exit status.
func Main(args []string) int {
	memory.GrowStack()
	memory.PostponeGC()
	a := &app{out: render.New(os.Stdout)}
	finish := func() {}
	defer func() { finish() }()
	a.client = sync.OnceValue(func() *client.Client {
		brief := a.command != "run"
		c := client.New(client.Options{Dir: a.Dir, Actor: a.Actor, Claim: a.Claim, NoDaemon: a.NoDaemon, Brief: brief})
		if brief {
			finish = c.Finish
		}
		return c
	})
	ctx, interrupt := context.WithCancelCause(rpc.OnWarning(context.Background(), a.warn))
	a.catchSignals = sync.OnceFunc(func() {
		signals := []os.Signal{os.Interrupt, syscall.SIGTERM}
		if !signal.Ignored(syscall.SIGHUP) { // as it is under nohup
			signals = append(signals, syscall.SIGHUP)
		}
		signalled, stop := signal.NotifyContext(ctx, signals...)
		context.AfterFunc(signalled, func() { stop(); interrupt(context.Cause(signalled)) })
	})
	err := a.execute(ctx, args)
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
		render.Complain(os.Stderr, failure.Message, failure.Hint)
		if failure.Overridable && !a.asBD {
			render.OfferOverride(os.Stderr, a.command == "close")
		}
	}
	return failure.Kind.ExitStatus()
}

func (*app) warn(w crumb.Warning) { render.Complain(os.Stderr, w.Message, w.Hint) }

// page has long text for a person go through the pager.
func (a *app) page() {
	if !a.JSON && !a.asBD {
		a.out.KeepForPager()
	}
}

// showProgress returns a context under which a terminal shows how the work is getting on.
func (a *app) showProgress(ctx context.Context) context.Context {
	activity := render.NewActivity(os.Stderr)
	if activity == nil {
		return ctx
	}
	return rpc.OnWarning(client.OnProgress(ctx, activity.Show), func(w crumb.Warning) {
		activity.Show("")
		a.warn(w)
	})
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

// answer is print for the result of a call that may have failed.
func (a *app) answer(value any, err error, draw func()) error {
	if err != nil {
		return err
	}
	return a.print(value, draw)
}

// wantFields has a result trimmed to the fields that its text needs. Fields
// that the user chose stand, and then the output is JSON.
func (a *app) wantFields(params any, fields crumb.List) {
	if p, ok := params.(interface{ Trim() *rpc.Projection }); ok {
		a.JSON = a.JSON || len(p.Trim().Fields) > 0
		if !a.JSON {
			p.Trim().Fields = fields
		}
	}
}

// present is answer for a result that is still encoded.
func present[R any](a *app, raw rpc.JSON, err error, draw func(R)) error {
	if err != nil {
		return err
	}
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
	if method.Effect == rpc.Reads && method.Op != rpc.Prime.Op {
		a.page()
	}
	ctx, tell := a.follow(ctx, method.Op, params)
	raw, err := method.CallRaw(ctx, a.client(), params)
	return tell(present(a, raw, err, draw))
}
