package present

import (
	"github.com/crumbs-tracker/crumbs/internal/index"
	"github.com/crumbs-tracker/crumbs/internal/workflow"
	"github.com/crumbs-tracker/crumbs/pkg/crumb"
)

// Stage says how far the issue has come, or is "" if it is not work.
func Stage(n *index.Node, flows *workflow.Set) crumb.Stage {
	switch {
	case !n.Live() || n.Type == crumb.Epic || n.Type.IsPlumbing() || n.NotWork || n.Status == crumb.Pinned:
		return ""
	case n.Status == crumb.Closed:
		return crumb.StageDone
	case n.Ready():
		return crumb.StageReady
	case n.Stuck() || n.Status != crumb.InProgress && n.Status != crumb.Hooked:
		return crumb.StageBlocked
	case awaitsVerdict(n, flows):
		return crumb.StageInReview
	}
	return crumb.StageInProgress
}

func awaitsVerdict(n *index.Node, flows *workflow.Set) bool {
	if course := Course(n, flows); course != nil {
		return !course.Done() && course.Step().Reviews != ""
	}
	records := n.RoundRecords()
	if len(records) == 0 {
		return false
	}
	last := records[len(records)-1]
	return last.Phase() == crumb.Serve && last.PhaseStatus() != crumb.Completed
}

// OptionalStage is Stage for a field that is null when there is none.
func OptionalStage(n *index.Node, flows *workflow.Set) *crumb.Stage {
	if stage := Stage(n, flows); stage != "" {
		return &stage
	}
	return nil
}
