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
		c := &methodCmd[P, []crumb.View]{method: m, fields: func(p *printer) crumb.List { return append(p.ListFields(), more...) }}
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

type primeCmd struct{}

func (*primeCmd) run(ctx context.Context, a *app) error {
	// A session hook runs in every folder that an agent opens.
	if _, err := a.client().Workspace(); crumb.IsKind(err, crumb.NoProject) {
		return nil
	}
	return call(ctx, a, rpc.Prime, nil, nil, a.out.Briefing)
}
