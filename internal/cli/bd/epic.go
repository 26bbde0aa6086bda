package bd

import (
	"context"
	"slices"

	"github.com/crumbs-tracker/crumbs/internal/cli/cmdline"
	"github.com/crumbs-tracker/crumbs/pkg/crumb"
	"github.com/crumbs-tracker/crumbs/pkg/rpc"
)

func isEligible(v *crumb.View) bool {
	return v.ChildrenTotal > 0 && v.ChildrenClosed == v.ChildrenTotal
}

type epicStatusCmd struct {
	EligibleOnly bool `help:"Keep the epics whose children are all closed."`
}

func (c *epicStatusCmd) epics(ctx context.Context, s *Shim) ([]crumb.View, error) {
	filter := rpc.Filter{Criteria: rpc.Criteria{Type: crumb.List{string(crumb.Epic)}}}
	epics, err := rpc.List.Call(ctx, s.Client(), &rpc.ListParams{All: true, Filter: filter})
	return slices.DeleteFunc(epics, func(v crumb.View) bool { return v.Status == crumb.Closed || c.EligibleOnly && !isEligible(&v) }), err
}

func (c *epicStatusCmd) run(ctx context.Context, s *Shim) error {
	type progress struct {
		Epic     issue `json:"epic"`
		Total    int   `json:"total_children"`
		Closed   int   `json:"closed_children"`
		Eligible bool  `json:"eligible_for_close"`
	}
	epics, err := c.epics(ctx, s)
	out := make([]progress, len(epics))
	for i := range epics {
		out[i] = progress{issueOf(&epics[i]), epics[i].ChildrenTotal, epics[i].ChildrenClosed, isEligible(&epics[i])}
	}
	return s.Answer(out, err, func() {
		for i := range epics {
			s.Out.Progress(epics[i])
		}
	})
}

type epicCloseEligibleCmd struct {
	DryRun bool              `help:"List them, and close none."`
	Gate   cmdline.GateFlags `embed:""`
}

func (c *epicCloseEligibleCmd) run(ctx context.Context, s *Shim) error {
	eligible := epicStatusCmd{EligibleOnly: true}
	if c.DryRun {
		return eligible.run(ctx, s)
	}
	epics, err := eligible.epics(ctx, s)
	if err != nil || len(epics) == 0 {
		return s.Answer([]issue{}, err, func() { s.Out.List(nil, "close-eligible epic") })
	}
	ids := idsOf(epics)
	result, err := s.close(ctx, &rpc.CloseParams{Targets: rpc.Targets{IDs: ids}, Reason: "All children completed"}, c.Gate)
	return s.Answer(struct {
		Closed []string `json:"closed"`
		Count  int      `json:"count"`
	}{ids, len(ids)}, err, func() { s.Out.Closed(result) })
}
