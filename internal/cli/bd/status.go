package bd

import (
	"context"
	"strings"

	"github.com/crumbs-tracker/crumbs/pkg/crumb"
	"github.com/crumbs-tracker/crumbs/pkg/rpc"
)

func withStatus(status crumb.Status) *rpc.UpdateParams {
	return &rpc.UpdateParams{Content: rpc.Content{Status: new(string(status))}}
}

type reopenCmd struct {
	named
	Reason string `short:"r" placeholder:"TEXT" help:"Why. It is added as a comment."`
}

func (c *reopenCmd) run(ctx context.Context, s *Shim) error {
	views, err := c.update(ctx, s, withStatus(crumb.Open))
	for i := 0; err == nil && strings.TrimSpace(c.Reason) != "" && i < len(views); i++ {
		_, err = rpc.CommentAdd.Call(ctx, s.Client(), &rpc.CommentParams{IssueParams: rpc.IssueParams{ID: views[i].ID}, Text: c.Reason})
	}
	return s.Answer(issuesOf(views), err, func() { s.Out.Changed("Reopened", views...) })
}

type deferCmd struct {
	named
	Until date `placeholder:"DATE" help:"Record this date too. bd ready leaves it out until bd undefer."`
}

func (c *deferCmd) run(ctx context.Context, s *Shim) error {
	p := withStatus(crumb.Deferred)
	if !c.Until.At.IsZero() {
		p.DeferUntil = (*crumb.Date)(&c.Until)
	}
	return c.change(ctx, s, "Deferred", p)
}

type undeferCmd struct{ named }

func (c *undeferCmd) run(ctx context.Context, s *Shim) error {
	p := withStatus(crumb.Open)
	p.DeferUntil = new(crumb.Date)
	return c.change(ctx, s, "Undeferred", p)
}
