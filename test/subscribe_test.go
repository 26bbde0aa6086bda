package test

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/crumbs-tracker/crumbs/pkg/crumb"
	"github.com/crumbs-tracker/crumbs/pkg/rpc"
)

// subscribeAppend creates issues as another program would, in one write.
func subscribeAppend(p *project, prefix string, count int) {
	var lines strings.Builder
	for i := range count {
		fmt.Fprintf(&lines, `{"id":"%s%d","title":"x","status":"open","created_at":"2027-01-01T00:00:00Z","updated_at":"2027-01-01T00:00:00Z"}`+"\n", prefix, i)
	}
	p.appendTo(".crumbs/issues.jsonl", lines.String())
}

func (s *socketPeer) subscribe(since string) (sub rpc.Subscription) {
	s.t.Helper()
	check(s.t, json.Unmarshal(s.call("subscribe", fmt.Sprintf(`{"since":%q}`, since)).Result, &sub))
	return sub
}

func (s *socketPeer) expectChange(ids, ready string) {
	s.t.Helper()
	n := s.next()
	if n.Method != "changed" || n.ID != nil || strings.Join(n.Params.IDs, " ") != ids || strings.Join(n.Params.BecameReady, " ") != ready {
		s.t.Fatalf("got %s %+v, want a change of %q that readies %q", n.Method, n.Params, ids, ready)
	}
}

func TestSubscriberThatReturnsMissesNothing(t *testing.T) {
	socketFramings(t, func(t *testing.T, framing rpc.Framing) {
		p, path := socketProject(t)
		s := socketDial(t, path, framing)
		s.subscribe("")
		check(t, s.CloseWrite())
		p.cr("create", "--id", "t-b", "Second", "--depends-on", "t-a")
		cursor := s.next().Params.Cursor
		check(t, s.Close())

		p.cr("comment", "add", "t-b", "while away")
		p.direct().cr("close", "t-a")
		s = socketDial(t, path, framing)
		if sub := s.subscribe(cursor); sub.Reset || sub.Cursor != cursor {
			t.Fatalf("resumed from %s as %+v", cursor, sub)
		}
		s.expectChange("t-b", "")
		s.expectChange("t-a t-b", "t-b")
		subscribeAppend(p, "t-out", 1)
		s.expectChange("t-out0", "t-out0")
	})
}

func TestSubscriberIsToldToStartOver(t *testing.T) {
	p, path := socketProject(t)
	earlier := socketDial(t, path, rpc.Lines).subscribe("").Cursor
	p.cr("daemon", "stop")
	p.cr("daemon", "start")
	run, _, _ := strings.Cut(socketDial(t, path, rpc.Lines).subscribe("").Cursor, ":")
	for _, cursor := range []string{earlier, "nonsense", run + ":999", run + ":-1"} {
		if sub := socketDial(t, path, rpc.Lines).subscribe(cursor); !sub.Reset {
			t.Errorf("%s gave %+v", cursor, sub)
		}
	}
}

func TestSubscriberThatNeverReadsIsDroppedAndDelaysNobody(t *testing.T) {
	p, path := socketProject(t)
	idle, keen := socketDial(t, path, rpc.Lines), socketDial(t, path, rpc.Lines)
	start := idle.subscribe("").Cursor
	keen.subscribe("")
	// More than a socket's buffer and the daemon's memory of changes hold together.
	const rounds, each = 20, 4000
	for round := range rounds {
		subscribeAppend(p, fmt.Sprintf("t-some-rather-long-id-%d-", round), each)
		for seen := 0; seen < each; {
			seen += len(keen.next().Params.IDs)
		}
	}
	p.cr("claim", "t-a")
	keen.expectChange("t-a", "")

	// Had the daemon queued for it, all would come now, and the connection would stay open.
	backlog, err := io.ReadAll(idle)
	check(t, err)
	if strings.Contains(string(backlog), fmt.Sprintf("id-%d-", rounds/2)) {
		t.Errorf("the daemon kept %d bytes for a subscriber that did not read", len(backlog))
	}
	if sub := socketDial(t, path, rpc.Lines).subscribe(start); !sub.Reset {
		t.Errorf("a cursor that is too old gave %+v", sub)
	}
}

// subscribeWatch starts cr watch, and returns once it is following.
func subscribeWatch(p *project) (next func() crumb.Change) {
	cmd := p.command("cr", "watch", "--json", "--since", "none")
	out, err := cmd.StdoutPipe()
	check(p.t, errors.Join(err, cmd.Start()))
	limit := time.AfterFunc(time.Minute, func() { _ = cmd.Process.Kill() })
	p.t.Cleanup(func() { _, _ = limit.Stop(), cmd.Wait() })
	lines := bufio.NewReader(out)
	next = func() (change crumb.Change) {
		p.t.Helper()
		line, err := lines.ReadBytes('\n')
		check(p.t, err)
		check(p.t, json.Unmarshal(line, &change))
		return change
	}
	if first := next(); !first.Reset {
		p.t.Fatalf("an unknown cursor gave %+v", first)
	}
	return next
}

func TestWatchSeesEverySourceAndTheClock(t *testing.T) {
	inBothModes(t, func(t *testing.T, enter func(*project) *project) {
		p := enter(newProject(t))
		next := subscribeWatch(p)
		subscribeAppend(p, "t-out", 1)
		if got := next(); !slices.Equal(got.BecameReady, []string{"t-out0"}) {
			t.Fatalf("an append gave %+v", got)
		}
		p.cr("create", "--id", "t-later", "Later", "--defer-until", "+500ms")
		// On a slow machine it may be ready when first seen. Either way no line follows its creation.
		for got := next(); !slices.Equal(got.BecameReady, []string{"t-later"}); got = next() {
			if !slices.Equal(got.IDs, []string{"t-later"}) {
				t.Fatalf("a deferral gave %+v", got)
			}
		}
	})
}

func TestWatchAndWaitOutliveTheDaemon(t *testing.T) {
	p, _ := socketProject(t)
	next := subscribeWatch(p)
	waited := make(chan result)
	go func() { waited <- p.with("CRUMBS_DAEMON=").try("cr", "wait", "--closed", "t-a", "--timeout", "1m") }()
	p.cr("comment", "add", "t-a", "both are connected by now, as a rule")
	next()
	p.cr("daemon", "stop")
	if got := next(); !got.Reset {
		t.Fatalf("losing the daemon gave %+v", got)
	}
	p.direct().cr("close", "t-a")
	if got, r := next(), <-waited; !slices.Equal(got.IDs, []string{"t-a"}) || r.status != 0 || !strings.HasPrefix(r.stdout, "t-a\t") {
		t.Errorf("watch gave %+v, and wait %+v", got, r)
	}
}

func TestFeedNamesIssuesThatAnotherOneChanged(t *testing.T) {
	p, path := socketProject(t)
	p.cr("create", "--id", "t-b", "Second blocker")
	p.cr("create", "--id", "t-f", "Feature", "--type", "feature", "--depends-on", "t-a", "--depends-on", "t-b")
	p.cr("create", "--id", "t-1", "One", "--parent", "t-f")
	p.cr("create", "--id", "t-2", "Two", "--parent", "t-f")
	s := socketDial(t, path, rpc.Lines)
	s.subscribe("")
	p.cr("close", "t-a")
	s.expectChange("t-1 t-2 t-a t-f", "")
	p.cr("close", "t-b")
	s.expectChange("t-1 t-2 t-b t-f", "t-1 t-2 t-f")
	p.cr("close", "t-1")
	s.expectChange("t-1 t-f", "")
}

func TestFeedNamesIssuesWhoseWorkflowWasEdited(t *testing.T) {
	p, path := socketProject(t)
	p.cr("create", "--id", "t-bug", "Bug", "--type", "bug")
	s := socketDial(t, path, rpc.Lines)
	s.subscribe("")
	p.appendTo(".crumbs/config.yaml", "workflows:\n  bug:\n    - phase: reproduce\n")
	s.expectChange("t-bug", "")
}
