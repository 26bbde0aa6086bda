package cli

import (
	"bytes"
	"cmp"
	"context"
	"strings"
	"time"

	"github.com/crumbs-tracker/crumbs/internal/cli/render"
	"github.com/crumbs-tracker/crumbs/internal/codec"
	"github.com/crumbs-tracker/crumbs/internal/foreign/beads"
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
