package service

import (
	"context"
	"reflect"

	"github.com/crumbs-tracker/crumbs/internal/event"
	"github.com/crumbs-tracker/crumbs/internal/index"
	"github.com/crumbs-tracker/crumbs/internal/service/present"
	"github.com/crumbs-tracker/crumbs/internal/service/prompt"
	"github.com/crumbs-tracker/crumbs/internal/store"
	"github.com/crumbs-tracker/crumbs/pkg/crumb"
	"github.com/crumbs-tracker/crumbs/pkg/rpc"
)

// Next implements rpc.API.
func (s *Service) Next(ctx context.Context, p *rpc.NextParams) (rpc.NextResult, error) {
	if p.ID != "" && !reflect.ValueOf(p.Criteria).IsZero() {
		return rpc.NextResult{}, crumb.Errorf(crumb.Invalid, "next takes an id or filters, not both")
	}
	return read(ctx, s, func(state *store.State) (result rpc.NextResult, err error) {
		var n *index.Node
		if err = state.Workflows.Fault; err == nil && p.ID != "" {
			n, err = findLive(state, p.ID)
		} else if err == nil {
			n, err = s.nextClaim(&store.Tx{State: state, Actor: Actor(p.Actor)}, &rpc.ClaimParams{Criteria: p.Criteria})
		}
		if err != nil {
			return result, err
		}
		task, step, err := s.taskOf(state, n)
		if err != nil {
			return result, err
		}
		task.Run = p.Run
		if task.Run == nil && rpc.RoleOf(ctx) == rpc.WorkerRole {
			task.Run = new(crumb.Worktree)
		}
		result = rpc.NextResult{Issue: n.ID, Phase: task.Phase, Attempt: task.Attempt, MaxAttempts: task.MaxAttempts, Resumed: task.Resumed}
		template, err := s.template(state, step)
		if err == nil {
			result.Prompt, err = template.Render(task)
		}
		return result, err
	})
}

// taskOf gathers all that an agent needs for the phase that is due.
func (s *Service) taskOf(state *store.State, n *index.Node) (task *prompt.Task, step crumb.Step, err error) {
	course := present.Course(n, state.Workflows)
	switch {
	case !n.Unfinished():
		return nil, step, crumb.Errorf(crumb.Conflict, "no phase of %s is due: it is %s", n.ID, n.Status)
	case n.HasUnfinishedChild():
		return nil, step, crumb.Errorf(crumb.Conflict, "no phase of %s is due until its children are finished", n.ID).
			WithHint("see the next of those with: cr next --epic %s", n.ID)
	case n.Stuck():
		return nil, step, crumb.Errorf(crumb.Conflict, "no phase of %s is due: it is stuck, as %s", n.ID, present.Stuck(n).Message).
			WithHint("it waits for a person; see: cr stuck")
	case course != nil && course.Done() && hasJustFailedGate(n):
		course.Due = 0 // only new work can make it pass
	case course != nil && course.Done():
		return nil, step, crumb.Errorf(crumb.Conflict, "no phase of %s is due: its workflow is finished", n.ID).WithHint("finish it with: cr close %s", n.ID)
	}
	var position crumb.Position
	if course != nil {
		step, position = course.Step(), course.Position()
	} else {
		step, position = crumb.Step{Phase: crumb.Cook}, plainPosition(state, n)
	}
	task = prompt.Gather(n, position, step, s.detail(state, n))
	task.Recall(memories(state))
	if course != nil {
		task.Ahead = course.WorkAhead()
	}
	return task, step, nil
}

// hasJustFailedGate reports whether the issue's gate has failed since its last phase record.
func hasJustFailedGate(n *index.Node) bool {
	try := n.LastGate()
	latest, _ := n.PhaseState()
	return try != nil && try.GateRun().ExitStatus != 0 && event.Compare(latest.Line, try) < 0
}

// plainPosition is that of an issue with no workflow: each failure and each request for changes has used an attempt.
func plainPosition(state *store.State, n *index.Node) crumb.Position {
	position, setbacks := crumb.Position{Phase: crumb.Cook, State: crumb.PhaseDue}, 0
	for _, l := range n.RoundRecords() {
		if l.PhaseStatus() == crumb.Failed || l.Verdict() == crumb.NeedsChanges {
			setbacks++
		}
		if l.Phase() == crumb.Cook && l.PhaseStatus() == crumb.Started {
			position.State = crumb.PhaseRunning
		} else if l.Phase() == crumb.Cook {
			position.State = crumb.PhaseDue
		}
	}
	position.Attempt = max(setbacks, n.Failures()) + 1
	position.MaxAttempts = max(state.Config.FailureLimit(), position.Attempt)
	return position
}
