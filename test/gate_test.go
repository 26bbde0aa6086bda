package test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/crumbs-tracker/crumbs/pkg/crumb"
	"github.com/crumbs-tracker/crumbs/pkg/rpc"
)

func TestGateOverTheSocketWantsTheOutcomeOfThatCommand(t *testing.T) {
	p := newProject(t).withDaemon()
	const command = "touch ran"
	p.cr("create", "--id", "t-a", "Gated", "--verify", command)
	client, err := rpc.Dial(p.daemonStatus().Socket)
	check(t, err)
	defer client.Close()
	for _, step := range []struct {
		outcomes []rpc.GateOutcome
		want     crumb.Kind
	}{
		{nil, crumb.VerifyRequired},
		{[]rpc.GateOutcome{{ID: "t-a", Command: "true", ExitStatus: new(0)}}, crumb.VerifyRequired},
		{[]rpc.GateOutcome{{ID: "t-a", Command: command}}, crumb.Invalid},
		{[]rpc.GateOutcome{{ID: "t-a", Command: command, ExitStatus: new(1), Commit: "any text"}}, crumb.Invalid},
		{[]rpc.GateOutcome{{ID: "t-a", Command: command, ExitStatus: new(1)}}, crumb.VerifyFailed},
		{[]rpc.GateOutcome{{ID: "t-a", Command: command, ExitStatus: new(0)}}, ""},
	} {
		var got crumb.Error
		if _, err := rpc.Close.Call(t.Context(), client, &rpc.CloseParams{Targets: rpc.Targets{ID: "t-a"}, Outcomes: step.outcomes}); err != nil {
			got = *crumb.AsError(err)
		}
		if got.Kind != step.want || got.Kind == crumb.VerifyRequired && got.Command != command {
			t.Errorf("with %+v: got %+v, want %q", step.outcomes, got, step.want)
		}
	}
	if v := ask[crumb.View](p, "show", "t-a"); v.Status != crumb.Closed || v.Attempts != 2 {
		t.Errorf("it is %s after %d attempts, want closed after 2", v.Status, v.Attempts)
	}
	if _, err := os.Stat(filepath.Join(p.dir, "ran")); err == nil {
		t.Error("the daemon ran the gate")
	}
}

func TestGateThatIsInterruptedUsesNoAttempt(t *testing.T) {
	p := newProject(t)
	p.cr("create", "--id", "t-a", "Gated", "--verify", "kill -INT $PPID; sleep 1000")
	p.try("cr", "close", "t-a").mustFail(t, 1, "the gate of t-a did not finish")
	if v := ask[crumb.View](p, "show", "t-a"); v.Status != crumb.Open || v.Attempts != 0 {
		t.Errorf("it is %s after %d attempts, want open after none", v.Status, v.Attempts)
	}
}

func TestGateOutputGivenOverTheSocketStaysOutOfTheLog(t *testing.T) {
	p := newProject(t).withDaemon()
	p.cr("create", "--id", "t-a", "Gated", "--verify", "false")
	client, err := rpc.Dial(p.daemonStatus().Socket)
	check(t, err)
	defer client.Close()
	want := crumb.GateRun{Command: "false", ExitStatus: 2, Commit: "abc1234", Output: "hunter2"}
	params := rpc.CloseParams{Targets: rpc.Targets{ID: "t-a"}, Write: rpc.Write{RequestID: "the same both times"},
		Outcomes: []rpc.GateOutcome{{ID: "t-a", Command: want.Command, ExitStatus: &want.ExitStatus, Commit: want.Commit, Output: want.Output}}}
	for range 2 {
		if _, err := rpc.Close.Call(t.Context(), client, &params); !crumb.IsKind(err, crumb.VerifyFailed) {
			t.Fatalf("close gave %v", err)
		}
		if got := ask[crumb.Detail](p, "show", "t-a"); *got.LastGate != want || got.Attempts != 1 {
			t.Errorf("show gave %+v after %d attempts", got.LastGate, got.Attempts)
		}
	}
	if log := p.read(".crumbs/issues.jsonl"); strings.Contains(log, want.Output) {
		t.Errorf("the log has the output:\n%s", log)
	}
}

func TestGateWhereItsOutputCannotBeKeptAsUsual(t *testing.T) {
	p := newFolder(t).direct()
	p.run("git", "init", "-q")
	p.cr("init")
	p.cr("create", "--id", "t-a", "Gated", "--verify", "cat word; test -f done")
	p.write("word", "hunter2")
	cr := crampedByModes(p)
	defer p.run("chmod", "-R", "u+w", ".")
	shows := func(want string) {
		t.Helper()
		if r := cr("show", "t-a"); !strings.Contains(r.stdout, want) {
			t.Errorf("show gave %+v, want %q", r, want)
		}
	}

	p.run("chmod", "-R", "a-w", ".git")
	p.run("chmod", "-R", "u+w", ".crumbs") // a log and its spare are one file
	cr("close", "t-a").mustFail(t, 1, "attempt 1")
	shows("hunter2")

	// A try that cannot be recorded leaves no output.
	p.write("word", "swordfish")
	p.run("chmod", "a-w", ".crumbs/issues.jsonl")
	cr("close", "t-a").mustFail(t, 1, "permission denied")
	if r := p.try("grep", "-r", "swordfish", ".crumbs", ".git"); r.status != 1 {
		t.Errorf("grep gave %+v", r)
	}
	shows("hunter2")

	p.run("chmod", "u+w", ".crumbs/issues.jsonl")
	p.run("chmod", "-R", "a-w", ".crumbs/output")
	cr("close", "t-a").mustFail(t, 1, "could not keep the output", "attempt 2")
	shows("stayed where it ran")
	p.write("done", "")
	if r := cr("close", "t-a"); r.status != 0 {
		t.Errorf("close gave %+v", r)
	}
}
