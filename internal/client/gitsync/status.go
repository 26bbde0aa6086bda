package gitsync

import (
	"cmp"
	"context"

	"github.com/crumbs-tracker/crumbs/internal/store"
)

// Backlog is what a sync would do. Its numbers count events.
type Backlog struct {
	Route
	Unreceived int `json:"unreceived"`
	Unsent     int `json:"unsent"`
}

// Status fetches the branch and compares it with the logs, which it leaves as they are. It refuses a destination that Sync would.
func Status(ctx context.Context, st *store.Store, options Options) (backlog Backlog, err error) {
	result, err := inTurn(ctx, st, options, func(c *clone) error {
		tip, err := c.fetch(ctx)
		if err == nil {
			err = cmp.Or(c.checkPushAddress(ctx), c.checkSource(ctx, tip))
		}
		if err != nil {
			return err
		}
		if !c.ws.HasStore() && tip.commit == "" {
			return c.noStore()
		}
		backlog, err = c.backlog(ctx, tip)
		return err
	})
	backlog.Route = result.Route
	return backlog, err
}

func (c *clone) backlog(ctx context.Context, tip *snapshot) (Backlog, error) {
	if err := cmp.Or(c.gather(ctx), c.useMark(loadMark(c.ws))); err != nil {
		return Backlog{}, err
	}
	d, err := c.compareWhole(tip)
	if err != nil {
		return Backlog{}, err
	}
	if !c.isOurs(ctx, d) {
		return Backlog{}, c.refuseOther(tip)
	}
	return Backlog{Unreceived: count(d.incoming), Unsent: count(d.outgoing)}, nil
}
