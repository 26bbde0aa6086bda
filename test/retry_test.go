package test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/crumbs-tracker/crumbs/pkg/crumb"
	"github.com/crumbs-tracker/crumbs/pkg/rpc"
)

// retryCall is a method, and its params without their braces.
type retryCall struct{ method, params string }

func (c retryCall) send(s *socketPeer, requestID string) socketReply {
	s.t.Helper()
	return s.call(c.method, fmt.Sprintf(`{%s,"request_id":%q}`, c.params, requestID))
}

// expectRetries checks that the first calls are answered, that the others are refused, and that none writes.
func expectRetries(p *project, s *socketPeer, requestID string, retries, others []retryCall) {
	p.t.Helper()
	before := p.run("sh", "-c", "cat .crumbs/*.jsonl")
	for _, c := range retries {
		if reply := c.send(s, requestID); reply.Error != nil {
			p.t.Errorf("the retry %v got %+v", c, reply.Error)
		}
	}
	for _, c := range others {
		if reply := c.send(s, requestID); reply.Error == nil || reply.Error.Data.Kind != crumb.Invalid || !strings.Contains(reply.Error.Message, "another call") {
			p.t.Errorf("the other call %v got %s %+v", c, reply.Result, reply.Error)
		}
	}
	if p.run("sh", "-c", "cat .crumbs/*.jsonl") != before {
		p.t.Errorf("a call with the id %s wrote again", requestID)
	}
}

func TestRequestIDAnswersOnlyItsOwnCall(t *testing.T) {
	p, path := socketProject(t)
	p.cr("create", "--id", "t-b", "Second", "--verify", "true")
	s := socketDial(t, path, rpc.Lines)
	const passed = `"id":"t-b","outcomes":[{"id":"t-b","command":"true","exit_status":0,"output":%q}]`
	for i, c := range []struct{ same, others []retryCall }{
		{
			[]retryCall{{"claim", `"id":"t-a"`}, {"claim", `"fields":"id","actor":"tester","id":"t-a"`}},
			[]retryCall{{"close", `"id":"t-a"`}, {"claim", `"id":"t-b"`}, {"claim", `"id":"t-a","actor":"other"`}, {"phase.start", `"id":"t-a","phase":"cook"`}},
		},
		{
			[]retryCall{{"create", `"title":"x","due_at":"+2d","depends_on":"t-a"`}, {"create", `"depends_on":["t-a"],"due_at":"+2d","title":"\u0078"`}},
			[]retryCall{{"create", `"title":"y","due_at":"+2d","depends_on":"t-a"`}, {"create", `"title":"x","due_at":"+3d","depends_on":"t-a"`}},
		},
		{
			[]retryCall{{"phase.complete", `"id":"t-a","phase":"cook","payload":{"intent":"a","approach":"b"}`}, {"phase.complete", `"id":"t-a","phase":"cook","payload":{"approach":"b", "intent":"a"}`}},
			[]retryCall{{"phase.fail", `"id":"t-a","phase":"cook","payload":{"intent":"a","approach":"b"}`}, {"phase.complete", `"id":"t-a","phase":"cook","payload":{"intent":"c","approach":"b"}`}},
		},
		{
			[]retryCall{{"close", fmt.Sprintf(passed, "1s")}, {"close", `"id":"t-b"`}, {"close", fmt.Sprintf(passed, "2s")}},
			[]retryCall{{"close", `"id":"t-b","reason":"Other"`}, {"reopen", `"id":"t-b"`}},
		},
	} {
		requestID := fmt.Sprint("a-request-of-number-", i)
		if reply := c.same[0].send(s, requestID); reply.Error != nil {
			t.Fatalf("%v got %+v", c.same[0], reply.Error)
		}
		expectRetries(p, s, requestID, c.same, c.others)
	}
	if logs := p.run("sh", "-c", "cat .crumbs/*.jsonl"); strings.Contains(logs, "a-request") {
		t.Errorf("the key of a digest is in the logs:\n%s", logs)
	}
}

func TestRequestIDThatIsAnEventsIDIsNotUsedAgain(t *testing.T) {
	p, path := socketProject(t)
	p.cr("create", "--id", "t-b", "Second")
	const requestID = "0123456789abcdef"
	p.appendTo(".crumbs/issues.jsonl", `{"event_id":"`+requestID+`","event_type":"mutation","id":"t-a","updated_at":"2099-01-01T00:00:00Z",`+
		`"actor":"tester","from_status":"open","status":"in_progress","assignee":"tester"}`+"\n")
	expectRetries(p, socketDial(t, path, rpc.Lines), requestID,
		nil,
		[]retryCall{{"close", `"id":"t-a"`}, {"claim", `"id":"t-b"`}, {"claim", `"id":"t-a","actor":"other"`}, {"comment.add", `"id":"t-a","text":"x"`}})
}

func TestRetryInCrsOwnProcessIsTheSameCall(t *testing.T) {
	p, _ := crashProxy(newProject(t).withDaemon(), 0)
	for _, args := range [][]string{
		{"create", "--id", "t-a", "<Café> \u2028", "--due", "+2d", "--defer", "2020-01-01", "--label", "a,b", "--verify", "true"},
		{"update", "t-a", "--label", "", "--depends-on", "", "--estimate", "", "--due", "", "--notes", "+1"},
		{"phase", "complete", "t-a", "cook", "--payload", `{ "intent": "\u0078" }`},
		{"claim", "--next", "--stale", "2d"},
		{"close", "t-a"},
	} {
		p.cr(args...)
	}
	if got := len(ask[[]crumb.HistoryEntry](p, "history", "t-a")); got != 6 {
		t.Errorf("t-a has %d events, want one for each command and one for the gate", got)
	}
}
