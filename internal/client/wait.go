package client

import (
	"cmp"
	"context"
	"errors"
	"time"

	"github.com/crumbs-tracker/crumbs/internal/store"
	"github.com/crumbs-tracker/crumbs/pkg/crumb"
	"github.com/crumbs-tracker/crumbs/pkg/rpc"
)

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
