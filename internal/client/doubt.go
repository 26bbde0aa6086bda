package client

import (
	"context"
	"errors"
	"time"

	"github.com/crumbs-tracker/crumbs/pkg/crumb"
	"github.com/crumbs-tracker/crumbs/pkg/rpc"
)

// doubtPatience is how long to wait for a write lock that a silent daemon may hold.
const doubtPatience = 10 * time.Second

// finishWrite ends a write whose connection was lost, for the reason given.
//
// The connection is closed by now, and the daemon looks at it under the write
// lock before it appends. So once this process has had that lock, the daemon has
// either made the write or never will. Until then no refusal may be reported.
func (c *Client) finishWrite(ctx context.Context, op *rpc.Op, params any, requestID string, lost error) (rpc.JSON, error) {
	asking := context.WithoutCancel(ctx)
	if ctx.Err() != nil || errors.Is(lost, rpc.ErrSilent) {
		var cancel context.CancelFunc
		asking, cancel = context.WithTimeoutCause(asking, doubtPatience, errors.New("it is still held, perhaps by the daemon"))
		defer cancel()
	}
	landed, err := c.ownStore().Landed(asking, requestID)
	if err != nil {
		return nil, crumb.Errorf(crumb.Failure, "the outcome of %s is unknown: it may have taken effect, or may yet (%v; %v)", op.Name, lost, err).
			WithHint("resume or kill the daemon if it is suspended, and look at the issue before you try again")
	}
	if !landed {
		return c.local().Call(ctx, op, params)
	}
	result, err := c.local().Call(context.WithoutCancel(ctx), op, params)
	if crumb.IsKind(err, crumb.Failure) {
		return nil, crumb.Errorf(crumb.Failure, "%s has taken effect, but its answer was lost: %v", op.Name, err).WithHint("do not repeat it")
	}
	return result, err
}
