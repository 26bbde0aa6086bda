package test

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/crumbs-tracker/crumbs/internal/server/schema"
	"github.com/crumbs-tracker/crumbs/pkg/rpc"
)

// TestDiscoverDescribesWhatEachMethodReturns calls every method that the document lists.
func TestDiscoverDescribesWhatEachMethodReturns(t *testing.T) {
	p, path := socketProject(t)
	p.cr("create", "--id", "t-f", "--type", "feature", "Feature", "--due", "+1d", "--estimate", "5")
	p.cr("create", "--parent", "t-f", "Child", "--depends-on", "t-a")
	p.cr("phase", "complete", "t-a", "serve", "--payload", `{"verdict":"approved"}`)
	p.cr("comment", "add", "t-a", "A remark")
	p.cr("create", "--id", "t-stuck", "Stuck", "--status", "blocked")
	p.cr("create", "--id", "t-held", "Held")
	p.cr("claim", "t-held", "--lease", "1h")
	s := socketDial(t, path, rpc.Lines)
	var doc schema.Document
	text := strings.ReplaceAll(string(s.call("rpc.discover", "{}").Result), "#/components/schemas/", "#/$defs/")
	check(t, json.Unmarshal([]byte(text), &doc))
	given := map[string]string{
		"show": `{"ids":["t-a","t-f.1"]}`, "search": `{"words":"first"}`, "children": `{"id":"t-f"}`, "create": `{"id":"t-n","title":"New"}`,
		"update": `{"id":"t-n","notes":"x"}`, "close": `{"id":"t-n"}`, "reopen": `{"id":"t-n"}`, "delete": `{"id":"t-n"}`, "claim": `{"id":"t-a"}`,
		"dep.add": `{"id":"t-f","depends_on":"t-a"}`, "dep.remove": `{"id":"t-f","depends_on":"t-a"}`, "comment.add": `{"id":"t-a","text":"x"}`,
		"phase.start": `{"id":"t-a","phase":"prep"}`, "phase.complete": `{"id":"t-a","phase":"prep"}`, "phase.fail": `{"id":"t-a","phase":"prep"}`,
		"rename": `{"id":"t-f.1","new":"t-f.7"}`, "label.add": `{"id":"t-a","label":"x"}`, "label.remove": `{"id":"t-a","label":"x"}`, "defer": `{"id":"t-f","when":"+1y"}`,
		"remember": `{"key":"k","text":"x"}`, "forget": `{"id":"k"}`,
		"wait": `{"ready":true}`, "erase": `{"text":"remark"}`, "heartbeat": `{"id":"t-held"}`, "retry": `{"id":"t-stuck"}`,
	}
	if len(doc.Methods) != len(rpc.Ops())+len(rpc.DaemonOps()) {
		t.Errorf("it lists %d methods", len(doc.Methods))
	}
	for _, method := range doc.Methods {
		params := given[method.Name]
		if params == "" && len(method.Params) > 0 && method.Params[0].Required {
			params = `{"id":"t-a"}`
		} else if params == "" {
			params = "{}"
		}
		for _, param := range method.Params {
			if param.Description == "" {
				t.Errorf("%s does not explain %s", method.Name, param.Name)
			}
		}
		if method.Name == rpc.StopMethod {
			continue
		}
		var result any
		if reply := socketDial(t, path, rpc.Lines).call(method.Name, params); json.Unmarshal(reply.Result, &result) != nil {
			t.Fatalf("%s: %+v", method.Name, reply.Error)
		}
		method.Result.Schema.Defs = doc.Components.Schemas
		resolved, err := method.Result.Schema.Resolve(nil)
		check(t, err)
		if resolved.Validate(result) != nil {
			t.Errorf("%s: %v", method.Name, resolved.Validate(result))
		}
	}
}
