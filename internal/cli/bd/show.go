package bd

import (
	"context"

	"github.com/crumbs-tracker/crumbs/internal/foreign/beads"
	"github.com/crumbs-tracker/crumbs/pkg/crumb"
	"github.com/crumbs-tracker/crumbs/pkg/rpc"
)

type showCmd struct{ rpc.Targets }

func (c *showCmd) run(ctx context.Context, s *Shim) error {
	details, err := rpc.Show.Call(ctx, s.Client(), &rpc.ShowParams{Targets: c.Targets})
	issues := make([]issue, len(details))
	for i := 0; s.JSON && err == nil && i < len(details); i++ {
		issues[i], err = s.linked(ctx, &details[i])
	}
	return s.Answer(issues, err, func() { s.Out.Details(details) })
}

// linked returns an issue with those at the far ends of its edges, and counts its parent and children among them.
func (s *Shim) linked(ctx context.Context, d *crumb.Detail) (issue, error) {
	near := issue{Issue: beads.IssueOf(&d.View), Parent: d.Parent, Comments: commentsOf(d.ID, d.Comments)}
	var ids []string
	link := func(into *[]issue, id string, depType crumb.DepType) {
		ids, *into = append(ids, id), append(*into, issue{Issue: beads.Issue{ID: id}, DependencyType: depType})
	}
	if d.Depth > 0 {
		link(&near.Dependencies, *d.Parent, crumb.ParentChild)
	}
	if d.ChildrenTotal > 0 {
		filter := rpc.Filter{Projection: rpc.Projection{Fields: crumb.List{"id", "parent"}}}
		children, err := rpc.Children.Call(ctx, s.Client(), &rpc.ChildrenParams{IssueParams: rpc.IssueParams{ID: d.ID}, Filter: filter})
		if err != nil {
			return near, err
		}
		for _, child := range children {
			if child.Parent != nil && *child.Parent == d.ID {
				link(&near.Dependents, child.ID, crumb.ParentChild)
			}
		}
	}
	for _, e := range d.Dependencies {
		if e.Title != nil {
			link(&near.Dependencies, e.ToID, e.Type)
		}
	}
	for _, e := range d.Dependents {
		link(&near.Dependents, e.FromID, e.Type)
	}
	views, err := s.views(ctx, ids)
	byID := map[string]beads.Issue{}
	for _, far := range issuesOf(views) {
		byID[far.ID] = far.Issue
	}
	for _, ends := range [][]issue{near.Dependencies, near.Dependents} {
		for i := range ends {
			ends[i].Issue = byID[ends[i].ID]
		}
	}
	return near, err
}

// views fetches issues that an earlier call named. That call has given any warnings about the store.
func (s *Shim) views(ctx context.Context, ids []string) (views []crumb.View, err error) {
	if len(ids) == 0 {
		return nil, nil
	}
	details, err := rpc.Show.Call(rpc.OnWarning(ctx, func(crumb.Warning) {}), s.Client(), &rpc.ShowParams{Targets: rpc.Targets{IDs: ids}})
	for i := range details {
		views = append(views, details[i].View)
	}
	return views, err
}
