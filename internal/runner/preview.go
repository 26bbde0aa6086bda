package runner

import (
	"context"

	"github.com/crumbs-tracker/crumbs/internal/client"
	"github.com/crumbs-tracker/crumbs/pkg/crumb"
	"github.com/crumbs-tracker/crumbs/pkg/rpc"
)

// Look says what Run would do, and changes nothing.
func Look(ctx context.Context, c *client.Client, options Options) (*Preview, error) {
	r, err := open(ctx, c, options, func(Event) {})
	if err == nil {
		err = r.find(ctx)
	}
	if err != nil {
		return nil, err
	}
	p := &Preview{Into: r.Into, Workers: r.Workers, Workflows: r.workflows.All, Ready: []Item{}}
	var ready []string
	for issue, err := range r.startable(ctx, nil) {
		if err == nil && p.Prompt == "" && hasPhaseDue(issue) {
			var next rpc.NextResult
			next, err = rpc.Next.Call(ctx, c, &rpc.NextParams{ID: crumb.ByUID + issue.UID, Run: &crumb.Worktree{HasWork: issue.WorkRef != nil}})
			p.Prompt = next.Prompt
		}
		if err != nil {
			return nil, err
		}
		p.Ready, ready = append(p.Ready, Item{Issue: issue.ID, Title: issue.Title}), append(ready, issue.UID)
	}
	s, err := r.unfinished(ctx, ready)
	if err == nil {
		p.Stuck, p.PassedOver, p.Left = s.Stuck, s.PassedOver, s.Left
	}
	return p, err
}
