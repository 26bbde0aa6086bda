package bd

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/crumbs-tracker/crumbs/pkg/crumb"
	"github.com/crumbs-tracker/crumbs/pkg/rpc"
)

type order = func(x, y *crumb.View) int

func newestByPriority(x, y *crumb.View) int {
	return cmp.Or(cmp.Compare(x.Priority, y.Priority), y.CreatedAt.Compare(x.CreatedAt))
}

// first puts views, which have only a few fields, in order, and fetches the rest for those within the limit.
func (s *Shim) first(ctx context.Context, views []crumb.View, limit int, by order) ([]crumb.Detail, error) {
	// bd leaves ties in the order of its rows, which its import fills tier by tier.
	slices.SortFunc(views, func(x, y crumb.View) int {
		return cmp.Or(by(&x, &y), cmp.Compare(x.Priority, y.Priority), x.Depth-y.Depth, strings.Compare(x.ID, y.ID))
	})
	if limit > 0 && len(views) > limit {
		// With --json bd says nothing, and its callers may have joined the two streams.
		if !s.JSON {
			rpc.Warn(ctx, crumb.Warning{Message: fmt.Sprintf("Showing %d issues of %d (use --limit 0 for all)", limit, len(views))})
		}
		views = views[:limit]
	}
	return s.details(ctx, idsOf(views))
}

func idsOf(views []crumb.View) []string {
	ids := make([]string, len(views))
	for i := range views {
		ids[i] = views[i].ID
	}
	return ids
}

// sorting orders only what the limit has left, as in bd.
type sorting struct {
	Sort    string `enum:",priority,created,updated,closed,status,id,title,type,assignee" default:"" placeholder:"KEY" help:"Order by priority, created, updated, closed, status, id, title, type or assignee."`
	Reverse bool   `short:"r" help:"Reverse the order of --sort."`
	Long    bool   `hidden:""`
}

func (o *sorting) compare(x, y *crumb.View) int {
	if o.Reverse {
		x, y = y, x
	}
	switch o.Sort {
	case "priority":
		return cmp.Compare(x.Priority, y.Priority)
	case "created":
		return y.CreatedAt.Compare(x.CreatedAt)
	case "updated":
		return y.UpdatedAt.Compare(x.UpdatedAt)
	case "closed":
		return crumb.ValueOf(y.ClosedAt).Compare(crumb.ValueOf(x.ClosedAt))
	case "status":
		return cmp.Compare(x.Status, y.Status)
	case "id":
		return cmp.Compare(x.ID, y.ID)
	case "title":
		return cmp.Compare(strings.ToLower(x.Title), strings.ToLower(y.Title))
	case "type":
		return cmp.Compare(x.Type, y.Type)
	case "assignee":
		return cmp.Compare(crumb.ValueOf(x.Assignee), crumb.ValueOf(y.Assignee))
	}
	return 0
}

func (o *sorting) answer(ctx context.Context, s *Shim, views []crumb.View, limit int) error {
	details, err := s.first(ctx, views, limit, newestByPriority)
	if o.Sort != "" {
		slices.SortStableFunc(details, func(x, y crumb.Detail) int { return o.compare(&x.View, &y.View) })
	}
	return s.Answer(listedOf(details), err, func() { s.Out.List(viewsOf(details), "issue") })
}
