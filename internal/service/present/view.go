// Package present turns what the index answers into what users see: views,
// records and reasons in words. It decides nothing.
package present

import (
	"github.com/crumbs-tracker/crumbs/internal/event"
	"github.com/crumbs-tracker/crumbs/internal/index"
	"github.com/crumbs-tracker/crumbs/internal/workflow"
	"github.com/crumbs-tracker/crumbs/pkg/crumb"
)

// NeedsText reports whether a view's field, named as in JSON, is one that Outline leaves unset.
func NeedsText(field string) bool {
	switch field {
	case "description", "user_story", "acceptance_criteria", "deliverables", "design", "notes", "test_spec", "feature_spec",
		"acceptance_doc", "planning_context", "epic_branch", "external_ref", "verify", "verdict_summary":
		return true
	}
	return false
}

// View returns the issue as users see it. It shares memory with the index, so
// it must be encoded or copied before the index next changes.
func View(n *index.Node, flows *workflow.Set) (v crumb.View) {
	if review := outline(n, flows, &v); review != nil {
		v.VerdictSummary = optional(new(review.Review().Summary))
	}
	t := n.Text()
	v.Description = crumb.ValueOf(t.Description)
	v.AcceptanceCriteria, v.Deliverables = list(t.AcceptanceCriteria), list(t.Deliverables)
	v.UserStory, v.Design, v.Notes = optional(t.UserStory), optional(t.Design), optional(t.Notes)
	v.TestSpec, v.FeatureSpec, v.AcceptanceDoc = optional(t.TestSpec), optional(t.FeatureSpec), optional(t.AcceptanceDoc)
	v.PlanningContext, v.EpicBranch = optional(t.PlanningContext), optional(t.EpicBranch)
	v.ExternalRef, v.Verify = optional(t.ExternalRef), optional(t.Verify)
	return v
}

// Outline is View without the fields that would need a line decoded.
func Outline(n *index.Node, flows *workflow.Set) (v crumb.View) {
	outline(n, flows, &v)
	return v
}

func outline(n *index.Node, flows *workflow.Set, v *crumb.View) (review *event.Line) {
	closed, total := n.Progress()
	*v = crumb.View{
		ID: n.ID, UID: n.UID, Title: n.Title, Type: n.Type, Status: n.Status, Priority: n.Priority,
		CloseReason: optional(&n.CloseReason), CreatedAt: n.CreatedAt.Std(), UpdatedAt: n.UpdatedAt.Std(),
		Labels: list(n.Labels), Assignee: optional(&n.Assignee), DeferUntil: n.DeferUntil, DueAt: n.DueAt,
		EstimatedMinutes: n.Estimate, Attempts: int(n.Attempts), Depth: n.Depth(),
		ChildrenTotal: total, ChildrenClosed: closed, ProgressPct: crumb.Percent(closed, total),
		CloseEligible: closed == total, Ready: n.Ready(), BlockedBy: index.IDs(n.Blockers()),
	}
	if parent := n.ParentNode(); parent != nil {
		v.Parent = &parent.ID
	}
	if epic := n.Epic(); epic != nil {
		v.EpicAncestor = &epic.ID
	}
	if n.MaxAttempts > 0 {
		v.MaxAttempts = new(int(n.MaxAttempts))
	}
	if n.Status == crumb.Closed {
		v.ClosedAt = new(n.ClosedAt.Std())
	}
	work(n, flows, v)
	latest, verdict := n.PhaseState()
	if latest.Line != nil {
		v.CurrentPhase, v.Attempt = new(latest.Phase()), latest.Attempt
	}
	if verdict.Line != nil {
		v.LastVerdict, v.HasRework = new(verdict.Verdict()), verdict.Verdict() == crumb.NeedsChanges
	}
	return verdict.Line
}

func optional(s *string) *string {
	if s == nil || *s == "" {
		return nil
	}
	return s
}

func list(items []string) []string {
	if items == nil {
		return []string{}
	}
	return items
}

// Detail returns the view with all that show adds.
func Detail(ix *index.Index, n *index.Node, flows *workflow.Set) crumb.Detail {
	d := crumb.Detail{View: View(n, flows), Comments: Comments(n), Round: n.Round()}
	d.Dependencies, d.Dependents, d.Children = Dependencies(n), Dependents(n), Briefs(n.Children())
	if n.Status == crumb.Open && !n.Ready() {
		d.NotReady = new(WhyNotReady(ix, n))
	}
	if try := n.LastGate(); try != nil {
		d.LastGate = new(try.GateRun())
	}
	return d
}

// Dependencies returns the edges from the issue.
func Dependencies(n *index.Node) []crumb.Dependency {
	from := []crumb.Dependency{}
	for _, e := range n.Edges() {
		from = append(from, Dependency(e, n))
	}
	return from
}

// Dependents returns the edges to the issue.
func Dependents(n *index.Node) []crumb.Dependency {
	to := []crumb.Dependency{}
	for _, dependent := range n.Dependents() {
		for _, e := range dependent.EdgesTo(n) {
			to = append(to, dependency(e, dependent, dependent))
		}
	}
	return to
}

// Brief names the issue, and says how it stands.
func Brief(n *index.Node) crumb.Brief {
	return crumb.Brief{
		ID: n.ID, Title: n.Title, Type: n.Type, Status: n.Status, Priority: n.Priority, Assignee: n.Assignee,
		Blocked: n.Blocked(), Stuck: Stuck(n), Resolution: n.Resolution(),
	}
}

// Briefs returns the Brief of each issue, as an empty list if there are none.
func Briefs(nodes []*index.Node) []crumb.Brief {
	briefs := make([]crumb.Brief, len(nodes))
	for i, n := range nodes {
		briefs[i] = Brief(n)
	}
	return briefs
}

// Dependency returns the edge from the given issue as users see it.
func Dependency(e index.Edge, from *index.Node) crumb.Dependency { return dependency(e, from, e.To) }

func dependency(e index.Edge, from, far *index.Node) crumb.Dependency {
	body := e.Line.Body()
	d := crumb.Dependency{FromID: from.ID, ToID: e.To.ID, Type: e.Type, CreatedAt: body.At, Metadata: body.Metadata}
	if far.Exists() {
		d.Title, d.Status = new(far.Title), new(far.Status)
	}
	return d
}

// Comments returns the issue's comments in order.
func Comments(n *index.Node) []crumb.Comment {
	all := []crumb.Comment{}
	for _, l := range n.LinesOf(event.Comment) {
		all = append(all, Comment(l))
	}
	return all
}

// Comment decodes a comment line.
func Comment(l *event.Line) crumb.Comment {
	body := l.Body()
	return crumb.Comment{Author: body.Actor, Text: body.Text, CreatedAt: body.At}
}

// PhaseHistory returns the issue's phase records in order.
func PhaseHistory(n *index.Node) []crumb.PhaseRecord {
	records := []crumb.PhaseRecord{}
	n.EachPhase(func(l index.PhaseLine) { records = append(records, PhaseRecord(n, l)) })
	return records
}

// PhaseRecord decodes one of the issue's phase lines.
func PhaseRecord(n *index.Node, l index.PhaseLine) crumb.PhaseRecord {
	body := l.Body()
	return crumb.PhaseRecord{
		ID: l.ID, IssueID: n.ID, Phase: l.Phase(), Status: l.PhaseStatus(), Attempt: l.Attempt, Timestamp: body.At, Payload: body.Payload,
		Reason: body.Reason, Usage: l.Usage().Shown(), PassedOver: l.OutOfTurn, Commit: body.Commit, Conflict: body.Conflict,
	}
}

// LastVerdict returns the review that stands, or nil.
func LastVerdict(n *index.Node) *crumb.LastVerdict {
	_, review := n.PhaseState()
	if review.Line == nil {
		return nil
	}
	return &crumb.LastVerdict{IssueID: n.ID, Attempt: review.Attempt, Timestamp: review.Body().At, ServePayload: review.Review()}
}
