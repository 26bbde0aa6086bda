package test

import (
	"encoding/json"
	"fmt"
	"slices"
	"testing"

	"github.com/crumbs-tracker/crumbs/pkg/crumb"
	"github.com/crumbs-tracker/crumbs/pkg/rpc"
)

const draftAndCheck = "workflows:\n  task:\n    - phase: draft\n    - phase: check\n      reviews: draft\n"

func TestMCPCannotSetChecksAside(t *testing.T) {
	inBothModes(t, func(t *testing.T, enter func(*project) *project) {
		p := enter(newProject(t))
		p.appendTo(".crumbs/config.yaml", draftAndCheck)
		p.cr("create", "--id", "t-held", "Held")
		p.cr("create", "--id", "t-a", "Article")
		p.cr("claim", "t-held")
		a := mcpStart(p)
		barred := []string{"force", "dropped", "duplicate_of", "review_later"}
		tools, err := a.ListTools(t.Context(), nil)
		check(t, err)
		for _, tool := range tools.Tools {
			params, _ := tool.InputSchema.(map[string]any)["properties"].(map[string]any)
			if tool.Name == "retry" || slices.ContainsFunc(barred, func(name string) bool { return params[name] != nil }) {
				t.Errorf("%s is offered, with %v", tool.Name, params)
			}
		}
		for _, tool := range []string{"close", "release", "update"} {
			for _, name := range barred {
				a.expect(tool, fmt.Sprintf(`{"id":"t-held",%q:true}`, name), fmt.Sprintf("error invalid: %s takes no %q", tool, name))
			}
		}
		a.expect("release", `{"id":"t-held"}`, "error conflict: cannot release t-held: tester has held it")
		a.expect("update", `{"id":"t-a","status":"closed"}`, "error refused: cannot close t-a: its workflow is not finished")

		// It can take back a status that it set, but not a limit that was reached.
		a.expect("update", `{"id":"t-a","status":"blocked"}`, `"why":"blocked"`)
		a.expect("update", `{"id":"t-a","status":"open"}`, `"status":"open"`)
		a.expect("phase_complete", `{"id":"t-a","phase":"draft"}`, `"completed"`)
		a.expect("phase_complete", `{"id":"t-a","phase":"check","payload":{"verdict":"blocked"}}`, `"completed"`)
		a.expect("update", `{"id":"t-a","status":"open"}`, "error refused: in the agent role, update cannot free t-a")
		a.expect("update", `{"id":"t-a","notes":"Needs a person"}`, `"why":"review"`)
		a.expect("stuck", `{}`, `"why":"review"`)
	})
}

func TestMCPWorksUnderAClaim(t *testing.T) {
	inBothModes(t, func(t *testing.T, enter func(*project) *project) {
		p := enter(newProject(t))
		p.appendTo(".crumbs/config.yaml", draftAndCheck)
		p.cr("create", "--id", "t-a", "Article")
		a := mcpStart(p)
		claim := func(arguments string) string {
			var v crumb.View
			check(t, json.Unmarshal([]byte(a.expect("claim", arguments, `"workflow":{"phase":"draft"`)), &v))
			return fmt.Sprintf(`{"id":"t-a","claim":%q`, v.Claim.Token)
		}
		old, own := claim(`{"next":true,"lease":"1h"}`), claim(`{"resume":true}`)
		for tool, rest := range map[string]string{
			"heartbeat": "", "release": "", "close": "", "update": `,"notes":"x"`, "comment_add": `,"text":"x"`,
			"phase_start": `,"phase":"draft"`, "phase_complete": `,"phase":"draft"`, "phase_fail": `,"phase":"draft"`,
		} {
			a.expect(tool, old+rest+"}", "error claim_lost")
		}
		a.expect("heartbeat", own+"}", `"expires_at"`)
		a.expect("phase_complete", own+`,"phase":"draft","cost":0.5,"tokens":7}`, `"usage":{"cost_usd":0.5,"tokens":7}`)
		a.expect("next", `{"id":"t-a"}`, `"phase":"check"`)
		a.expect("phase_complete", own+`,"phase":"check","payload":{"verdict":"approved"}}`, `"completed"`)
		a.expect("close", own+"}", `"status":"closed"`)
	})
}

func TestSocketGovernsWork(t *testing.T) {
	p, path := socketProject(t)
	p.appendTo(".crumbs/config.yaml", draftAndCheck+"max_failures: 1\n")
	s := socketDial(t, path, rpc.Lines)
	var v crumb.View
	check(t, json.Unmarshal(s.call("claim", `{"next":true,"lease":"1h","actor":"ann"}`).Result, &v))
	held := fmt.Sprintf(`{"id":"t-a","actor":"ann","claim":%q`, v.Claim.Token)
	for _, step := range []struct {
		method, params string
		refusal        crumb.Kind
	}{
		{"workflow", `{}`, ""},
		{"next", `{"id":"t-a"}`, ""},
		{"heartbeat", held + "}", ""},
		{"release", `{"id":"t-a","actor":"bob"}`, crumb.Conflict},
		{"close", held + "}", crumb.Refused},
		{"retry", `{"id":"t-a"}`, crumb.Refused},
		{"release", held + `,"failed":true}`, ""},
		{"phase.start", held + `,"phase":"draft"}`, crumb.ClaimLost},
		{"wait", `{"claimable":true,"or_idle":true}`, crumb.Conflict},
		{"stuck", `{}`, ""},
		{"retry", `{"id":"t-a","note":"Again"}`, ""},
		{"close", `{"id":"t-a","dropped":true}`, ""},
	} {
		var got crumb.Kind
		if reply := s.call(step.method, step.params); reply.Error != nil {
			got = reply.Error.Data.Kind
		}
		if got != step.refusal {
			t.Fatalf("%s %s gave %q, want %q", step.method, step.params, got, step.refusal)
		}
	}
}

func TestWatchSeesAClaimLapse(t *testing.T) {
	inBothModes(t, func(t *testing.T, enter func(*project) *project) {
		p := enter(newProject(t))
		p.cr("create", "--id", "t-a", "Abandoned")
		next := subscribeWatch(p)
		// On a slow machine it may have lapsed by the first change. If not, a second must follow with no line.
		p.cr("claim", "t-a", "--lease", "500ms")
		for lapsed := false; !lapsed; lapsed = ask[crumb.View](p, "show", "t-a").Claim.Expired {
			if got := next(); !slices.Equal(got.IDs, []string{"t-a"}) {
				t.Fatalf("the feed gave %+v", got)
			}
		}
	})
}
