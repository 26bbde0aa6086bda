package present

import (
	"fmt"
	"strings"
	"time"

	"github.com/crumbs-tracker/crumbs/internal/index"
	"github.com/crumbs-tracker/crumbs/pkg/crumb"
)

// WhyNotReady says in words what keeps the issue from being ready, or "" if nothing does.
func WhyNotReady(ix *index.Index, n *index.Node) string {
	var reasons []string
	if n.Status != crumb.Open && (n.Status != crumb.Deferred || n.DeferUntil == nil) {
		reasons = append(reasons, "its status is "+string(n.Status))
	}
	for _, source := range n.HoldSources() {
		who := "it"
		if source != n {
			who = "its ancestor " + source.ID
			if source.Status == crumb.Blocked || source.Status == crumb.Deferred && source.DeferUntil == nil {
				reasons = append(reasons, who+" is "+string(source.Status))
			}
		}
		if source.DeferUntil != nil && ix.Deferred(source) {
			reasons = append(reasons, who+" is deferred until "+source.DeferUntil.Format(time.RFC3339))
		}
		if targets := waitsFor(source); targets != "" {
			reasons = append(reasons, who+" waits for "+targets)
		}
	}
	if n.Type == crumb.Epic {
		reasons = append(reasons, "it is an epic, so the work is in its children")
	} else if n.Type.IsPlumbing() {
		reasons = append(reasons, "its type, "+string(n.Type)+", is not work")
	}
	if n.NotWork {
		reasons = append(reasons, "beads marks it as ephemeral, pinned or a template")
	}
	if n.Exhausted() {
		reasons = append(reasons, fmt.Sprintf("its gate has used %d of %d attempts (a person can allow more with: cr retry %s)", n.Attempts, n.MaxAttempts, n.ID))
	}
	return strings.Join(reasons, "; ")
}

func waitsFor(n *index.Node) string {
	var targets []string
	for _, e := range n.Edges() {
		switch {
		case !e.Waiting():
		case e.Type == crumb.ConditionalBlocks:
			targets = append(targets, e.To.ID+" to close as a failure")
		case e.AnyChild:
			targets = append(targets, "any child of "+e.To.ID)
		case e.Type == crumb.WaitsFor:
			targets = append(targets, "the children of "+e.To.ID)
		default:
			targets = append(targets, e.To.ID)
		}
	}
	return strings.Join(targets, ", ")
}
