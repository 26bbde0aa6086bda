package client

import (
	"cmp"
	"context"
	"errors"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/crumbs-tracker/crumbs/internal/build"
	"github.com/crumbs-tracker/crumbs/internal/request"
	"github.com/crumbs-tracker/crumbs/internal/store"
	"github.com/crumbs-tracker/crumbs/internal/workspace"
	"github.com/crumbs-tracker/crumbs/pkg/crumb"
	"github.com/crumbs-tracker/crumbs/pkg/rpc"
)

const (
	maxIdle = 8
	// A client that found no daemon to serve it works alone for a while, and for longer
	// after a silent one, which takes seconds to tell from a slow one.
	redialPause = time.Second
	silentPause = time.Minute
)

func daemonRequired() bool { return os.Getenv("CRUMBS_DAEMON") == "require" }

func dial(ws *workspace.Workspace) (*rpc.Client, error) {
	socket := ws.Socket()
	if err := socket.Check(); err != nil {
		return nil, err
	}
	conn, err := rpc.Dial(socket.Path)
	if err == nil {
		conn.Expect = &rpc.Meta{Build: build.Version(), Store: ws.Dir()}
	}
	return conn, err
}

// borrow returns a connection for one call, or nil if the work is this process's to do.
func (c *Client) borrow() (*rpc.Client, error) {
	select {
	case conn := <-c.idle:
		return conn, nil
	default:
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.options.NoDaemon || time.Now().Before(c.nextDial) {
		return nil, nil
	}
	conn, err := dial(c.ws)
	switch {
	case err == nil:
		c.reached = true
	case daemonRequired() && !c.reached:
		return nil, crumb.Errorf(crumb.Failure, "CRUMBS_DAEMON=require, and no daemon answers: %v", err).WithHint("start it with: cr daemon start")
	default:
		c.nextDial = time.Now().Add(redialPause)
	}
	return conn, nil
}

// giveBack ends a call on a borrowed connection, and reports whether its error leaves the work to this process.
func (c *Client) giveBack(ctx context.Context, conn *rpc.Client, err error) bool {
	declined := crumb.IsKind(err, crumb.WrongDaemon) || crumb.IsKind(err, crumb.Busy)
	lost := errors.Is(err, rpc.ErrConnection) || declined && !daemonRequired()
	if !lost && ctx.Err() == nil { // a context that ends takes its connection with it
		select {
		case c.idle <- conn:
			return false
		default:
		}
	}
	_ = conn.Close() // it is of no more use either way
	if lost && ctx.Err() == nil {
		c.leaveDaemon(ctx, err)
	}
	return lost
}

func (c *Client) leaveDaemon(ctx context.Context, cause error) {
	pause := redialPause
	if errors.Is(cause, rpc.ErrSilent) {
		pause = silentPause
		rpc.Warn(ctx, crumb.Warning{Message: cause.Error(), Hint: silentHint})
	}
	c.hangUp()
	c.mu.Lock()
	defer c.mu.Unlock()
	c.nextDial = time.Now().Add(pause)
}

func (c *Client) hangUp() {
	for {
		select {
		case conn := <-c.idle:
			_ = conn.Close() // no call is on it
		default:
			return
		}
	}
}

// connect does what comes before any call, and borrows a connection for it.
func (c *Client) connect(ctx context.Context, evenIfEmpty bool) (*rpc.Client, error) {
	if err := c.seed(ctx, evenIfEmpty); err != nil {
		return nil, err
	}
	return c.borrow()
}

// Call implements rpc.Caller. A write that the daemon may or may not have made
// is made again under the same request id, so it happens exactly once.
func (c *Client) Call(ctx context.Context, op *rpc.Op, params any) (rpc.JSON, error) {
	actor := ""
	if a := c.Assignment(); a != nil {
		ctx, actor = rpc.As(ctx, rpc.WorkerRole), a.Actor
		if record, ok := params.(*rpc.PhaseParams); ok {
			return c.report(ctx, a, op, record)
		}
	}
	conn, err := c.connect(ctx, op.Effect == rpc.Writes)
	if err != nil {
		return nil, err
	}
	var w *rpc.Write
	if p, ok := params.(interface{ Writer() *rpc.Write }); ok {
		w = p.Writer()
		defer func(given rpc.Write) { *w = given }(*w)
		w.Actor = cmp.Or(actor, w.Actor)
		c.sign(w)
		w.RequestID = cmp.Or(w.RequestID, request.NewID())
	} else if p, ok := params.(*rpc.NextParams); ok {
		p.Actor = cmp.Or(p.Actor, c.Actor())
	}
	c.nameMe(params)
	if conn == nil {
		return c.callHere(ctx, op, params)
	}
	result, err := conn.Call(ctx, op, params)
	switch {
	case !c.giveBack(ctx, conn, err):
		return result, err
	case w != nil && errors.Is(err, rpc.ErrConnection) && op.Changes(params):
		return c.finishWrite(ctx, op, params, w.RequestID, err)
	case errors.Is(ctx.Err(), context.Canceled):
		return nil, err
	}
	// Even past its deadline a wait looks once, or a silent daemon would make it miss work that is there.
	return c.callHere(ctx, op, params)
}

// nameMe spells out @me in a filter, since a daemon may run under another name.
func (c *Client) nameMe(params any) {
	spell := func(names *crumb.List) {
		if slices.ContainsFunc(*names, func(name string) bool { return strings.Contains(name, crumb.Me) }) {
			*names = slices.Clone(*names)
			for i, name := range *names {
				(*names)[i] = strings.Trim(strings.ReplaceAll(","+name+",", ","+crumb.Me+",", ","+c.Actor()+","), ",")
			}
		}
	}
	if p, ok := params.(interface{ Filters() *rpc.Criteria }); ok {
		spell(&p.Filters().Assignee)
	}
	if p, ok := params.(*rpc.LogParams); ok {
		spell(&p.By)
	}
}

// Wait is the method of that name, for this client's actor.
func (c *Client) Wait(ctx context.Context, params *rpc.WaitParams) (rpc.JSON, error) {
	params.Actor = cmp.Or(params.Actor, c.Actor())
	if params.Timeout > 0 {
		// If the daemon goes, the wait starts again in this process, which must not get the whole time again.
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeoutCause(ctx, time.Duration(params.Timeout)+time.Second, params.TimedOut())
		defer cancel()
	}
	return rpc.Wait.CallRaw(ctx, c, params)
}

// Subscribe implements rpc.Caller. If the daemon goes or the subscriber falls
// behind, the stream goes on, after a change that says so with Reset.
func (c *Client) Subscribe(ctx context.Context, params *rpc.SubscribeParams) (rpc.Subscription, error) {
	sub, err := c.subscribe(ctx, params)
	next := sub.Next
	sub.Next = func(waiting context.Context) (crumb.Change, error) {
		change, err := next(waiting)
		broken := errors.Is(err, rpc.ErrConnection) || errors.Is(err, store.ErrFellBehind)
		if !broken || cmp.Or(ctx.Err(), waiting.Err()) != nil {
			return change, err
		}
		if errors.Is(err, rpc.ErrSilent) {
			c.leaveDaemon(ctx, err)
		}
		again, err := c.subscribe(ctx, &rpc.SubscribeParams{})
		if err == nil {
			next = again.Next
		}
		return crumb.Change{Cursor: again.Cursor, IDs: []string{}, BecameReady: []string{}, Reset: true}, err
	}
	return sub, err
}

func (c *Client) subscribe(ctx context.Context, params *rpc.SubscribeParams) (rpc.Subscription, error) {
	conn, err := c.connect(ctx, false)
	if err != nil {
		return rpc.Subscription{}, err
	}
	if conn != nil {
		if sub, err := conn.Subscribe(ctx, params); !c.giveBack(ctx, conn, err) || ctx.Err() != nil {
			return sub, err
		}
	}
	return c.local().Subscribe(ctx, params)
}
