package cli

import (
	"context"

	"github.com/crumbs-tracker/crumbs/pkg/crumb"
	"github.com/crumbs-tracker/crumbs/pkg/rpc"
)

// filtered is the params of a method that takes a filter.
type filtered[P any] interface {
	*P
	MaxIssues() int
}

// listing describes a command that draws the issues which m selects. more are the fields that draw needs beyond a list's.
func listing[P any, F filtered[P]](name string, m rpc.Method[P, []crumb.View], example string, draw func(*printer, []crumb.View), more ...string) command {
	return command{Name: name, Summary: m.Summary, Example: example, New: func() action {
		c := &methodCmd[P, []crumb.View]{method: m}
		c.fields = func(p *printer) crumb.List {
			if order, ok := any(&c.Params).(interface{ ByImpact() bool }); ok && order.ByImpact() && p.Terminal {
				return append(p.ListFields(), "unblocks")
			}
			return append(p.ListFields(), more...)
		}
		c.draw = func(p *printer, views []crumb.View) {
			draw(p, views)
			p.NoteLimit(len(views), F(&c.Params).MaxIssues())
		}
		return c
	}}
}

// listOf draws issues of the kind named.
func listOf(kind string) func(*printer, []crumb.View) {
	return func(p *printer, views []crumb.View) { p.List(views, kind) }
}

type searchCmd struct{ rpc.SearchParams }

func (c *searchCmd) run(ctx context.Context, a *app) error {
	fields := a.out.ListFields()
	if a.out.Terminal {
		fields = append(fields, "match")
	}
	return call(ctx, a, rpc.Search, &c.SearchParams, fields, func(views []crumb.View) {
		a.out.Matches(views, c.Words)
		a.out.NoteLimit(len(views), c.Limit)
	})
}

type primeCmd struct{}

func (*primeCmd) run(ctx context.Context, a *app) error {
	// A session hook runs in every folder that an agent opens.
	if _, err := a.client().Workspace(); crumb.IsKind(err, crumb.NoProject) {
		return nil
	}
	return call(ctx, a, rpc.Prime, nil, nil, a.out.Briefing)
}
