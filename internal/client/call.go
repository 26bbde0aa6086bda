// Package client picks between the daemon and this process. Nothing else knows which it got.
package client

import (
	"cmp"
	"context"
	"errors"
	"os"
	"sync"
	"sync/atomic"

	"github.com/crumbs-tracker/crumbs/internal/build"
	"github.com/crumbs-tracker/crumbs/internal/client/gitsync"
	"github.com/crumbs-tracker/crumbs/internal/memory"
	"github.com/crumbs-tracker/crumbs/internal/request"
	"github.com/crumbs-tracker/crumbs/internal/service"
	"github.com/crumbs-tracker/crumbs/internal/store"
	"github.com/crumbs-tracker/crumbs/internal/workspace"
	"github.com/crumbs-tracker/crumbs/pkg/crumb"
	"github.com/crumbs-tracker/crumbs/pkg/rpc"
)

// Options say who is calling, and how.
type Options struct {
	// Actor signs the writes that name nobody. "" means the environment's choice.
	Actor    string
	NoDaemon bool
}

// Connection is an rpc.Caller that uses the daemon while there is one that will
// serve it, and does the work itself otherwise.
type Connection struct {
	ws    *workspace.Workspace
	actor string
	// required makes a missing daemon an error.
	required bool
	// unseeded is set while this is a fresh clone that lacks its issues.
	unseeded atomic.Bool

	mu     sync.Mutex
	client *rpc.Client
	store  *store.Store
	direct rpc.Caller
}

// Open connects to the workspace's API.
func Open(ws *workspace.Workspace, options Options) (*Connection, error) {
	c := &Connection{ws: ws, actor: options.Actor}
	if gitsync.NeedsSeed(ws) {
		// A failure is for the first call to report. Commands that use only the Store need the lines too.
		c.unseeded.Store(gitsync.Seed(context.Background(), c.Store()) != nil)
	}
	if off := os.Getenv("CRUMBS_NO_DAEMON"); options.NoDaemon || off != "" && off != "0" && off != "false" {
		return c, nil
	}
	var err error
	c.required = os.Getenv("CRUMBS_DAEMON") == "require"
	if c.client, err = dial(ws); err != nil && c.required {
		return nil, crumb.Errorf(crumb.Failure, "CRUMBS_DAEMON=require, and no daemon answers: %v", err).WithHint("start it with: cr daemon start")
	}
	return c, nil
}

func dial(ws *workspace.Workspace) (*rpc.Client, error) {
	socket := ws.Socket()
	if err := socket.Check(); err != nil {
		return nil, err
	}
	client, err := rpc.Dial(socket.Path)
	if err == nil {
		client.Expect = &rpc.Meta{Build: build.Version(), Store: ws.Dir()}
	}
	return client, err
}

// Actor is the name that signs this connection's writes.
func (c *Connection) Actor() string { return service.Actor(c.actor) }

// Store opens the store in this process, for commands that belong to the client.
// A daemon sees what they append as it sees any other program's lines.
func (c *Connection) Store() *store.Store {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.store == nil {
		memory.PostponeGC()
		c.store = service.OpenStore(c.ws)
		c.direct = rpc.Local{API: service.New(c.store)}
	}
	return c.store
}

func (c *Connection) local() rpc.Caller {
	c.Store()
	return c.direct
}

func (c *Connection) daemon() *rpc.Client {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.client
}

// giveUp reports whether err means that the work is now this process's to do.
func (c *Connection) giveUp(ctx context.Context, err error) bool {
	declined := crumb.IsKind(err, crumb.WrongDaemon) || crumb.IsKind(err, crumb.Busy)
	if !errors.Is(err, rpc.ErrConnection) && (!declined || c.required) {
		return false
	}
	if errors.Is(err, rpc.ErrSilent) {
		rpc.Warn(ctx, crumb.Warning{Message: err.Error(), Hint: silentHint})
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.client != nil {
		_ = c.client.Close() // it is of no more use either way
		c.client = nil
	}
	return true
}

// Call implements rpc.Caller. A write that the daemon may or may not have made
// is made again under the same request id, so it happens exactly once.
func (c *Connection) Call(ctx context.Context, op *rpc.Op, params any) (rpc.JSON, error) {
	if err := c.seed(ctx, op.Effect == rpc.Writes || op == rpc.Doctor.Op); err != nil {
		return nil, err
	}
	var w *rpc.Write
	if p, ok := params.(interface{ Writer() *rpc.Write }); ok {
		w = p.Writer()
		defer func(given rpc.Write) { *w = given }(*w)
		w.Actor, w.RequestID = cmp.Or(w.Actor, c.Actor()), cmp.Or(w.RequestID, request.NewID())
	}
	client := c.daemon()
	if client == nil {
		return c.local().Call(ctx, op, params)
	}
	result, err := client.Call(ctx, op, params)
	switch {
	case err == nil || !c.giveUp(ctx, err):
		return result, err
	case w != nil && errors.Is(err, rpc.ErrConnection) && op.Changes(params):
		return c.finishWrite(ctx, op, params, w.RequestID, err)
	case errors.Is(ctx.Err(), context.Canceled):
		return nil, err
	}
	// Even past its deadline a wait looks once, or a silent daemon would make it miss work that is there.
	return c.local().Call(ctx, op, params)
}

// Subscribe implements rpc.Caller. If the daemon goes, the stream goes on from
// this process, after a change that says so with Reset.
func (c *Connection) Subscribe(ctx context.Context, params *rpc.SubscribeParams) (rpc.Subscription, error) {
	if err := c.seed(ctx, false); err != nil {
		return rpc.Subscription{}, err
	}
	client := c.daemon()
	if client == nil {
		return c.local().Subscribe(ctx, params)
	}
	sub, err := client.Subscribe(ctx, params)
	if err != nil {
		if ctx.Err() == nil && c.giveUp(ctx, err) {
			return c.local().Subscribe(ctx, params)
		}
		return sub, err
	}
	next := sub.Next
	sub.Next = func(ctx context.Context) (crumb.Change, error) {
		change, err := next(ctx)
		if err == nil || ctx.Err() != nil || !c.giveUp(ctx, err) {
			return change, err
		}
		own, err := c.local().Subscribe(ctx, &rpc.SubscribeParams{})
		next = own.Next
		return crumb.Change{Cursor: own.Cursor, IDs: []string{}, BecameReady: []string{}, Reset: true}, err
	}
	return sub, nil
}

// Close implements rpc.Caller.
func (c *Connection) Close() error {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.store != nil {
		c.store.Close()
	}
	if c.client != nil {
		return c.client.Close()
	}
	return nil
}
