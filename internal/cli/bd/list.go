package bd

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/crumbs-tracker/crumbs/pkg/crumb"
	"github.com/crumbs-tracker/crumbs/pkg/rpc"
)

type order = func(x, y *crumb.View) int

func newestByPriority(x, y *crumb.View) int {
	return cmp.Or(cmp.Compare(x.Priority, y.Priority), y.CreatedAt.Compare(x.CreatedAt))
}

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

type searchCmd struct {
	Words []string `arg:"" optional:"" help:"Text to find, as one phrase, in an id, a title or a description."`
	Query string   `placeholder:"TEXT" help:"The same, as a flag."`
	Limit int      `short:"n" default:"50" help:"Return at most this many; 0 means all."`
	filters
	sorting
}

func (c *searchCmd) run(ctx context.Context, s *Shim) error {
	phrase, q := cmp.Or(strings.Join(c.Words, " "), c.Query), c.query()
	q.need("title")
	q.keep(true, "description", func(v *crumb.View) bool {
		return holds(v.ID, phrase) || holds(v.Title, phrase) || holds(v.Description, phrase)
	})
	views, err := rpc.Search.Call(ctx, s.Client(), &rpc.SearchParams{Words: strings.Fields(phrase), Filter: q.Filter})
	if err != nil {
		return err
	}
	return c.answer(ctx, s, q.sift(views), c.Limit)
}
