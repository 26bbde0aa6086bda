package index

import (
	"github.com/crumbs-tracker/crumbs/internal/codec"
	"github.com/crumbs-tracker/crumbs/internal/event"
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
func (n *Node) View() (v crumb.View) {
	if review := n.outline(&v); review != nil {
		v.VerdictSummary = optional(new(review.Review().Summary))
	}
	t := n.Text()
	if t.Description != nil {
		v.Description = *t.Description
	}
	v.AcceptanceCriteria, v.Deliverables = list(t.AcceptanceCriteria), list(t.Deliverables)
	v.UserStory, v.Design, v.Notes = optional(t.UserStory), optional(t.Design), optional(t.Notes)
	v.TestSpec, v.FeatureSpec, v.AcceptanceDoc = optional(t.TestSpec), optional(t.FeatureSpec), optional(t.AcceptanceDoc)
	v.PlanningContext, v.EpicBranch = optional(t.PlanningContext), optional(t.EpicBranch)
	v.ExternalRef, v.Verify = optional(t.ExternalRef), optional(t.Verify)
	return v
}

// Outline is View without the fields that would need a line decoded.
func (n *Node) Outline() (v crumb.View) {
	n.outline(&v)
	return v
}

func (n *Node) outline(v *crumb.View) (review *event.Line) {
	closed, total := n.Progress()
	*v = crumb.View{
		ID: n.ID, UID: n.UID, Title: n.Title, Type: n.Type, Status: n.Status, Priority: n.Priority,
		CloseReason: optional(&n.CloseReason), CreatedAt: n.CreatedAt.Std(), UpdatedAt: n.UpdatedAt.Std(),
		Labels: list(n.Labels), Assignee: optional(&n.Assignee), DeferUntil: n.DeferUntil, DueAt: n.DueAt,
		EstimatedMinutes: n.Estimate, Attempts: int(n.Attempts), Depth: n.Depth(),
		ChildrenTotal: total, ChildrenClosed: closed, ProgressPct: crumb.Percent(closed, total),
		CloseEligible: closed == total, Ready: n.ready, BlockedBy: IDs(n.Blockers()),
	}
	if n.parent != nil {
		v.Parent = &n.parent.ID
	}
	if n.epic != nil {
		v.EpicAncestor = &n.epic.ID
	}
	if n.MaxAttempts > 0 {
		v.MaxAttempts = new(int(n.MaxAttempts))
	}
	if n.Status == crumb.Closed {
		v.ClosedAt = new(n.ClosedAt.Std())
	}
	latest, verdict := n.phaseState()
	if latest.Line != nil {
		v.CurrentPhase, v.Attempt = new(latest.Phase()), latest.attempt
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
func (ix *Index) Detail(n *Node) crumb.Detail {
	d := crumb.Detail{View: n.View(), Comments: n.Comments()}
	d.Dependencies, d.Dependents = n.Dependencies()
	if n.Status == crumb.Open && !n.ready {
		d.NotReady = new(ix.WhyNotReady(n))
	}
	if try := n.LastGate(); try != nil {
		d.LastGate = new(try.GateRun())
	}
	return d
}

// LastGate returns the line of the latest try of the gate, or nil.
func (n *Node) LastGate() *event.Line {
	if tries := n.sortedLines(nil, gates); len(tries) > 0 {
		return &tries[len(tries)-1].Line
	}
	return nil
}

// Dependencies returns the edges from the issue and those to it.
func (n *Node) Dependencies() (from, to []crumb.Dependency) {
	from, to = []crumb.Dependency{}, []crumb.Dependency{}
	for _, e := range n.Edges() {
		from = append(from, e.record(n, e.To))
	}
	for _, dependent := range n.Dependents() {
		for _, e := range dependent.EdgesTo(n) {
			to = append(to, e.record(dependent, dependent))
		}
	}
	return from, to
}

// Record returns the edge from the given issue as users see it.
func (e Edge) Record(from *Node) crumb.Dependency { return e.record(from, e.To) }

func (e Edge) record(from, far *Node) crumb.Dependency {
	body := e.Line.Body()
	d := crumb.Dependency{FromID: from.ID, ToID: e.To.ID, Type: e.Type, CreatedAt: body.At, Metadata: body.Metadata}
	if far.exists {
		d.Title, d.Status = new(far.Title), new(far.Status)
	}
	return d
}

// Comments returns the comments in order.
func (n *Node) Comments() []crumb.Comment {
	all := []crumb.Comment{}
	for _, l := range n.sortedLines(nil, comments) {
		all = append(all, CommentOf(&l.Line))
	}
	return all
}

// CommentOf decodes a comment line.
func CommentOf(l *event.Line) crumb.Comment {
	body := l.Body()
	return crumb.Comment{Author: body.Actor, Text: body.Text, CreatedAt: body.At}
}

// History returns each of the events in order.
func (n *Node) History() []crumb.HistoryEntry {
	entries := []crumb.HistoryEntry{}
	for _, l := range n.sortedLines(nil, anyKind) {
		body := l.Body()
		entries = append(entries, crumb.HistoryEntry{
			EventID: l.ID, Type: l.Kind.String(), Actor: body.Actor, At: body.At, Applied: !l.passedOver, Event: codec.Raw(l.Raw),
		})
	}
	return entries
}
