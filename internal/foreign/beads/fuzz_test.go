package beads

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"github.com/crumbs-tracker/crumbs/internal/event"
	"github.com/crumbs-tracker/crumbs/internal/service/present"
	"github.com/crumbs-tracker/crumbs/pkg/crumb"
)

// Whatever the file, a store reads all that it converts to, and its export reads back as the same issues.
func FuzzConvert(f *testing.F) {
	for _, seed := range []string{
		`{"id":"a","title":"A","status":"tombstone","closed_at":"2026-01-01","owner":"o","metadata":{"k":1},"due_at":"9999-12-31T23:00:00-05:00"}`,
		`{"id":"a","title":"A"}` + "\n" + `{"id":"a.1","title":"B","priority":"P1","labels":["x"],"estimated_minutes":"5","depends_on":["external:p:q"]}`,
		`{"id":"b","title":"B","dependencies":["a",{"depends_on_id":"c","type":"parent_child","metadata":{"gate":"any-children"},"thread_id":"t"}]}`,
		`{"id":"c","title":"C","comments":[{"id":1,"text":"PHASE: SERVE\nVerdict: APPROVED","created_at":"2026-01-01T00:00:00Z"}]}`,
		`{"id":"d","title":"D","metadata":{"crumbs":{"verify":"v","phase_records":[{"id":"ph-1","phase":"cook","status":"started","payload":{}}]}}}`,
		`{"id":"e","title":"E","metadata":{"crumbs":{"phase_records":[{"phase":"bake"},{"phase":"serve","payload":{"verdict":"maybe"}},{"phase":"cook","payload":1}]}}}`,
		`{"id":"f","title":"F","_beads":7,"dependencies":[null,{"depends_on_id":"a","_type":1}],"comments":[null]}`,
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, file string) {
		var exported strings.Builder
		issues := 0
		ix, _ := load(t, file)
		for n := range ix.All() {
			line := Export(n, new(present.View(n, nil)), func() []crumb.PhaseRecord { return present.PhaseHistory(n) })
			if !json.Valid(line) {
				t.Fatalf("the export is not JSON: %s", line)
			}
			exported.WriteString(string(line) + "\n")
			issues++
		}
		ix, back := load(t, exported.String())
		if got := len(slices.Collect(ix.All())); got != issues {
			t.Fatalf("%d issues came back, of %d: %s%v", got, issues, &exported, back.Damage)
		}
	})
}

func FuzzPhaseOf(f *testing.F) {
	f.Add("PHASE: SERVE\nStatus: failed\nVerdict: NEEDS_CHANGES or APPROVED\nSummary: s")
	f.Add("phase:close_service")
	f.Add("PHASE: TIDY\n- **Commit:** 1a2b3c4")
	f.Add("PHASE: COOK\nIntent: \xff\x1b")
	f.Fuzz(func(t *testing.T, comment string) {
		record := PhaseOf(event.Ref{ID: "a"}, comment)
		if record == nil {
			return
		}
		var batch event.Batch
		record.Attempt = 1
		if err := batch.Add(record); err != nil {
			t.Fatal(err)
		}
		for n := range indexOf(t, &Conversion{Batches: []event.Batch{batch}}).All() {
			t.Fatalf("a phase record made the issue %s", n.ID)
		}
		if verdict := strings.Contains(string(record.Payload), `"verdict":"`); verdict && !strings.Contains(strings.ToLower(strings.ToUpper(comment)), "verdict") {
			t.Fatalf("a verdict was guessed: %s", record.Payload)
		}
	})
}
