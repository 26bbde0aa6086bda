package index_test

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/crumbs-tracker/crumbs/internal/event"
	"github.com/crumbs-tracker/crumbs/internal/index"
	"github.com/crumbs-tracker/crumbs/internal/service/present"
)

// change is a line of issue x at the given minute.
func change(at int, fields string) logLine {
	stamp, _ := minute(at).MarshalText()
	return logLine{event.Issues, fmt.Sprintf(`{"id":"x","uid":"u1","updated_at":%q,%s}`, stamp, fields)}
}

func TestReplay(t *testing.T) {
	created := change(1, `"title":"T","status":"open","description":"D","labels_add":["a"]`)
	imported := change(1, `"event_type":"import","title":"T","status":"open","priority":2,"notes":"N","labels":["a","b"]`)
	for name, c := range map[string]struct {
		lines []logLine
		want  []string
	}{
		"edits of different fields both stand": {
			[]logLine{created, change(2, `"priority":0`), change(2, `"title":"U"`)}, []string{`"priority":0`, `"title":"U"`, `"description":"D"`}},
		"null clears": {
			[]logLine{created, change(2, `"assignee":"me","notes":"N"`), change(3, `"assignee":null,"notes":null`)}, []string{`"assignee":null`, `"notes":null`}},
		"the first of two claims stands, and the loser's other fields too": {
			[]logLine{created, change(2, `"from_status":"open","status":"in_progress","assignee":"one"`),
				change(3, `"from_status":"open","status":"in_progress","assignee":"two","priority":1`)}, []string{`"assignee":"one"`, `"priority":1`}},
		"a stale claim does not undo a close": {
			[]logLine{created, change(2, `"from_status":"open","status":"closed"`), change(3, `"from_status":"open","status":"in_progress"`)},
			[]string{`"status":"closed"`, `"closed_at":"2027-01-01T00:02:00Z"`}},
		"nothing stale brings back a deleted issue": {
			[]logLine{created, change(2, `"status":"tombstone"`), change(3, `"status":"closed"`), change(4, `"title":"T","status":"open"`)},
			[]string{`"status":"tombstone"`}},
		"order stands in for a slow clock": {
			[]logLine{created, change(5, `"title":"first"`), change(2, `"order":"2027-01-01T00:05:00.000001Z","title":"second"`)},
			[]string{`"title":"second"`, `"updated_at":"2027-01-01T00:02:00Z"`}},
		"of two bodies with one event id the greater counts": {
			[]logLine{created, change(2, `"event_id":"e","title":"A","notes":"lost"`), change(2, `"event_id":"e","title":"B"`)}, []string{`"title":"B"`, `"notes":null`}},
		"a script's whole second comes after what cr wrote in it": {
			[]logLine{{event.Issues, `{"id":"x","uid":"u1","updated_at":"2027-01-01T00:01:00.5Z","title":"T","status":"open"}`},
				{event.Issues, `{"id":"x","updated_at":"2027-01-01T00:01:00Z","status":"closed"}`}}, []string{`"status":"closed"`}},
		"half a write has no effect": {
			[]logLine{created, change(2, `"txn":"t","txn_size":2,"status":"closed"`), change(2, `"txn":"t","txn_size":2,"status":"closed"`)}, []string{`"status":"open"`}},
		"attempts are the last value set plus the tries after it": {
			[]logLine{created, change(2, `"event_type":"gate"`), change(3, `"attempts":5`), change(4, `"event_type":"gate"`)}, []string{`"attempts":6`}},
		"a second import changes only what its source did": {
			[]logLine{imported, change(2, `"status":"closed","notes":"mine","labels_add":["c"]`),
				change(3, `"event_type":"import","title":"T","status":"open","priority":0,"notes":"N","design":"new","labels":["a"]`)},
			[]string{`"status":"closed"`, `"priority":0`, `"notes":"mine"`, `"design":"new"`, `"labels":["a","c"]`}},
		"text of another JSON type is kept as text": {
			[]logLine{created, change(2, `"description":7,"deliverables":"one","acceptance_criteria":[1,"b"]`)},
			[]string{`"description":"7"`, `"deliverables":["one"]`, `"acceptance_criteria":["1","b"]`}},
		"an unknown kind of event is ignored": {
			[]logLine{created, change(2, `"event_type":"reaction","title":"no","status":{"odd":true}`)}, []string{`"title":"T"`}},
	} {
		t.Run(name, func(t *testing.T) {
			got, _ := json.Marshal(present.View(load(t, 10, c.lines...).ByUID("u1"), nil))
			for _, want := range c.want {
				if !strings.Contains(string(got), want) {
					t.Errorf("the view lacks %s:\n%s", want, got)
				}
			}
		})
	}
}

// Recursion, or a walk for each issue, would not get through these.
func TestLongChains(t *testing.T) {
	const size = 100_000
	var parents, blockers []logLine
	for i := range size {
		issue := fmt.Sprintf(`{"id":"n%d","uid":"u%d","title":"T"`, i, i)
		parents = append(parents, logLine{event.Issues, fmt.Sprintf(`%s,"parent":"n%d","parent_uid":"u%d"}`, issue, i+1, i+1)})
		blockers = append(blockers, logLine{event.Issues, issue + "}"},
			logLine{event.Deps, fmt.Sprintf(`{"from_id":"n%d","from_uid":"u%d","to_id":"n%d","to_uid":"u%d"}`, i, i, (i+1)%size, (i+1)%size)})
	}
	root := logLine{event.Issues, fmt.Sprintf(`{"id":"root","uid":"u%d","title":"T","status":"blocked","issue_type":"epic"}`, size)}
	ix := load(t, 0, append(parents, root)...)
	for n := range ix.All() {
		if v := present.Outline(n, nil); n.ID != "root" && (!slices.Equal(v.BlockedBy, []string{"root"}) || *v.EpicAncestor != "root") {
			t.Fatalf("%s is blocked by %v under %v", n.ID, v.BlockedBy, v.EpicAncestor)
		}
	}
	if depth := ix.ByUID("u0").Depth(); depth != size {
		t.Errorf("depth %d, want %d", depth, size)
	}

	ix = load(t, 0, blockers...)
	if cycles := index.Cycles(slices.Collect(ix.All())); len(cycles) != 1 || len(cycles[0].String()) > 2000 {
		t.Errorf("found %d cycles, want one that is told briefly", len(cycles))
	}
	var reopening index.Proposal
	for n := range load(t, 0, slices.Delete(slices.Clone(blockers), 1, 2)...).All() {
		reopening.Reopen(n)
	}
	if cycle := reopening.Deadlock(); cycle != nil {
		t.Errorf("a chain with no cycle has the deadlock %s", cycle)
	}
	if rows := index.DependencyTree(ix.ByUID("u0")); len(rows) != size+1 || !rows[size].Repeat {
		t.Errorf("the tree has %d rows, want each issue and then the first again", len(rows))
	}
}

func TestSearchSeesThroughEscapesAndCase(t *testing.T) {
	for word, description := range map[string]string{
		"cache": `\u0063ACHE`, "école": `\u00c9COLE`, "a/b": `a\/b`, `"x"`: `say \"X\"`, "kelvin": "\u212aelvin", "a_b": `A_B`,
	} {
		ix := load(t, 0, change(1, `"title":"T","description":"`+description+`"`))
		for range 2 {
			if len(ix.Search([]string{word}, index.Query{}, 0)) != 1 || len(ix.Search([]string{word, "uid"}, index.Query{}, 0)) != 0 {
				t.Errorf("%q must be found in %s, and a key of the line must not", word, description)
			}
			indexText(ix)
		}
	}
}

func indexText(ix *index.Index) {
	for done := false; !done; {
		done = ix.IndexSomeText()
	}
}
