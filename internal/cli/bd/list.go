package bd

import (
	"cmp"
	"context"
	"os"
	"time"

	"github.com/crumbs-tracker/crumbs/pkg/crumb"
	"github.com/crumbs-tracker/crumbs/pkg/rpc"
)

// matching returns the issues that a query keeps, closed ones too.
func (s *Shim) matching(ctx context.Context, q *query) ([]crumb.View, error) {
	views, err := rpc.List.Call(ctx, s.Client(), &rpc.ListParams{All: true, Filter: q.Filter})
	return q.sift(views), err
}

type listCmd struct {
	filters
	sorting
	All          bool   `help:"Include closed issues."`
	Ready        bool   `help:"The same as --status open."`
	Limit        *int   `short:"n" placeholder:"N" help:"Return at most this many: 50 without --all, and 0 means all."`
	Parent       string `aliases:"filter-parent" placeholder:"ID" help:"Keep the children of this issue."`
	IncludeGates bool   `help:"Include issues of the type gate."`
	Deferred     bool   `help:"Keep issues that have a date to wait for."`
	Overdue      bool   `help:"Keep issues that are past their date and not closed."`

	DeferAfter, DeferBefore, DueAfter, DueBefore date `placeholder:"DATE"`

	Tree, Pretty, Flat, NoPager bool `hidden:""`
}

func (c *listCmd) run(ctx context.Context, s *Shim) error {
	if c.Tree || c.Pretty {
		return crumb.Errorf(crumb.Invalid, "bd list --tree and --pretty have no counterpart in Crumbs, which stands in for bd here").WithHint("see the hierarchy with: cr tree")
	}
	if c.Ready {
		c.Status = status(crumb.Open)
	}
	q, now := c.query(), time.Now()
	q.Parent = c.Parent
	q.keep(c.Type != "gate" && !c.IncludeGates, "issue_type", func(v *crumb.View) bool { return v.Type != "gate" })
	q.keep(c.Status == "" && !c.All || c.Overdue, "status", func(v *crumb.View) bool { return v.Status != crumb.Closed })
	q.keep(c.Overdue, "due_at", func(v *crumb.View) bool { return v.DueAt != nil && v.DueAt.Before(now) })
	q.keep(c.Deferred, "defer_until", func(v *crumb.View) bool { return v.DeferUntil != nil })
	q.between(c.DeferAfter, c.DeferBefore, "defer_until", func(v *crumb.View) *time.Time { return v.DeferUntil })
	q.between(c.DueAfter, c.DueBefore, "due_at", func(v *crumb.View) *time.Time { return v.DueAt })
	views, err := rpc.List.Call(ctx, s.Client(), &rpc.ListParams{All: c.All, Filter: q.Filter})
	if err = cmp.Or(err, s.checkWhole(ctx, c.Parent)); err != nil {
		return err
	}
	return c.answer(ctx, s, q.sift(views), c.limit())
}

func (c *listCmd) limit() int {
	switch {
	case c.Limit != nil:
		return *c.Limit
	case c.All:
		return 0
	case os.Getenv("BD_AGENT_MODE") == "1" || os.Getenv("CLAUDE_CODE") != "":
		return 20
	}
	return 50
}

type childrenCmd struct {
	Parent string `arg:"" name:"id" help:"The parent's id."`
}

func (c *childrenCmd) run(ctx context.Context, s *Shim) error {
	return (&listCmd{Parent: c.Parent}).run(ctx, s)
}
