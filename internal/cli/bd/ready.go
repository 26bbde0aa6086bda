package bd

import (
	"cmp"
	"context"
	"time"

	"github.com/crumbs-tracker/crumbs/pkg/crumb"
	"github.com/crumbs-tracker/crumbs/pkg/rpc"
)

type readyCmd struct {
	basics
	Unassigned bool   `short:"u" help:"Keep issues that are assigned to nobody."`
	Parent     string `placeholder:"ID" help:"Keep the descendants of this issue."`
	Sort       string `short:"s" enum:"hybrid,priority,oldest" default:"hybrid" help:"hybrid (the last two days' issues by priority, then the rest by age), priority or oldest."`
	Limit      int    `short:"n" default:"10" help:"Return at most this many; 0 means all."`
	Pretty     bool   `hidden:""`
}

func (c *readyCmd) run(ctx context.Context, s *Shim) error {
	if c.Unassigned {
		c.Assignee = ""
	}
	q := c.query()
	q.Epic, q.Unassigned, q.Status = c.Parent, c.Unassigned, crumb.List{string(crumb.Open)}
	q.keep(c.Type == "", "id", func(v *crumb.View) bool { return !holds(v.ID, "-mol-") && !holds(v.ID, "-wisp-") })
	views, err := rpc.Ready.Call(ctx, s.Client(), &rpc.ReadyParams{IncludeEpics: true, Filter: q.Filter})
	if err = cmp.Or(err, s.checkWhole(ctx, c.Parent)); err != nil {
		return err
	}
	recent := time.Now().Add(-48 * time.Hour)
	rank := func(v *crumb.View) int {
		if c.Sort == "oldest" || c.Sort == "hybrid" && v.CreatedAt.Before(recent) {
			return 5
		}
		return int(v.Priority)
	}
	details, err := s.first(ctx, q.sift(views), c.Limit, func(x, y *crumb.View) int {
		return cmp.Or(rank(x)-rank(y), x.CreatedAt.Compare(y.CreatedAt))
	})
	out := listedOf(details)
	for i := range out {
		out[i].Parent = parentOf(&details[i].View) // bd lacks it, and Line Cook's --epic needs it
	}
	return s.Answer(out, err, func() { s.Out.List(viewsOf(details), "ready issue") })
}
