package cli

import (
	"bytes"
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"github.com/crumbs-tracker/crumbs/internal/beads"
	"github.com/crumbs-tracker/crumbs/internal/codec"
	"github.com/crumbs-tracker/crumbs/internal/render"
	"github.com/crumbs-tracker/crumbs/pkg/crumb"
	"github.com/crumbs-tracker/crumbs/pkg/rpc"
)

// bdIssue is an issue in bd's JSON. Each command fills in the keys that it has there.
type bdIssue struct {
	beads.Issue
	DependencyType crumb.DepType   `json:"dependency_type,omitempty"`
	BlockedByCount int             `json:"blocked_by_count,omitempty"`
	BlockedBy      []string        `json:"blocked_by,omitempty"`
	Dependencies   []bdIssue       `json:"dependencies,omitempty"`
	Dependents     []bdIssue       `json:"dependents,omitempty"`
	Comments       []beads.Comment `json:"comments,omitempty"`
	Parent         *string         `json:"parent,omitempty"`
}

func bdIssues(views []crumb.View) []bdIssue {
	issues := make([]bdIssue, len(views))
	for i := range views {
		issues[i].Issue = beads.IssueOf(&views[i])
	}
	return issues
}

func bdComments(id string, comments []crumb.Comment) []beads.Comment {
	out := make([]beads.Comment, len(comments))
	for i, c := range comments {
		out[i] = beads.Comment{IssueID: id, Comment: c}
	}
	return out
}

// dispatch runs one of cr's commands with bd's defaults, and prints what bd would.
func (b *bdRun) dispatch(ctx context.Context, command runner) error {
	switch c := command.(type) {
	case *readyCmd:
		return b.ready(ctx, &c.ReadyParams)
	case *listCmd:
		return b.list(ctx, &c.ListParams)
	case *commentListCmd:
		return b.comments(ctx, &c.IssueParams)
	case *closeCmd:
		c.Reason = cmp.Or(c.Reason, "Closed")
	case *createCmd:
		if b.flags["--silent"] {
			return captured(ctx, b, c, func(v crumb.View) error { b.out.Line("%s", v.ID); return nil })
		}
	}
	if !b.JSON {
		return command.run(ctx, b.app)
	}
	switch c := command.(type) {
	case *showCmd:
		return captured(ctx, b, c, func(details rpc.OneOrMany[crumb.Detail]) error { return b.show(ctx, details) })
	case *createCmd:
		return reshaped(ctx, b, c, func(v crumb.View) any { return beads.IssueOf(&v) })
	case *updateCmd, *reopenCmd, *claimCmd, *childrenCmd, *searchCmd:
		return reshaped(ctx, b, c, func(views rpc.OneOrMany[crumb.View]) any { return bdIssues(views) })
	case *closeCmd:
		return reshaped(ctx, b, c, func(r rpc.CloseResult) any { return bdIssues(r.Closed) })
	case *blockedCmd:
		return reshaped(ctx, b, c, bdBlocked)
	case *commentAddCmd:
		return reshaped(ctx, b, c, func(comment crumb.Comment) any { return beads.Comment{IssueID: c.ID, Comment: comment} })
	case *statsCmd:
		return reshaped(ctx, b, c, bdStats)
	case *epicCloseEligibleCmd:
		if c.DryRun {
			return reshaped(ctx, b, c, bdEpics)
		}
	}
	return command.run(ctx, b.app)
}

// captured runs a command for its JSON, and hands that to use in place of printing it.
func captured[R any](ctx context.Context, b *bdRun, command runner, use func(R) error) error {
	var (
		buf    bytes.Buffer
		result R
	)
	out, json := b.out, b.JSON
	b.out, b.JSON = render.NewTerminal(&buf, 0, false, time.Time{}), true
	b.out.Terminal = false
	err := cmp.Or(command.run(ctx, b.app), b.out.Flush())
	if b.out, b.JSON = out, json; err != nil {
		return err
	}
	if err := codec.Unmarshal(buf.Bytes(), &result); err != nil {
		return err
	}
	return use(result)
}

func reshaped[R any](ctx context.Context, b *bdRun, command runner, reshape func(R) any) error {
	return captured(ctx, b, command, func(result R) error { return b.print(reshape(result), nil) })
}

// ready includes epics, and puts the last two days' issues first by priority, then the rest by age.
func (b *bdRun) ready(ctx context.Context, p *rpc.ReadyParams) error {
	recent := time.Now().Add(-48 * time.Hour)
	rank := func(v *crumb.View) int {
		if v.CreatedAt.Before(recent) {
			return 5
		}
		return int(v.Priority)
	}
	p.IncludeEpics = true
	views, err := bdSelect(ctx, b, rpc.Ready, p, &p.Filter, 10, func(x, y *crumb.View) int {
		return cmp.Or(rank(x)-rank(y), x.CreatedAt.Compare(y.CreatedAt))
	})
	if err != nil {
		return err
	}
	return b.print(bdIssues(views), func() { b.out.List(views, "ready issue") })
}

// list is by priority and then newest first. As in bd, --sort orders only what the limit has left.
func (b *bdRun) list(ctx context.Context, p *rpc.ListParams) error {
	orders := map[string]func(x, y crumb.View) int{
		"":         func(_, _ crumb.View) int { return 0 },
		"priority": func(x, y crumb.View) int { return cmp.Compare(x.Priority, y.Priority) },
		"created":  func(x, y crumb.View) int { return y.CreatedAt.Compare(x.CreatedAt) },
		"updated":  func(x, y crumb.View) int { return y.UpdatedAt.Compare(x.UpdatedAt) },
		"id":       func(x, y crumb.View) int { return strings.Compare(x.ID, y.ID) },
	}
	order, reverse, limit := orders[p.Sort], p.Reverse, 50
	if order != nil { // if not, cr names the choices
		p.Sort = ""
	}
	if p.All {
		limit = 0
	}
	views, err := bdSelect(ctx, b, rpc.List, p, &p.Filter, limit, func(x, y *crumb.View) int {
		return cmp.Or(cmp.Compare(x.Priority, y.Priority), y.CreatedAt.Compare(x.CreatedAt))
	})
	if err != nil {
		return err
	}
	slices.SortStableFunc(views, func(x, y crumb.View) int {
		switch {
		case order == nil:
			return 0
		case reverse:
			return order(y, x)
		}
		return order(x, y)
	})
	return b.print(bdIssues(views), func() { b.out.List(views, "issue") })
}

// bdSelect returns the first issues of a list in another order than its own.
// It sorts on a few fields of all, and fetches the rest of only those that it keeps.
func bdSelect[P any](ctx context.Context, b *bdRun, method rpc.Method[P, []crumb.View], params *P, f *rpc.Filter, limit int, order func(x, y *crumb.View) int) ([]crumb.View, error) {
	if b.flags["--limit"] {
		limit = f.Limit
	}
	if f.Limit, f.Fields = min(f.Limit, 0), nil; limit > 0 {
		f.Fields = crumb.List{"id", "priority", "created_at", "depth"}
	}
	views, err := fetch(ctx, b.app, method, params)
	// bd leaves ties in the order of its rows, which its import fills tier by tier.
	slices.SortStableFunc(views, func(x, y crumb.View) int {
		return cmp.Or(order(&x, &y), cmp.Compare(x.Priority, y.Priority), x.Depth-y.Depth, strings.Compare(x.ID, y.ID))
	})
	if err != nil || limit == 0 {
		return views, err
	}
	ids := make([]string, min(limit, len(views)))
	for i := range ids {
		ids[i] = views[i].ID
	}
	return b.views(ctx, ids)
}

func (b *bdRun) views(ctx context.Context, ids []string) (views []crumb.View, err error) {
	if len(ids) == 0 {
		return nil, nil
	}
	// The first call has given any warnings about the store.
	details, err := fetch(rpc.OnWarning(ctx, func(crumb.Warning) {}), b.app, rpc.Show, &rpc.ShowParams{Targets: rpc.Targets{IDs: ids}})
	for i := range details {
		views = append(views, details[i].View)
	}
	return views, err
}

// show lists the issues at the far ends of the edges, and counts parents and children among them.
func (b *bdRun) show(ctx context.Context, details []crumb.Detail) error {
	issues := make([]bdIssue, len(details))
	for i := range details {
		d := &details[i]
		issue := bdIssue{Issue: beads.IssueOf(&d.View), Parent: d.Parent, Comments: bdComments(d.ID, d.Comments)}
		var ids []string
		link := func(into *[]bdIssue, id string, depType crumb.DepType) {
			ids, *into = append(ids, id), append(*into, bdIssue{Issue: beads.Issue{ID: id}, DependencyType: depType})
		}
		if d.Depth > 0 {
			link(&issue.Dependencies, *d.Parent, crumb.ParentChild)
		}
		if d.ChildrenTotal > 0 {
			filter := rpc.Filter{Projection: rpc.Projection{Fields: crumb.List{"id", "parent"}}}
			children, err := fetch(ctx, b.app, rpc.Children, &rpc.ChildrenParams{IssueParams: rpc.IssueParams{ID: d.ID}, Filter: filter})
			if err != nil {
				return err
			}
			for _, child := range children {
				if child.Parent != nil && *child.Parent == d.ID {
					link(&issue.Dependents, child.ID, crumb.ParentChild)
				}
			}
		}
		for _, e := range d.Dependencies {
			if e.Title != nil {
				link(&issue.Dependencies, e.ToID, e.Type)
			}
		}
		for _, e := range d.Dependents {
			link(&issue.Dependents, e.FromID, e.Type)
		}
		views, err := b.views(ctx, ids)
		if err != nil {
			return err
		}
		byID := map[string]beads.Issue{}
		for _, far := range bdIssues(views) {
			byID[far.ID] = far.Issue
		}
		for _, ends := range [][]bdIssue{issue.Dependencies, issue.Dependents} {
			for j := range ends {
				ends[j].Issue = byID[ends[j].ID]
			}
		}
		issues[i] = issue
	}
	return b.print(issues, nil)
}

// comments keeps the lines of each comment apart: Line Cook reads its reviews from this text.
func (b *bdRun) comments(ctx context.Context, p *rpc.IssueParams) error {
	comments, err := fetch(ctx, b.app, rpc.CommentList, p)
	if err != nil {
		return err
	}
	return b.print(bdComments(p.ID, comments), func() {
		if len(comments) == 0 {
			b.out.Line("No comments on %s", p.ID)
		}
		for _, c := range comments {
			b.out.Line("[%s] at %s", c.Author, c.CreatedAt.Format("2006-01-02 15:04"))
			b.out.Text("  " + strings.ReplaceAll(c.Text, "\n", "\n  ") + "\n\n")
		}
	})
}

func bdBlocked(views []crumb.View) any {
	issues := bdIssues(views)
	for i := range views {
		issues[i].BlockedBy, issues[i].BlockedByCount = views[i].BlockedBy, len(views[i].BlockedBy)
	}
	return issues
}

func bdEpics(views []crumb.View) any {
	type status struct {
		Epic     beads.Issue `json:"epic"`
		Total    int         `json:"total_children"`
		Closed   int         `json:"closed_children"`
		Eligible bool        `json:"eligible_for_close"`
	}
	epics := make([]status, len(views))
	for i := range views {
		epics[i] = status{beads.IssueOf(&views[i]), views[i].ChildrenTotal, views[i].ChildrenClosed, true}
	}
	return epics
}

func bdStats(s crumb.Stats) any {
	return map[string]map[string]int{"summary": {
		"total_issues": s.Total, "open_issues": s.Open, "in_progress_issues": s.InProgress, "closed_issues": s.Closed,
		"blocked_issues": s.Blocked, "deferred_issues": s.ByStatus[crumb.Deferred], "ready_issues": s.Ready, "pinned_issues": s.ByStatus[crumb.Pinned],
	}}
}
