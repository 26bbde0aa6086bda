package bd

import (
	"github.com/crumbs-tracker/crumbs/internal/foreign/beads"
	"github.com/crumbs-tracker/crumbs/pkg/crumb"
)

// issue is an issue in bd's JSON. Each command fills in the keys that it has there.
type issue struct {
	beads.Issue
	DependencyType crumb.DepType   `json:"dependency_type,omitempty"`
	BlockedByCount int             `json:"blocked_by_count,omitempty"`
	BlockedBy      []string        `json:"blocked_by,omitempty"`
	Dependencies   []issue         `json:"dependencies,omitempty"`
	Dependents     []issue         `json:"dependents,omitempty"`
	Comments       []beads.Comment `json:"comments,omitempty"`
	Parent         *string         `json:"parent,omitempty"`
}

func issuesOf[Views ~[]crumb.View](views Views) []issue {
	issues := make([]issue, len(views))
	for i := range views {
		issues[i].Issue = beads.IssueOf(&views[i])
	}
	return issues
}

func blockedOf(views []crumb.View) []issue {
	issues := issuesOf(views)
	for i := range views {
		issues[i].BlockedBy, issues[i].BlockedByCount = views[i].BlockedBy, len(views[i].BlockedBy)
	}
	return issues
}

func commentsOf(id string, comments []crumb.Comment) []beads.Comment {
	out := make([]beads.Comment, len(comments))
	for i, c := range comments {
		out[i] = beads.Comment{IssueID: id, Comment: c}
	}
	return out
}

type epicStatus struct {
	Epic     beads.Issue `json:"epic"`
	Total    int         `json:"total_children"`
	Closed   int         `json:"closed_children"`
	Eligible bool        `json:"eligible_for_close"`
}

func eligibleOf(views []crumb.View) []epicStatus {
	epics := make([]epicStatus, len(views))
	for i := range views {
		epics[i] = epicStatus{beads.IssueOf(&views[i]), views[i].ChildrenTotal, views[i].ChildrenClosed, true}
	}
	return epics
}

func statsOf(s crumb.Stats) map[string]map[string]int {
	return map[string]map[string]int{"summary": {
		"total_issues": s.Total, "open_issues": s.Open, "in_progress_issues": s.InProgress, "closed_issues": s.Closed,
		"blocked_issues": s.Blocked, "deferred_issues": s.ByStatus[crumb.Deferred], "ready_issues": s.Ready, "pinned_issues": s.ByStatus[crumb.Pinned],
	}}
}
