package cli

import (
	"context"
	"errors"
	"strings"
	"time"

	"github.com/crumbs-tracker/crumbs/internal/store"
	"github.com/crumbs-tracker/crumbs/pkg/crumb"
	"github.com/crumbs-tracker/crumbs/pkg/rpc"
)

type waitCmd struct{ rpc.WaitParams }

func (c *waitCmd) run(ctx context.Context, a *app) error {
	conn, err := a.connect()
	if err != nil {
		return err
	}
	if c.Actor = conn.Actor(); c.Timeout > 0 {
		// If the daemon goes, the wait starts again in this process, which must not get the whole time again.
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeoutCause(ctx, time.Duration(c.Timeout)+time.Second, c.TimedOut())
		defer cancel()
	}
	return call(ctx, a, rpc.Wait, &c.WaitParams, a.out.ListFields(), a.out.Issues)
}

type watchCmd struct{ rpc.SubscribeParams }

func (c *watchCmd) run(ctx context.Context, a *app) error {
	for {
		// Following on from a cursor that has been forgotten begins with a reset.
		if err := c.follow(ctx, a); !errors.Is(err, store.ErrFellBehind) {
			return err
		}
	}
}

func (c *watchCmd) follow(ctx context.Context, a *app) error {
	conn, err := a.connect()
	if err != nil {
		return err
	}
	sub, err := conn.Subscribe(ctx, &c.SubscribeParams)
	if err != nil {
		return err
	}
	if c.Since = sub.Cursor; sub.Reset {
		err = printChange(a, crumb.Change{Cursor: sub.Cursor, IDs: []string{}, BecameReady: []string{}, Reset: true})
	} else if !a.JSON {
		a.out.Note("Watching from %s. Press Ctrl-C to stop.", sub.Cursor)
		err = a.out.Flush()
	}
	for err == nil {
		var change crumb.Change
		if change, err = sub.Next(ctx); err == nil {
			err = printChange(a, change)
		}
	}
	return err
}

func printChange(a *app, change crumb.Change) error {
	err := a.print(change, func() {
		fields := []string{change.Cursor, strings.Join(change.IDs, " ")}
		if change.Reset {
			fields[1] = "reset: anything may have changed"
		} else if len(change.BecameReady) > 0 {
			fields = append(fields, "ready: "+strings.Join(change.BecameReady, " "))
		}
		a.out.Fields(fields...)
	})
	return errors.Join(err, a.out.Flush())
}
