// Package audit checks a plan for faults of structure and gaps in content.
// Each check is one small function of one issue. None changes anything.
package audit

import (
	"slices"
	"time"

	"github.com/crumbs-tracker/crumbs/internal/event"
	"github.com/crumbs-tracker/crumbs/internal/index"
	"github.com/crumbs-tracker/crumbs/internal/parallel"
	"github.com/crumbs-tracker/crumbs/pkg/crumb"
)

// Options say what an audit holds issues to.
type Options struct {
	// Full adds the checks of closed issues.
	Full bool
	// Closed are more issues, to check only against their reviews.
	Closed        []*index.Node
	FreeHierarchy bool
	// Root is the folder that artifact paths start from.
	Root string
	Now  time.Time
	// Pause, if not nil, is called between the steps of a long audit. It may panic.
	Pause func()
}

// subject is an issue under audit.
type subject struct {
	*index.Node
	*Options
	text event.Text
}

// check returns what is wrong with the issue, a message for each fault.
type check struct {
	name     string
	severity crumb.Severity
	run      func(*subject) []string
}

func checks() []check {
	return []check{
		{"ORPHAN", crumb.Critical, orphan},
		{"DEPTH", crumb.Critical, tooDeep},
		{"TYPE_CONSISTENCY", crumb.Warn, typeConsistency},
		{"DANGLING_DEP", crumb.Warn, danglingDeps},
		{"ARTIFACT", crumb.Warn, missingArtifacts},
		{"STALE", crumb.Warn, stale},
		{"ORPHAN_PARENT", crumb.Warn, closedParent},
		{"ID_COLLISION", crumb.Warn, collision},
		{"CLOSED_AGAINST_REVIEW", crumb.Warn, closedAgainstReview},
		{"OVERDUE", crumb.Warn, overdue},
		{"ABANDONED_PHASE", crumb.Warn, abandonedPhase},
		{"ACCEPTANCE_CRITERIA", crumb.Info, fewCriteria},
		{"USER_STORY", crumb.Info, noUserStory},
		{"DELIVERABLE", crumb.Info, noDeliverable},
		{"PLANNING_CONTEXT", crumb.Info, noPlanningContext},
		{"OLD_OPEN", crumb.Info, oldOpen},
		{"NEARLY_COMPLETE", crumb.Info, nearlyComplete},
		{"CLOSE_REASON", crumb.Info, noCloseReason},
		{"ACCEPTANCE_DOC", crumb.Info, noAcceptanceDoc},
	}
}

// Run returns the findings for the issues, in their order, after any cycles.
func Run(issues []*index.Node, options Options) []crumb.Problem {
	var findings []crumb.Problem
	for _, cycle := range index.Cycles(issues) {
		findings = append(findings, crumb.Problem{
			Check: "CYCLE", Severity: crumb.Critical, IssueID: cycle.First().ID, Message: "deadlock: " + cycle.String(),
		})
	}
	for _, n := range options.Closed {
		for _, message := range closedAgainstReview(&subject{Node: n}) {
			findings = append(findings, crumb.Problem{Check: "CLOSED_AGAINST_REVIEW", Severity: crumb.Warn, IssueID: n.ID, Message: message})
		}
	}
	all, long := checks(), len(issues) > 256
	return append(findings, slices.Concat(parallel.Relay(issues, 256, func(issues []*index.Node) (found []crumb.Problem) {
		if options.Pause != nil && long {
			options.Pause()
		}
		s := &subject{Options: &options}
		for _, n := range issues {
			s.Node, s.text = n, n.Text()
			for _, c := range all {
				for _, message := range c.run(s) {
					found = append(found, crumb.Problem{Check: c.name, Severity: c.severity, IssueID: n.ID, Message: message})
				}
			}
		}
		return found
	})...)...)
}

// when returns the message if the fault is there.
func when(fault bool, message string) []string {
	if !fault {
		return nil
	}
	return []string{message}
}
