package test

import (
	"os"
	"path/filepath"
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
