package bd

import (
	"cmp"
	"context"
	"slices"

	"github.com/crumbs-tracker/crumbs/pkg/crumb"
	"github.com/crumbs-tracker/crumbs/pkg/rpc"
)

// blocks reports whether bd counts an edge among an issue's blockers.
func blocks(e crumb.Dependency) bool {
	return e.Type == crumb.Blocks && e.Status != nil && !e.Status.Finished() && *e.Status != crumb.Pinned
}

type blockedCmd struct {
	Parent string `placeholder:"ID" help:"Keep the descendants of this issue."`
}

// run lists the issues that have a blocker of their own, or the status blocked or deferred.
func (c *blockedCmd) run(ctx context.Context, s *Shim) error {
	type blocked struct {
		issue
		Count int      `json:"blocked_by_count"`
		By    []string `json:"blocked_by"`
	}
	setAside := func(v *crumb.View) bool { return v.Status == crumb.Blocked || v.Status == crumb.Deferred }
	q := new(basics).query()
	q.Epic = c.Parent
	q.need("status")
	q.keep(true, "blocked_by", func(v *crumb.View) bool { return len(v.BlockedBy) > 0 || setAside(v) })
	views, err := rpc.List.Call(ctx, s.Client(), &rpc.ListParams{Filter: q.Filter})
	if err = cmp.Or(err, s.checkWhole(ctx, c.Parent)); err != nil {
		return err
	}
	details, err := s.first(ctx, q.sift(views), 0, func(x, y *crumb.View) int {
		return cmp.Or(cmp.Compare(x.Priority, y.Priority), cmp.Compare(x.ID, y.ID))
	})
	out, views := []blocked{}, nil
	for i := range details {
		v := details[i].View
		v.BlockedBy = []string{}
		for _, e := range details[i].Dependencies {
			if blocks(e) {
				v.BlockedBy = append(v.BlockedBy, e.ToID)
			}
		}
		if slices.Sort(v.BlockedBy); len(v.BlockedBy) > 0 || setAside(&v) {
			out, views = append(out, blocked{issueOf(&v), len(v.BlockedBy), v.BlockedBy}), append(views, v)
		}
	}
	return s.Answer(out, err, func() { s.Out.Blocked(views) })
}
