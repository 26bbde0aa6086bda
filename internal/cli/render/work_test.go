package render

import (
	"testing"

	"github.com/crumbs-tracker/crumbs/internal/codec"
	"github.com/crumbs-tracker/crumbs/pkg/crumb"
)

func TestArrowsToOnePhaseJoin(t *testing.T) {
	steps := []crumb.Step{
		{Phase: "draft", MaxAttempts: 3}, {Phase: "check", Reviews: "draft", MaxAttempts: 2},
		{Phase: "document", MaxAttempts: 1}, {Phase: "proofread", Reviews: "draft", MaxAttempts: 3},
	}
	wantScreen(t, 60, func(p *Printer) { p.Workflows([]crumb.Workflow{{For: crumb.Task, Steps: steps}}) }, `
task
  ╭─┬─▶ draft      3 attempts
  │ ╰── check      2 attempts, reviews draft
  │     document   1 attempt
  ╰──── proofread  3 attempts, reviews draft
`)
}

func TestWhyWorkStoppedIsNeverCutShort(t *testing.T) {
	const why = "the agent ran out of memory while linking the test binary"
	v := crumb.View{ID: "s-1", Type: crumb.Task, Status: crumb.Blocked, Priority: 2, Title: "Make the checkout page survive a lost connection"}
	v.Stuck = &crumb.Stuck{Why: crumb.StuckOnFailures, Message: why}
	wantScreen(t, 60, func(p *Printer) { p.Stuck([]crumb.View{v}) }, `
! s-1  P2  task  Make the checkout page survive a lost conn…
    failures: the agent ran out of memory while linking the
    test binary

1 stuck issue
Once the cause is dealt with: cr retry ID --note TEXT
`)
	release := codec.Raw(`{"from_status":"in_progress","status":"open","claim":"c1","failed":true,"reason":"` + why + `"}`)
	wantScreen(t, 60, func(p *Printer) {
		p.History([]crumb.HistoryEntry{{Type: "mutation", Actor: "ann", At: noon, Applied: true, Event: release}})
	}, `
just now  ann  in_progress → open, failed, reason=the agent
               ran out of memory while linking the test
               binary
`)
}
