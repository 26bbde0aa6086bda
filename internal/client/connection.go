package client

import (
	"context"
	"errors"
	"os"
	"time"

	"github.com/crumbs-tracker/crumbs/internal/build"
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
