package beads

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/crumbs-tracker/crumbs/internal/event"
	"github.com/crumbs-tracker/crumbs/internal/index"
	"github.com/crumbs-tracker/crumbs/internal/jsonl"
	"github.com/crumbs-tracker/crumbs/internal/service/present"
	"github.com/crumbs-tracker/crumbs/pkg/crumb"
)

// project writes files, given as names and contents in turn, and returns their folder.
func project(t *testing.T, files ...string) string {
	t.Helper()
	root := t.TempDir()
	for i := 0; i < len(files); i += 2 {
		path := filepath.Join(root, files[i])
		if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(files[i+1]), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	return root
}

func load(t *testing.T, issues string, more ...string) (*index.Index, *Conversion) {
	t.Helper()
	src, err := Locate(project(t, append(more, ".beads/issues.jsonl", issues)...))
	if err != nil {
		t.Fatal(err)
	}
	conversion, err := new(Converter).Convert(src)
	if err != nil {
		t.Fatal(err)
	}
	return indexOf(t, conversion), conversion
}

// indexOf fails the test if the conversion holds a line that a store would not read.
func indexOf(t *testing.T, conversion *Conversion) *index.Index {
	t.Helper()
	var (
		decoder event.Decoder
		h       event.Head
	)
	ix := index.New(0)
	for _, batch := range conversion.Batches {
		for log := range event.LogCount {
			for _, line := range (jsonl.Block{Data: batch[log]}).Lines() {
				if err := decoder.Decode(log, string(line), &h); err != nil || !json.Valid(line) {
					t.Fatalf("the conversion wrote a line that %v: %s", err, line)
				}
				ix.Add(&h)
			}
		}
	}
	ix.Settle(1)
	return ix
}

func issue(t *testing.T, ix *index.Index, id string) *index.Node {
	t.Helper()
	found := ix.Lookup(id)
	if len(found) != 1 {
		t.Fatalf("%d issues have the id %s", len(found), id)
	}
	return found[0]
}

func TestParentsAndEdges(t *testing.T) {
	const others = `{"id":"a","title":"A"}` + "\n" + `{"id":"b","title":"B"}` + "\n"
	edge := func(to, depType string) string { return fmt.Sprintf(`{"depends_on_id":%q,"type":%q}`, to, depType) }
	for _, c := range []struct{ name, id, keys, parent, edges string }{
		{"the key comes first", "a.1", `"parent":"b","dependencies":[` + edge("a", "parent-child") + `]`, "b", "parent-child a"},
		{"then the edge", "a.1", `"dependencies":[` + edge("b", "parent_child") + `]`, "b", ""},
		{"of several, the dotted one", "a.1", `"dependencies":[` + edge("b", "parent-child") + "," + edge("a", "parent-child") + `]`, "a", "parent-child b"},
		{"or else the first", "x", `"dependencies":[` + edge("b", "parent-child") + "," + edge("a", "parent-child") + `]`, "b", "parent-child a"},
		{"then the dotted id", "a.1", `"parent":null`, "a", ""},
		{"if that issue exists", "z.1", `"parent":null`, "", ""},
		{"related", "x", `"dependencies":[` + edge("a", "related") + "," + edge("b", "relates-to") + `]`, "", "relates_to a, relates_to b"},
		{"blocked-by", "x", `"dependencies":[` + edge("a", "blocked_by") + "," + edge("b", "depends-on") + `]`, "", "blocks a, blocks b"},
		{"bare ids", "x", `"dependencies":["a"],"depends_on":["b"]`, "", "blocks a, blocks b"},
		{"as bd show prints them", "x", `"dependencies":[{"id":"a","dependency_type":"waits-for"}]`, "", "waits-for a"},
		{"an unknown type is kept", "x", `"dependencies":[` + edge("a", "tracks") + `]`, "", "tracks a"},
	} {
		t.Run(c.name, func(t *testing.T) {
			ix, _ := load(t, others+`{"id":"`+c.id+`","title":"X",`+c.keys+`}`)
			n := issue(t, ix, c.id)
			var edges []string
			for _, e := range n.Edges() {
				edges = append(edges, string(e.Type)+" "+e.To.ID)
			}
			slices.Sort(edges)
			if n.Parent.ID != c.parent || strings.Join(edges, ", ") != c.edges {
				t.Errorf("parent %q and edges %q, want %q and %q", n.Parent.ID, edges, c.parent, c.edges)
			}
		})
	}
}

func TestOneIDOnSeveralLines(t *testing.T) {
	line := func(title, created, updated string) string {
		return fmt.Sprintf(`{"id":"a","title":%q,"created_at":"2026-01-%s","updated_at":"2026-01-%s"}`+"\n", title, created, updated)
	}
	for name, c := range map[string]struct {
		file string
		want []string
	}{
		"the latest wins":          {line("New", "01", "09") + line("Old", "01", "02"), []string{"New"}},
		"or of equals, the last":   {line("First", "01", "02") + line("Last", "01", "02"), []string{"Last"}},
		"one title is one issue":   {line("Same", "01", "02") + line("Same", "03", "04"), []string{"Same"}},
		"two issues are both kept": {line("One", "01", "02") + line("Two", "03", "04"), []string{"One", "Two"}},
	} {
		ix, _ := load(t, c.file)
		var titles []string
		for n := range ix.All() {
			titles = append(titles, n.Title)
		}
		slices.Sort(titles)
		if !slices.Equal(titles, c.want) {
			t.Errorf("%s: got %q, want %q", name, titles, c.want)
		}
	}
}

func TestFieldsAreReadAsPeopleWriteThem(t *testing.T) {
	ix, conversion := load(t, `{"id":7,"title":"A","status":"Done","priority":"high","closed_at":"2026-01-02 03:00:00","acceptance_criteria":"x\ny","labels":"solo"}
{"_type":"memory","title":5}
{"id":"b","title":"B","priority":9,"due_at":"soon"}`)
	v := present.View(issue(t, ix, "7"), nil)
	if got := fmt.Sprintf("%s %d %v %q %q", v.Status, v.Priority, v.ClosedAt, v.AcceptanceCriteria, v.Labels); got != `closed 1 2026-01-02 03:00:00 +0000 UTC ["x\ny"] ["solo"]` {
		t.Error(got)
	}
	if issue(t, ix, "b").Priority != 4 || len(conversion.Memories) != 1 || len(conversion.Damage) != 1 || !conversion.Damage[0].Served {
		t.Errorf("a bad value should be named, and its issue served: %+v", conversion.Damage)
	}
}

func TestOddShapesGiveTheCleanResult(t *testing.T) {
	for odd, clean := range map[string]string{
		`"title":42,"notes":true,"description":{}`:              `"title":"42","notes":"true"`,
		`"labels":[{"name":"x","color":"red"},7,null,""]`:       `"labels":["x","7"]`,
		`"labels":"x, y z,"`:                                    `"labels":["x","y z"]`,
		`"assignee":{"login":"ann"},"parent":{"id":"b"}`:        `"assignee":"ann","parent":"b"`,
		`"created_at":1767225600,"due_at":1767225600500`:        `"created_at":"2026-01-01","due_at":"2026-01-01T00:00:00.5Z"`,
		`"closed_at":0,"comments":{},"dependencies":""`:         `"closed_at":null`,
		`"comments":["one",{"body":"two"},{"content":"three"}]`: `"comments":[{"text":"one"},{"text":"two"},{"text":"three"}]`,
		`"comments":"one","dependencies":{"depends_on_id":"b"}`: `"comments":[{"text":"one"}],"depends_on":["b"]`,
		`"comments":[{"author":{"name":"ann"},"text":5}]`:       `"comments":[{"author":"ann","text":"5"}]`,
		`"type":"bug"`:     `"issue_type":"bug"`,
		`"depends_on":[7]`: `"depends_on":["7"]`,
		`"dependencies":[{"id":"b","dep_type":"related"},7]`: `"dependencies":[{"depends_on_id":"b","type":"related"},"7"]`,
	} {
		show := func(keys string) string {
			ix, conversion := load(t, `{"id":"b","title":"B"}`+"\n"+`{"id":"a",`+keys+`}`)
			detail, _ := json.Marshal(present.Detail(ix, issue(t, ix, "a"), nil))
			return fmt.Sprint(string(detail), conversion.Damage)
		}
		if got, want := show(odd), show(clean); got != want {
			t.Errorf("%s:\n got %s\nwant %s", odd, got, want)
		}
	}
}

func TestNoOptionalValueCostsTheIssue(t *testing.T) {
	keys := func(of any) (keys []string) {
		for field := range reflect.TypeOf(of).Fields() {
			if key := field.Tag.Get("json"); key != "" && key[0] != ',' && key != "id" && key != "_type" {
				keys = append(keys, key)
			}
		}
		return keys
	}
	for shape, keys := range map[string][]string{
		`%s`: keys(record{}), `"comments":[{%s}]`: keys(comment{}), `"dependencies":[{%s}]`: append(keys(dependency{}), "id", "dependency_type"),
	} {
		for _, key := range keys {
			for _, value := range []string{`null`, `true`, `-1.5`, `1e99`, `"?"`, `[]`, `[[1],{"a":{}},null]`, `{"a":[1]}`, `{"name":{"a":1}}`} {
				line := `{"id":"a",` + fmt.Sprintf(shape, `"`+key+`":`+value) + `}`
				if ix, conversion := load(t, line); len(ix.Lookup("a")) != 1 {
					t.Errorf("%s is left out: %v", line, conversion.Damage)
				}
			}
		}
	}
}

func TestAnArrayIsReadAsItsLines(t *testing.T) {
	ix, conversion := load(t, "[\r\n  {\n    \"id\": \"a\"\n  },\n  {\n    \"id\": \"b\",\n    \"title\": [1]\n  }\n]\n")
	if d := conversion.Damage; ix.Size() != 2 || len(d) != 1 || d[0].Number != 5 || !strings.Contains(d[0].Cause.Error(), "title [1] is not text") {
		t.Errorf("%d issues, and the damage %v", ix.Size(), d)
	}
}

func TestListsOutliveTheLineThatTheyWereReadFrom(t *testing.T) {
	var file strings.Builder
	for i := range 200 {
		fmt.Fprintf(&file, `{"id":"a-%d","title":"T","labels":["label-%[1]d"],"acceptance_criteria":"criterion %[1]d"}`+"\n", i)
	}
	ix, _ := load(t, file.String())
	for n := range ix.All() {
		if v := present.View(n, nil); v.Labels[0] != "label-"+v.ID[2:] || v.AcceptanceCriteria[0] != "criterion "+v.ID[2:] {
			t.Fatalf("%s has %q and %q", v.ID, v.Labels, v.AcceptanceCriteria)
		}
	}
}

func TestFilesAsEditorsSaveThem(t *testing.T) {
	const clean = `{"id":"a","title":"Café"}` + "\n" + `{"id":"b","title":"B","depends_on":["a"]}` + "\n"
	wide, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(clean)
	if err != nil {
		t.Fatal(err)
	}
	_, want := load(t, clean)
	for _, file := range []string{
		"\uFEFF" + clean, strings.ReplaceAll(clean, "\n", "\r\n\r\n"), strings.TrimSpace(clean), wide,
		"<<<<<<< ours\n" + clean + "=======\n" + clean + ">>>>>>> theirs\n",
	} {
		if _, got := load(t, file); !reflect.DeepEqual(got.Batches, want.Batches) || len(got.Damage) > 0 {
			t.Errorf("%q gives other lines, or the damage %v", file, got.Damage)
		}
	}
}

func TestLinesAreThoseThatAnyOtherWriterWouldMake(t *testing.T) {
	_, conversion := load(t, `{"id":"a.1","title":"<T>","description":"d","design":"g","notes":"n","acceptance_criteria":"c","status":"closed","priority":0,`+
		`"assignee":"x","estimated_minutes":0,"created_at":"2026-01-01T00:00:00.1Z","updated_at":"2026-01-01T00:00:00.000000007Z","closed_at":"2026-01-02",`+
		`"close_reason":"r","due_at":"2026-02-01","defer_until":"2026-03-01","external_ref":"e","parent":"a","labels":["l"],"owner":"o",`+
		`"metadata":{"crumbs":{"user_story":"u","deliverables":["v"],"test_spec":"t","feature_spec":"f","acceptance_doc":"a",`+
		`"planning_context":"p","epic_branch":"b","verify":"true","attempts":1,"max_attempts":2}},"comments":[{"id":1,"author":"x","text":"a"},{"text":"b"}]}`)
	var again event.Batch
	lines := conversion.Batches[0][event.Issues]
	for line := range strings.Lines(string(lines)) {
		var e event.IssueEvent
		if err := json.Unmarshal([]byte(line), &e); err != nil {
			t.Fatal(err)
		}
		if e.EventType == "import" {
			e.EventID = ""
		}
		if err := again.Add(&e); err != nil {
			t.Fatal(err)
		}
	}
	if string(again[event.Issues]) != string(lines) {
		t.Errorf("got\n%swant\n%s", lines, again[event.Issues])
	}
}

func TestPhaseComments(t *testing.T) {
	for comment, want := range map[string]string{
		"PHASE: COOK\nStatus: started\nIntent: Parse it: all":       `cook started {"intent":"Parse it: all"}`,
		"  phase: serve\r\n**Verdict:** Needs changes\r\n":          `serve completed {"verdict":"needs_changes"}`,
		"PHASE: SERVE\nVerdict: APPROVED (was blocked)\nSummary: s": `serve completed {"verdict":"approved","summary":"s"}`,
		"PHASE: SERVE\nVerdict: APPROVED | NEEDS_CHANGES":           `serve completed `,
		"PHASE: SERVE\nVerdict: not approved":                       `serve completed `,
		"PHASE: TIDY\nCommit: pushed 1a2b3c4d":                      `tidy completed {"commit_sha":"1a2b3c4d"}`,
		"PHASE: CLOSE_SERVICE\nStatus: FAILED":                      `close-service failed `,
		"PHASE: COOKING":                                            "",
		"PHASE:\ncook":                                              "",
		"The PHASE: COOK comment is missing":                        "",
	} {
		got := ""
		if r := PhaseOf(event.Ref{ID: "a"}, comment); r != nil {
			got = fmt.Sprintf("%s %s %s", r.Phase, r.Status, r.Payload)
		}
		if got != want {
			t.Errorf("%q gives %q, want %q", comment, got, want)
		}
	}
}

func TestCommentsOfOneSecondKeepTheirOrder(t *testing.T) {
	comment := func(verdict string) string {
		return `{"text":"PHASE: SERVE\nVerdict: ` + verdict + `","created_at":"2026-01-01T00:00:00Z"}`
	}
	ix, _ := load(t, `{"id":"a","title":"A","comments":[`+comment("BLOCKED")+","+comment("BLOCKED")+","+comment("APPROVED")+`]}`)
	n := issue(t, ix, "a")
	if last := present.LastVerdict(n); len(present.Comments(n)) != 3 || last.Verdict != crumb.Approved || last.Attempt != 3 {
		t.Errorf("%d comments, and the last verdict %+v", len(present.Comments(n)), last)
	}
}

func TestRetryContext(t *testing.T) {
	const (
		path   = ".line-cook/retry-context.json"
		review = `"verdict":"NEEDS_CHANGES","attempt":2,"issues":[{"severity":"P1","problem":"Leaks","location":"a.go:1"},{"severity":"P4","problem":"Typo"}]}`
		issues = `{"id":"a","title":"A"}` + "\n" + `{"id":"b","title":"B","status":"in_progress"}` + "\n"
	)
	want := []crumb.ReviewIssue{{Severity: "critical", Description: "Leaks", File: "a.go:1"}, {Severity: "nit", Description: "Typo"}}
	for owner, context := range map[string]string{"a": `{"task_id":"a",` + review, "b": "\uFEFF{" + review} {
		ix, _ := load(t, issues, path, context)
		if got := present.LastVerdict(issue(t, ix, owner)); got == nil || got.Attempt != 2 || got.Verdict != crumb.NeedsChanges || !slices.Equal(got.Issues, want) {
			t.Errorf("%s has the verdict %+v", owner, got)
		}
	}
	for context, cause := range map[string]string{`{"task_id":"z"}`: `task_id "z"`, `{`: "not JSON", `{}`: "2 issues are in progress"} {
		ix, conversion := load(t, issues+`{"id":"c","title":"C","status":"in_progress"}`, path, context)
		if err := conversion.RetryError; err == nil || !strings.Contains(err.Error(), cause) || ix.Size() != 3 {
			t.Errorf("%s: %d issues, and the error %v", context, ix.Size(), err)
		}
	}
}

func TestLocate(t *testing.T) {
	for want, files := range map[string][]string{
		".beads/issues.jsonl":      {".beads/issues.jsonl", "{}", ".beads/beads.jsonl", "{}"},
		".beads/beads.jsonl":       {".beads/issues.jsonl", "", ".beads/beads.jsonl", "{}"},
		"main/.beads/issues.jsonl": {".beads/redirect", "\uFEFF# shared\r\nmain/.beads\r\n", ".beads/issues.jsonl", "{}", "main/.beads/issues.jsonl", "{}"},
		"bd export":                {".beads/beads.db", ""},
		"no beads folder":          {".beads/redirect", "gone"},
	} {
		root := project(t, files...)
		src, err := Locate(root)
		if err != nil {
			if failure := crumb.AsError(err); !strings.Contains(failure.Message+failure.Hint, want) {
				t.Errorf("got %v, want %s", err, want)
			}
		} else if src.Issues != filepath.Join(root, want) {
			t.Errorf("got %s, want %s", src.Issues, want)
		}
	}
}
