package cli

import (
	"context"
	"errors"
	"strings"

	"github.com/crumbs-tracker/crumbs/pkg/crumb"
	"github.com/crumbs-tracker/crumbs/pkg/rpc"
)

type waitCmd struct{ rpc.WaitParams }

func (c *waitCmd) run(ctx context.Context, a *app) error {
	a.wantFields(&c.WaitParams, a.out.ListFields())
	raw, err := a.client().Wait(ctx, &c.WaitParams)
	return present(a, raw, err, a.out.Issues)
}

type watchCmd struct{ rpc.SubscribeParams }

func (c *watchCmd) run(ctx context.Context, a *app) error {
	sub, err := a.client().Subscribe(ctx, &c.SubscribeParams)
	if err != nil {
		return err
	}
	if sub.Reset {
		err = printChange(a, crumb.Change{Cursor: sub.Cursor, IDs: []string{}, BecameReady: []string{}, Reset: true})
	} else if !a.JSON {
		a.out.Note("Watching from %s. Press Ctrl-C to stop.", sub.Cursor)
		err = a.out.Flush()
	}
	for err == nil {
		var change crumb.Change
		change, err = sub.Next(ctx)
		if err == nil {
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
