package index_test

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/crumbs-tracker/crumbs/internal/event"
	"github.com/crumbs-tracker/crumbs/internal/index"
	"github.com/crumbs-tracker/crumbs/internal/workflow"
	"github.com/crumbs-tracker/crumbs/pkg/crumb"
)

func flows() *workflow.Set {
	return &workflow.Set{All: []crumb.Workflow{
		{For: crumb.Task, Steps: []crumb.Step{{Phase: "draft", MaxAttempts: 2}, {Phase: "check", Reviews: "draft", MaxAttempts: 2}}},
		{For: crumb.Epic, Steps: []crumb.Step{{Phase: "check", MaxAttempts: 2}}},
	}}
}

// drawWork makes the lines of workers in clones that see each other late: a line
// often names the latest claim on its issue, and at times an older one, or none.
// The issues also move and wait, so that costs are summed anew and deadlocks come and go.
func drawWork(t *rapid.T) (lines []logLine) {
	type keys = map[string]any
	ids, tokens := strings.Fields("g h i j k"), map[string][]string{}
	for _, id := range ids {
		lines = append(lines, issueLine(id, id, 0, fmt.Sprintf(`"status":"open","issue_type":%q`, rapid.SampledFrom([]string{"task", "task", "epic"}).Draw(t, "type"))))
	}
	for i := range rapid.IntRange(10, 60).Draw(t, "count") {
		pick := func(values ...any) any { return rapid.SampledFrom(values).Draw(t, "") }
		id, other := rapid.SampledFrom(ids).Draw(t, "id"), rapid.SampledFrom(ids).Draw(t, "other")
		eventID, at, actor := fmt.Sprint("w", i), minute(1+i/3), pick("ann", "bob")
		var token any
		if known := tokens[id]; len(known) > 0 {
			token = pick(known[len(known)-1], known[len(known)-1], known[0], nil)
		}
		var record keys
		log := event.Issues
		switch rapid.IntRange(0, 13).Draw(t, "kind") {
		case 0, 1, 2:
			record = keys{"status": "in_progress", "from_status": "in_progress", "assignee": actor, "lease": pick(nil, "5m", "15m", "1h")}
			if token == nil {
				record["from_status"] = "open"
			}
			tokens[id] = append(tokens[id], eventID)
		case 3:
			record = keys{"event_type": "renewal"}
		case 4:
			record = keys{"status": "open", "from_status": "in_progress", "assignee": nil, "failed": pick(true, false), "reason": "why"}
		case 5:
			record = keys{"status": "blocked", "assignee": nil, "stuck": pick("failures", "review", nil), "reason": eventID}
		case 6:
			record = keys{"status": "open", "from_status": pick("blocked", "closed", "open"), "retry": pick(true, false)}
		case 7:
			record = keys{"status": pick("closed", "closed", "tombstone"), "resolution": pick(nil, "dropped", "duplicate")}
		case 8:
			record = keys{"parent": other, "parent_uid": other}
			if id == other {
				record = keys{"parent": nil, "assignee": pick("ann", "bob")}
			}
		case 9, 10:
			log, record = event.Deps, keys{"from_id": id, "from_uid": id, "to_id": other, "to_uid": other, "created_at": at, "removed": pick(false, false, true),
				"type": pick("blocks", "blocks", "waits-for", "parent-child"), "metadata": pick(nil, keys{"gate": "any-children"})}
		default:
			log, record = event.Phases, keys{"id": eventID, "issue_id": id, "issue_uid": id, "timestamp": at,
				"phase": pick("draft", "check", "serve"), "status": pick("completed", "completed", "started", "failed"), "voids": pick(false, false, true),
				"payload": keys{"verdict": pick(nil, "approved", "needs_changes")}, "cost_usd": pick(0, 0.1, 0.7), "tokens": pick(0, 1000)}
		}
		if log == event.Issues {
			record["id"], record["uid"], record["updated_at"] = id, id, at
		}
		record["event_id"], record["actor"], record["claim"] = eventID, actor, token
		raw, _ := json.Marshal(record)
		lines = append(lines, logLine{log, string(raw)})
	}
	return lines
}

// Without this, a slip in drawWork would leave the other properties with nothing to check.
func TestDrawnWorkHasEveryOutcome(t *testing.T) {
	missing := []string{
		`"expired":true`, `"expired":false`, `"why":"failures"`, `"why":"review"`, `"why":"deadlock"`, `"resolution":"dropped"`, `"passed_over":true`,
		`"state":"done"`, `"state":"running"`, `"cost_usd":0.8`, `"applied":false`, "round [2,", "round [1,1,",
	}
	for seed := 0; seed < 300 && len(missing) > 0; seed++ {
		ix := index.New(0)
		add(t, ix, rapid.Custom(drawWork).Example(seed)...)
		ix.Settle(event.At(minute(40)))
		state := describe(ix)
		missing = slices.DeleteFunc(missing, func(outcome string) bool { return strings.Contains(state, outcome) })
	}
	if len(missing) > 0 {
		t.Errorf("never drawn: %v", missing)
	}
}

func TestUsageIsThatOfTheIssueAndAllBelowIt(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		ix := index.New(0)
		for piece := range slices.Chunk(drawWork(t), rapid.SampledFrom([]int{1, 3, 100}).Draw(t, "piece")) {
			add(t, ix, piece...)
			ix.Settle(event.At(minute(40)))
		}
		want := map[*index.Node]event.Usage{}
		for n := range ix.All() {
			var own event.Usage
			for _, l := range n.LinesOf(event.Phase) {
				own = own.Plus(l.Usage())
			}
			for above, steps := n, 0; above != nil; above, steps = above.ParentNode(), steps+1 {
				if steps > 5 {
					return // a parent loop has no top to sum to
				}
				want[above] = want[above].Plus(own)
				if !above.Live() {
					break
				}
			}
		}
		for n := range ix.All() {
			if n.Live() && n.Usage() != want[n] {
				t.Fatalf("%s has %v, want %v", n.ID, n.Usage(), want[n])
			}
		}
	})
}

func TestEveryDeadlockThatAuditFindsIsStuck(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		all := slices.Collect(load(t, 40, drawWorld(t)...).All())
		cycles := index.Cycles(all)
		for _, cycle := range cycles {
			if cycle.First().Deadlock() == nil {
				t.Fatalf("%s is in no deadlock, but %s", cycle.First().ID, cycle)
			}
		}
		if i := slices.IndexFunc(all, func(n *index.Node) bool { return n.Deadlock() != nil }); i >= 0 && len(cycles) == 0 {
			t.Fatalf("audit finds nothing, but %s", all[i].Deadlock())
		}
	})
}
