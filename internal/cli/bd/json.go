package bd

import (
	"strings"
	"time"

	"github.com/crumbs-tracker/crumbs/internal/foreign/beads"
	"github.com/crumbs-tracker/crumbs/pkg/crumb"
)

// issue is an issue's own fields in bd's JSON.
type issue = beads.Issue

func issueOf(v *crumb.View) issue {
	out := beads.IssueOf(v)
	out.Description += planText(v)
	return out
}

// parentOf is nil for a parent that is missing or deleted.
func parentOf(v *crumb.View) *string {
	if v.Depth == 0 {
		return nil
	}
	return v.Parent
}

func issuesOf(views []crumb.View) []issue {
	issues := make([]issue, len(views))
	for i := range views {
		issues[i] = issueOf(&views[i])
	}
	return issues
}

func viewsOf(details []crumb.Detail) []crumb.View {
	views := make([]crumb.View, len(details))
	for i := range details {
		views[i] = details[i].View
	}
	return views
}

// planText is what follows the description: the fields that bd lacks, under the headings that Line Cook looks for there.
func planText(v *crumb.View) string {
	var sections []string
	add := func(heading string, items []string) {
		if text := strings.Join(items, "\n- "); !strings.Contains(v.Description, text) {
			sections = append(sections, heading+text)
		}
	}
	add("", []string{crumb.ValueOf(v.UserStory)})
	// One criterion alone is what bd's own field holds.
	if v.UserStory != nil || len(v.AcceptanceCriteria) > 1 {
		add("Acceptance Criteria:\n- ", v.AcceptanceCriteria)
	}
	add("Deliverables:\n- ", v.Deliverables)
	if v.Description != "" && len(sections) > 0 {
		sections[0] = "\n\n" + sections[0]
	}
	return strings.Join(sections, "\n\n")
}

// edge is a dependency as bd has it: a parent is one too.
type edge struct {
	From      string    `json:"issue_id"`
	To        string    `json:"depends_on_id"`
	Type      string    `json:"type"`
	CreatedAt time.Time `json:"created_at"`
}

func edgeOf(e *crumb.Dependency) edge {
	return edge{e.FromID, e.ToID, beads.Spelling(e.Type), e.CreatedAt}
}

// edgesFrom leaves out those to a deleted issue, which bd removes with it.
func edgesFrom(d *crumb.Detail) (edges []edge) {
	if parent := parentOf(&d.View); parent != nil {
		edges = append(edges, edge{d.ID, *parent, string(crumb.ParentChild), d.CreatedAt})
	}
	for i := range d.Dependencies {
		if e := &d.Dependencies[i]; crumb.IsExternal(e.ToID) || isLive(e) {
			edges = append(edges, edgeOf(e))
		}
	}
	return edges
}

// edgesTo leaves out those from children.
func edgesTo(d *crumb.Detail) (edges []edge) {
	for i := range d.Dependents {
		if e := &d.Dependents[i]; e.Type != crumb.ParentChild && isLive(e) {
			edges = append(edges, edgeOf(e))
		}
	}
	return edges
}

func isLive(e *crumb.Dependency) bool { return e.Status != nil && *e.Status != crumb.Tombstone }

// listed is an issue in a list.
type listed struct {
	issue
	Dependencies    []edge  `json:"dependencies,omitempty"`
	DependencyCount int     `json:"dependency_count"`
	DependentCount  int     `json:"dependent_count"`
	CommentCount    int     `json:"comment_count"`
	Parent          *string `json:"parent,omitempty"`
}

func listedOf(details []crumb.Detail) []listed {
	out := make([]listed, len(details))
	for i := range details {
		d := &details[i]
		edges := edgesFrom(d)
		out[i] = listed{issueOf(&d.View), edges, len(edges), len(edgesTo(d)) + d.ChildrenTotal, len(d.Comments), nil}
	}
	return out
}
