package render

import (
	"strings"
	"testing"

	"github.com/crumbs-tracker/crumbs/pkg/crumb"
)

func triage() crumb.LogEntry {
	label, priority := crumb.Edit{Field: crumb.EditLabel, New: "pay"}, crumb.Edit{Field: "priority", Old: "P2", New: "P1"}
	return crumb.LogEntry{Op: "aaaaaaaaaa", At: noon, Actor: "ann", Issues: []crumb.Edited{
		{ID: "s-1", Title: "Checkout", Changes: []crumb.Edit{label}},
		{ID: "s-2", Title: "Announce it", Changes: []crumb.Edit{priority, label}},
	}}
}

func TestEachDayOfALogHasItsOwnColumns(t *testing.T) {
	one := func(id, title string, edit crumb.Edit) []crumb.Edited {
		return []crumb.Edited{{ID: id, Title: title, Changes: []crumb.Edit{edit}}}
	}
	wantScreen(t, 80, func(p *Printer) {
		p.Log([]crumb.LogEntry{
			triage(),
			{Op: "bbbbbbbbbb", At: noon, Actor: "bob", Undone: true, Issues: one("s-1", "Checkout", crumb.Edit{Field: "status", Old: "open", New: "tombstone"})},
			{Op: "cccccccccc", At: noon.AddDate(0, 0, -1), Actor: "crew/a-long-name", Issues: one("mem-1", "", crumb.Edit{Field: crumb.EditMemory, New: "Use make"})},
		})
	}, `
Today
aaaaaaaaaa  12:00  ann  s-1 +1  +#pay; s-2: priority P2 → P1
bbbbbbbbbb  12:00  bob  s-1     (undone) open → deleted  Checkout

Yesterday
cccccccccc  12:00  crew/a-long-name  mem-1  remembered: Use make
`)
}

func TestAWriteSaysWhatItChanged(t *testing.T) {
	write := triage()
	wantScreen(t, 80, func(p *Printer) { p.Edits(&write) }, `
  +#pay
  s-2
    priority P2 → P1
`)
	write.Undoes = "bbbbbbbbbb"
	wantScreen(t, 80, func(p *Printer) { p.Undone(write) }, `
Undid bbbbbbbbbb
  s-1  +#pay  Checkout
  s-2  priority P2 → P1, +#pay  Announce it
Bring it back with: cr undo aaaaaaaaaa
`)
	if screen := onTerminal(t, 80, false, func(p *Printer) { p.DryRun = true; p.Undone(write) }); !strings.HasPrefix(screen, "Would undo ") || strings.Contains(screen, "cr undo") {
		t.Errorf("a dry run has no op to name:\n%s", screen)
	}
}

func TestAReportLeadsWithEpicsAndWhatIsStuck(t *testing.T) {
	stuck := crumb.Brief{ID: "s-2", Title: "Announce it", Type: crumb.Task, Status: crumb.Blocked, Stuck: &crumb.Stuck{Why: crumb.StuckOnReview, Message: "no tests"}}
	wantScreen(t, 80, func(p *Printer) {
		p.Recap(crumb.Recap{
			Since: noon, Stuck: []crumb.Brief{stuck}, Closed: []crumb.Brief{{ID: "s-1.1", Title: "Cart", Type: crumb.Bug, Status: crumb.Closed}},
			Epics: []crumb.Effort{{ID: "s-1", Title: "Checkout", Closed: 1, Seconds: 3900}, {Seconds: 120}}, Total: crumb.Effort{Closed: 1, Seconds: 4020},
		})
	}, `
Since Mon 1 Mar 2027 12:00  1 closed, 0 started, 0 filed, 0 reworked, 1 stuck

By epic
  s-1         1 closed  1h 05m  Checkout
  in no epic                2m
  total       1 closed  1h 07m

Stuck (1)
  ! s-2  P0  task  Announce it  review: no tests

Closed (1)
  ✓ s-1.1  P0  bug  Cart
`)
}

func TestBlockersGiveTheRootsAndTheEndsOfALongChain(t *testing.T) {
	task := func(id string) crumb.Brief {
		return crumb.Brief{ID: id, Title: "Step", Type: crumb.Task, Status: crumb.Open, Blocked: id != "s-1"}
	}
	h := crumb.Holdups{Issue: task("s-2"), Remaining: 1, Roots: []crumb.Root{{Brief: task("s-1"), Why: "ready", Unblocks: 1}}, Chain: []crumb.Brief{task("s-1"), task("s-2")}}
	wantScreen(t, 80, func(p *Printer) { p.Holdups(h) }, `
⊘ s-2  Step
1 issue must be finished first.

Root causes
  ○ s-1  P0  task  Step  holds up 1  ready

Longest chain (2, first to last)
  ○ s-1  P0  task  Step
  ⊘ s-2  P0  task  Step
`)
	for range 98 {
		h.Chain = append(h.Chain, task("s-3"))
	}
	if screen := onTerminal(t, 80, false, func(p *Printer) { p.Holdups(h) }); !strings.Contains(screen, "80 more") || strings.Count(screen, "s-3") != 18 {
		t.Errorf("a chain of 100 should show ten at each end:\n%s", screen)
	}
}

func TestTheOverviewSaysWhyAnIssueIsStuck(t *testing.T) {
	stuck := crumb.View{Stuck: &crumb.Stuck{Why: crumb.StuckAsBlocked, Message: "Which time zone?"}}
	stuck.ID, stuck.Title, stuck.Type, stuck.Status = "s-2", "Print times", crumb.Task, crumb.Blocked
	wantScreen(t, 80, func(p *Printer) { p.Overview(crumb.Stats{Total: 1, Stuck: 1}, []crumb.View{stuck}, nil, nil) }, `
1 unfinished issue, 0 blocked, 0 closed

Stuck (1)
! s-2  P0  task  Print times  blocked: Which time zone?

What has happened: cr report
All commands: cr --help
`)
}
