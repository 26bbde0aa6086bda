package service_test

import (
	"context"
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"pgregory.net/rapid"

	"github.com/crumbs-tracker/crumbs/internal/service"
	"github.com/crumbs-tracker/crumbs/internal/workspace"
	"github.com/crumbs-tracker/crumbs/pkg/crumb"
	"github.com/crumbs-tracker/crumbs/pkg/rpc"
)

// TestMain fixes the seed. To search further: go test -rapid.seed=0 -rapid.checks=10000.
func TestMain(m *testing.M) {
	_, _, _ = flag.Set("rapid.seed", "1"), flag.Set("rapid.checks", "20"), flag.Set("rapid.nofailfile", "true")
	os.Exit(m.Run())
}

const config = `format: 1
prefix: t
storage: in-tree
workflows:
  bug:
    - phase: cook
      max_attempts: 2
    - phase: serve
      reviews: cook
`

type project struct {
	t   *rapid.T
	api rpc.Local
}

func newProject(t *rapid.T, parent string) *project {
	dir, err := os.MkdirTemp(parent, "")
	if err == nil {
		err = os.CopyFS(filepath.Join(dir, ".crumbs"), fstest.MapFS{"config.yaml": {Data: []byte(config)}, "issues.jsonl": {}})
	}
	if err != nil {
		t.Fatal(err)
	}
	ws, err := workspace.Find(dir)
	if err != nil {
		t.Fatal(err)
	}
	st := service.OpenStore(ws)
	t.Cleanup(st.Close)
	return &project{t, rpc.Local{API: service.New(st)}}
}

// call returns a method's result, and the op of what it wrote.
func (p *project) call(method, params string) (result, op string, err error) {
	decoded, err := rpc.Lookup(method).DecodeParams([]byte(params))
	if err != nil {
		p.t.Fatal(err)
	}
	raw, err := p.api.Call(rpc.OnWrite(context.Background(), func(e crumb.LogEntry) { op = e.Op }), rpc.Lookup(method), decoded)
	return string(raw.Bytes()), op, err
}

var updatedAt = regexp.MustCompile(`"(updated_at|author)":"[^"]*"`)

// views is all that can be asked about the issues that are not deleted, but for the time of their last change.
func (p *project) views() string {
	var (
		all  []crumb.View
		text []string
	)
	ask := func(method, params string) string {
		result, _, err := p.call(method, params)
		if err != nil {
			p.t.Fatalf("%s %s: %v", method, params, err)
		}
		text = append(text, method+" "+updatedAt.ReplaceAllString(result, ""))
		return result
	}
	if err := json.Unmarshal([]byte(ask("list", `{"all":true,"sort":"id"}`)), &all); err != nil {
		p.t.Fatal(err)
	}
	for i := range all {
		for _, method := range []string{"show", "phase.history", "phase.last_verdict", "blockers"} {
			ask(method, fmt.Sprintf(`{"id":%q}`, all[i].ID))
		}
	}
	for _, method := range []string{"ready", "blocked", "stuck", "stats", "memories", "label.list"} {
		ask(method, "{}")
	}
	return strings.Join(text, "\n")
}

func drawWrite(t *rapid.T) (method, params string) {
	pick := func(choices ...string) string { return rapid.SampledFrom(choices).Draw(t, "") }
	id := func() string { return pick("t-e", "t-f", "t-a", "t-a", "t-b", "t-b", "t-c", "t-n") }
	one, several := `"id":"`+id()+`"`, `"ids":["`+id()+`","`+id()+`"]`
	method, params, _ = strings.Cut(pick(
		`create "id":"t-n","title":"New","deps":["`+id()+`"]`,
		`update `+pick(one, several)+`,`+pick(`"priority":0`, `"title":"Other"`, `"description":""`, `"description":"Words"`, `"append_notes":"More"`, `"label":["y","x"]`,
			`"remove_label":"x"`, `"type":"bug"`, `"type":"feature"`, `"parent":""`, `"parent":"t-e"`, `"assignee":"cy"`, `"status":"blocked"`, `"status":"deferred"`, `"status":"open"`,
			`"acceptance_criteria":["one","two"]`, `"max_attempts":1,"attempts":1`, `"due_at":"2026-01-01"`, `"depends_on":"`+id()+`"`),
		`close `+pick(one, several)+pick(``, `,"force":true,"reason":"failed"`, `,"dropped":true`, `,"with_children":true,"force":true`, `,"duplicate_of":"`+id()+`"`),
		`reopen `+one, `delete `+pick(one, several), `retry `+one+`,"note":"Again"`, `rename `+one+`,"new":"`+pick("t-n", "t-c")+`"`, `defer `+one+`,"when":"+1y"`,
		`claim `+one+pick(``, `,"lease":"1h"`, `,"resume":true`), `claim "next":true`, `release `+one+pick(``, `,"failed":true`, `,"force":true`),
		`dep.add `+one+`,"depends_on":"`+id()+`","type":"`+pick("blocks", "parent-child", "waits-for", "relates_to")+`"`, `dep.remove "id":"t-c","depends_on":"t-b"`,
		`comment.add `+one+`,"text":"`+pick("Hello", "PHASE: SERVE Verdict: APPROVED")+`"`, `phase.start `+one+`,"phase":"cook"`, `phase.fail `+one+`,"phase":"cook","cost":1`,
		`phase.complete `+one+`,"phase":"cook","payload":{"intent":"x"}`, `phase.complete `+one+`,"phase":"serve","payload":{"verdict":"`+pick("approved", "needs_changes", "blocked")+`"}`,
		`remember "key":"k","text":"`+pick("one", "two")+`"`, `forget "id":"k"`,
	), " ")
	return method, `{"actor":"` + pick("ann", "ann", "bob") + `",` + params + `}`
}

func TestAnyWriteAndItsUndoLeaveEveryViewAsItWas(t *testing.T) {
	parent, undone := t.TempDir(), map[string]int{}
	rapid.Check(t, func(t *rapid.T) {
		p := newProject(t, parent)
		for _, issue := range []string{
			`"id":"t-e","type":"epic"`, `"id":"t-f","type":"feature","parent":"t-e"`, `"id":"t-a","type":"bug","parent":"t-f","label":["x","y"],"description":"Text"`,
			`"id":"t-b","notes":"Notes"`, `"id":"t-c","depends_on":"t-b"`,
		} {
			if _, _, err := p.call("create", `{"title":"Issue",`+issue+`}`); err != nil {
				t.Fatal(err)
			}
		}
		_, _, _ = p.call("claim", `{"id":"t-b","actor":"ann"}`) // the count below fails if no release is ever made
		before := p.views()
		for range 30 {
			method, params := drawWrite(t)
			if _, op, _ := p.call(method, params); op != "" {
				if p.undoes(op, method+" "+params, before) {
					undone[method]++
				}
				before = p.views()
			}
		}
	})
	if len(undone) < 15 && !testing.Short() {
		t.Errorf("only these writes were undone: %v", undone)
	}
}

// undoes takes a write back and checks the views, and then does the same with the undo.
func (p *project) undoes(op, write, before string) bool {
	after := p.views()
	for _, want := range []string{before, after} {
		_, next, err := p.call("undo", `{"force":true,"op":"`+op+`"}`)
		// The state before may be one that no ordinary write can make, such as a closed parent of an open child, or a new edge to a deleted issue.
		if crumb.IsKind(err, crumb.Refused) && (strings.Contains(err.Error(), "unfinished children") || strings.Contains(err.Error(), "that was deleted")) {
			return false
		} else if err != nil {
			p.t.Fatalf("after %s: %v", write, err)
		}
		got, wanted := strings.Split(p.views(), "\n"), strings.Split(want, "\n")
		if i := slices.IndexFunc(got, func(line string) bool { return !slices.Contains(wanted, line) }); i >= 0 || len(got) != len(wanted) {
			p.t.Fatalf("after %s and an undo:\n%s\nwant:\n%s", write, got[max(i, 0)], wanted[min(max(i, 0), len(wanted)-1)])
		}
		op = next
	}
	return true
}
