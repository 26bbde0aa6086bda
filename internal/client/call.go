package client

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/crumbs-tracker/crumbs/internal/request"
	"github.com/crumbs-tracker/crumbs/pkg/crumb"
	"github.com/crumbs-tracker/crumbs/pkg/rpc"
)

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
