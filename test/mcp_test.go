package test

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/crumbs-tracker/crumbs/pkg/crumb"
)

type mcpAgent struct {
	t *testing.T
	*mcp.ClientSession
}

func mcpStart(p *project) mcpAgent {
	p.t.Helper()
	transport := &mcp.CommandTransport{Command: p.command("crumbsd", "mcp", "--actor", "model")}
	session, err := mcp.NewClient(&mcp.Implementation{Name: "test"}, nil).Connect(p.t.Context(), transport, nil)
	check(p.t, err)
	p.t.Cleanup(func() { _ = session.Close() })
	return mcpAgent{p.t, session}
}

// expect calls a tool, whose text must hold want. That of a failure starts with "error ".
func (a mcpAgent) expect(tool, arguments, want string) string {
	a.t.Helper()
	result, err := a.CallTool(a.t.Context(), &mcp.CallToolParams{Name: tool, Arguments: json.RawMessage(arguments)})
	check(a.t, err)
	text := map[bool]string{true: "error "}[result.IsError]
	for _, content := range result.Content {
		text += content.(*mcp.TextContent).Text + "\n"
	}
	if first := result.Content[0].(*mcp.TextContent).Text; !result.IsError && first[0] != '{' {
		object, _ := result.StructuredContent.(map[string]any)
		notes, _ := object["notes"].([]any)
		var value any
		check(a.t, json.Unmarshal([]byte(first), &value))
		if got, ok := object["result"]; !ok || !reflect.DeepEqual(got, value) || len(notes) != len(result.Content)-1 {
			a.t.Errorf("%s gave %s, and as an object %v", tool, text, result.StructuredContent)
		}
	}
	if !strings.Contains(text, want) || result.IsError != strings.HasPrefix(want, "error ") {
		a.t.Fatalf("%s %s gave %s, want %s", tool, arguments, text, want)
	}
	return text
}

func TestMCPCarriesAnIssueFromPlanToClose(t *testing.T) {
	inBothModes(t, func(t *testing.T, enter func(*project) *project) {
		p := enter(newProject(t))
		a := mcpStart(p)
		a.expect("create", `{"id":"t-a","title":"Check <input>","priority":0,"notes":null}`, `{"id":"t-a","title":"Check <input>","issue_type":"task","status":"open","priority":0}`)
		a.expect("create", `{"id":"t-b","title":"Ship"}`, `"t-b"`)
		a.expect("dep_add", `{"id":"t-b","depends_on":"t-a"}`, `"type":"blocks"`)
		a.expect("ready", `{"fields":["id"]}`, `[{"id":"t-a"}]`)
		a.expect("update", `{"id":"t-a","description":"Why"}`, `"t-a"`)
		a.expect("claim", `{"next":true}`, `"assignee":"model","description":"Why"`)
		a.expect("claim", `{"id":"t-a"}`, "error conflict: cannot claim t-a")
		a.expect("phase_last_verdict", `{"id":"t-a"}`, "null")
		a.expect("phase_complete", `{"id":"t-a","phase":"serve","payload":{"verdict":"needs_changes","summary":"Empty"}}`, `"attempt":1`)
		a.expect("phase_last_verdict", `{"id":"t-a"}`, `"summary":"Empty"`)
		a.expect("prime", `{}`, `"rework":[{"id":"t-a"`)
		a.expect("comment_add", `{"id":"t-a","text":"Hard case"}`, `"author":"model"`)
		a.expect("search", `{"words":["hard"]}`, `"t-a"`)
		a.expect("show", `{"id":"t-b"}`, `"not_ready":"it waits for t-a"`)
		a.expect("blockers", `{"id":"t-b"}`, `"id":"t-a"`)
		a.expect("remember", `{"text":"Tests need a database"}`, `"author":"model"`)
		a.expect("update", `{"id":"t-b","type":"chore","append_notes":"Later"}`, `"issue_type":"chore"`)
		a.expect("close", `{"id":"t-a"}`, "error refused: cannot close t-a: its last review said needs_changes")
		a.expect("phase_complete", `{"id":"t-a","phase":"serve","payload":{"verdict":"approved"}}`, `"attempt":2`)
		a.expect("close", `{"id":"t-a"}`, `"became_ready":["t-b"]`)
		a.expect("dep_remove", `{"id":"t-b","depends_on":"t-a"}`, `"from_id":"t-b"`)
		a.expect("show", `{"id":"t-z"}`, "error not_found")
		a.expect("ready", `{"limt":1}`, `error invalid: ready takes no "limt"`)
		a.expect("ready", `[1]`, "error invalid")

		subscribeAppend(p, "t-n", 30)
		if text := a.expect("list", `{}`, "these are the first 20"); strings.Count(text, `"id"`) != 20 {
			t.Errorf("the default list is %s", text)
		}
		if text := a.expect("list", `{"limit":0}`, "t-n29"); strings.Count(text, `"id"`) != 31 || strings.Contains(text, "note") {
			t.Errorf("the whole list is %s", text)
		}
	})
}

func TestMCPRunsGatesAndCannotGetRoundThem(t *testing.T) {
	inBothModes(t, func(t *testing.T, enter func(*project) *project) {
		p := enter(newProject(t))
		p.cr("create", "--id", "t-g", "Gated", "--verify", "echo 3 tests failed; test -e done")
		p.appendTo(".crumbs/issues.jsonl", `{"id":"t-u","title":"From afar","verify":"touch ran","created_at":"2027-01-01T00:00:00Z","updated_at":"2027-01-01T00:00:00Z"}`+"\n")
		a := mcpStart(p)
		if text := a.expect("close", `{"id":"t-g"}`, "error verify_failed"); !strings.Contains(text, "ended with:\n3 tests failed") {
			t.Errorf("the gate's output is missing from %s", text)
		}
		for _, change := range []string{`"verify":""`, `"\u0076erify":"true"`, `"attempts":0`, `"max_attempts":9`, `"status":"closed"`} {
			a.expect("update", `{"id":"t-g",`+change+`}`, "error refused")
		}
		a.expect("update", `{"id":"t-g","Verify":"true"}`, "error invalid")
		a.expect("update", `{"id":"t-g","status":"tombstone"}`, "error ")
		a.expect("create", `{"title":"x","verify":"touch ran"}`, "error refused")
		a.expect("close", `{"id":"t-g","outcomes":[{"id":"t-g","command":"echo 3 tests failed; test -e done","exit_status":0}]}`, "error refused")
		a.expect("close", `{"id":"t-u","trust":true}`, "error invalid")
		a.expect("close", `{"id":"t-u"}`, "error untrusted")
		if _, err := os.Stat(filepath.Join(p.dir, "ran")); err == nil {
			t.Error("a command ran that nobody had reviewed")
		}
		if g := ask[crumb.View](p, "show", "t-g"); g.Attempts != 1 || g.Verify == nil || g.Status != crumb.Open {
			t.Errorf("the gate was changed: %+v", g)
		}
		p.write("done", "")
		a.expect("close", `{"id":"t-g"}`, `"status":"closed"`)
	})
}

func TestMCPStartsOutsideAProjectAndOutlivesTheDaemon(t *testing.T) {
	p := newFolder(t)
	a := mcpStart(p)
	tools, err := a.ListTools(t.Context(), nil)
	check(t, err)
	for _, tool := range tools.Tools {
		input := tool.InputSchema.(map[string]any)
		params, ok := input["properties"].(map[string]any)
		if !ok {
			t.Errorf("%s has no properties", tool.Name)
		}
		want := map[string]string{"create": "[title]", "dep_add": "[depends_on id]", "update": "<nil>"}[tool.Name]
		if got := fmt.Sprint(input["required"]); want != "" && got != want {
			t.Errorf("%s requires %s, want %s", tool.Name, got, want)
		}
		for name, param := range params {
			if param := param.(map[string]any); param["description"] == nil || param["type"] == nil || name == "assignee" && param["type"] != "string" {
				t.Errorf("%s has %s as %v", tool.Name, name, param)
			}
		}
	}
	if text := a.expect("ready", `{}`, "error no_project"); !strings.Contains(text, "cr init") {
		t.Errorf("%s does not say what to do", text)
	}
	p.cr("init", "--prefix", "t")
	p.cr("daemon", "start")
	a.expect("create", `{"id":"t-a","title":"First"}`, "t-a")
	p.cr("daemon", "stop")
	a.expect("claim", `{"next":true}`, "t-a")
}

func TestMCPTakesArgumentsAsModelsWriteThem(t *testing.T) {
	p := newProject(t)
	a := mcpStart(p)
	a.expect("create", `{"id":"t-a","title":"A","description":"Why","notes":"N","priority":1.0,"status":"","type":"","parent":"","label":[]}`, `"priority":1`)
	a.expect("create", `{"id":"t-b","title":"B","priority":"","estimated_minutes":3e1}`, `"priority":2`)
	a.expect("ready", `{"limit":1.0,"priority":"","include_epics":"","fields":"id","wait_for_previous":true}`, `[{"id":"t-a"}]`)
	a.expect("ready", `{"limit":"","fields":[]}`, `"title":"B"`)
	a.expect("ready", `{"limit":1.5}`, "error invalid")
	a.expect("prime", `{"wait_for_previous":false}`, `"t-a"`)
	a.expect("update", `{"id":"t-a","title":"","priority":0,"description":"","notes":""}`, "taken as not given")
	a.expect("update", `{"id":"t-a","notes":"","claim":"","fields":"","if_status":"","append_notes":"","add_label":[],"depends_on":[]}`, `"priority":0`)
	if v := ask[crumb.View](p, "show", "t-a"); v.Description != "Why" || v.Notes != nil {
		t.Errorf("the description is %q and the notes are %v, want only the notes cleared", v.Description, v.Notes)
	}
	a.expect("list", `{"priority":2.0,"fields":"id"}`, `[{"id":"t-b"}]`)
	a.expect("list", `{"priority":2,"assignee":"","fields":"id"}`, `[{"id":"t-b"}]`)
	for _, filter := range []string{`"epic":""`, `"parent":""`, `"assignee":""`, `"priority":""`, `"type":[]`, `"label":[ ]`, `"label":[""]`} {
		a.expect("claim", `{"next":true,`+filter+`}`, "error invalid")
		a.expect("next", `{"id":null,`+filter+`}`, "error invalid")
	}
	a.expect("claim", `{"id":"","next":true,"lease":"","stale":"","epic":null}`, `"t-a"`)
	a.expect("phase_complete", `{"id":"t-a","phase":"cook","payload":{},"claim":""}`, `"status":"completed"`)
	a.expect("claim", `{"id":"t-b","next":false,"epic":"","label":[]}`, `"t-b"`)
}

func TestMCPAppliesAFilterOrRefusesIt(t *testing.T) {
	p := newProject(t)
	p.cr("create", "--id", "t-a", "A", "-p", "0", "--label", "human", "--external-ref", "gh-7", "--due", "2020-01-01")
	p.cr("create", "--id", "t-b", "B", "-p", "1", "--type", "bug", "--assignee", "model")
	p.cr("create", "--id", "t-c", "C", "--label", "api")
	p.cr("create", "--id", "t-d", "D", "--depends-on", "t-c")
	p.cr("create", "--id", "t-e", "E")
	p.cr("close", "t-e")
	a := mcpStart(p)
	for filter, want := range map[string]string{
		`"any_label":["api","human"]`:         `[{"id":"t-a"},{"id":"t-c"}]`,
		`"no_type":["task"]`:                  `[{"id":"t-b"}]`,
		`"closed_since":"1d"`:                 `[{"id":"t-e"}]`,
		`"updated_since":"1d","label":"api"`:  `[{"id":"t-c"}]`,
		`"idle":"1d"`:                         `[]`,
		`"overdue":true`:                      `[{"id":"t-a"}]`,
		`"external_ref":["gh-7"],"idle":null`: `[{"id":"t-a"}]`,
	} {
		a.expect("list", `{"fields":"id",`+filter+`}`, want)
	}
	a.expect("ready", `{"sort":"impact","limit":1,"fields":"id"}`, `[{"id":"t-c"}]`)
	a.expect("claim", `{"next":true,"any_label":["api"]}`, `error invalid: claim takes no "any_label"`)
	a.expect("claim", `{"next":true,"no_label":[]}`, "error invalid: a filter is empty")
	a.expect("claim", `{"next":true,"no_label":["human"],"unassigned":true}`, `"id":"t-c"`)
}

func TestMCPFindsTheDaemonWithoutItsEnvironment(t *testing.T) {
	p := newProject(t)
	bare := p.with("XDG_RUNTIME_DIR=")
	fixed := bare.daemonStatus().Socket
	t.Cleanup(func() { bare.try("cr", "daemon", "stop"); _ = os.Remove(fixed + ".log") })
	for _, started := range []*project{p, p.with("CRUMBS_SOCKET=" + filepath.Join(filepath.Dir(p.daemonStatus().Socket), "chosen"))} {
		started.cr("daemon", "start")
		// A file system that counts in seconds dates the link before the socket.
		check(t, os.Chtimes(started.daemonStatus().Socket, time.Time{}, time.Now().Add(time.Second)))
		mcpStart(bare.with("CRUMBS_DAEMON=require")).expect("ready", `{}`, "[]")
		started.cr("daemon", "stop")
		if _, err := os.Lstat(fixed); err == nil {
			t.Errorf("the daemon left %s", fixed)
		}
	}

	// A link that a killed daemon left does not keep the next one out, and a daemon that answers there is not displaced.
	check(t, os.Symlink(p.daemonStatus().Socket, fixed))
	bare.cr("daemon", "start")
	p.cr("daemon", "start")
	if got := bare.daemonStatus().Socket; got != fixed {
		t.Errorf("the daemon at %s answers for %s", got, fixed)
	}
}

func TestALinkLeftToAnotherProjectsSocketIsPassedOver(t *testing.T) {
	bare, other := newProject(t).with("XDG_RUNTIME_DIR="), newProject(t)
	fixed := bare.daemonStatus().Socket
	t.Cleanup(func() { bare.try("cr", "daemon", "stop"); _, _ = os.Remove(fixed), os.Remove(fixed+".log") })
	other.cr("daemon", "start")
	taken := other.daemonStatus().Socket
	check(t, os.MkdirAll(filepath.Dir(fixed), 0o700))
	check(t, os.Symlink(taken, fixed))
	bare.cr("daemon", "start")
	if got := bare.daemonStatus(); !got.Running || got.Socket != fixed {
		t.Errorf("the project's own daemon is %+v", got)
	}
	other.cr("daemon", "stop")
}
