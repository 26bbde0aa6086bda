package bd

import (
	"cmp"
	"context"
	"time"

	"github.com/crumbs-tracker/crumbs/internal/cli/cmdline"
	"github.com/crumbs-tracker/crumbs/internal/codec"
	"github.com/crumbs-tracker/crumbs/pkg/crumb"
	"github.com/crumbs-tracker/crumbs/pkg/rpc"
)

type closeCmd struct {
	rpc.CloseParams
	Gate cmdline.GateFlags `embed:""`
}

func (c *closeCmd) run(ctx context.Context, s *Shim) error {
	c.Reason = cmp.Or(c.Reason, "Closed")
	var result rpc.CloseResult
	raw, err := s.Client().Close(ctx, &c.CloseParams, s.Gates(c.Gate))
	if err == nil {
		err = codec.Unmarshal(raw.Bytes(), &result)
	}
	if err != nil {
		return err
	}
	return s.Print(issuesOf(result.Closed), func() { s.Out.Closed(result) })
}

type epicCloseEligibleCmd struct {
	DryRun bool              `help:"List them, and close none."`
	Gate   cmdline.GateFlags `embed:""`
}

func (c *epicCloseEligibleCmd) run(ctx context.Context, s *Shim) error {
	if !c.DryRun {
		return s.Cr(ctx, []string{"epic", "close-eligible", "--timeout", time.Duration(c.Gate.Timeout).String()})
	}
	filter := rpc.Filter{Criteria: rpc.Criteria{Type: crumb.List{string(crumb.Epic)}}}
	return call(ctx, s, rpc.CloseEligible, &filter, eligibleOf, func(epics []crumb.View) { s.Out.List(epics, "close-eligible epic") })
}
