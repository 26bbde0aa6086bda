package test

import (
	"bufio"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/crumbs-tracker/crumbs/internal/client"
	"github.com/crumbs-tracker/crumbs/pkg/crumb"
	"github.com/crumbs-tracker/crumbs/pkg/rpc"
)

// newClient returns a client in this process that has the project's environment.
func newClient(p *project) *client.Client {
	for _, entry := range p.env {
		if name, value, _ := strings.Cut(entry, "="); name == "XDG_RUNTIME_DIR" || strings.HasPrefix(name, "CRUMBS_") {
			p.t.Setenv(name, value)
		}
	}
	c := client.New(client.Options{Dir: p.dir, Actor: "program"})
	p.t.Cleanup(c.Disconnect)
	return c
}

// servedBy reports whether the client's calls reach the daemon on the socket. Only the process that gave out a cursor knows it.
func servedBy(t *testing.T, c *client.Client, socket string) bool {
	t.Helper()
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	sub, err := c.Subscribe(ctx, &rpc.SubscribeParams{})
	check(t, err)
	reply := socketDial(t, socket, rpc.Lines).call("subscribe", fmt.Sprintf(`{"since":%q}`, sub.Cursor))
	return strings.Contains(string(reply.Result), `"reset":false`)
}

func TestClientGoesBackToADaemonThatAppears(t *testing.T) {
	p := newProject(t)
	c := newClient(p)
	for round := range 2 {
		id := fmt.Sprint("t-", round)
		_, err := rpc.Create.Call(t.Context(), c, &rpc.CreateParams{ID: id, Content: rpc.Content{Title: &id}})
		check(t, err)
		p.cr("daemon", "start")
		socket := p.daemonStatus().Socket
		eventually(t, "the client uses the daemon", func() bool { return servedBy(t, c, socket) })
		p.cr("show", id)
		p.cr("daemon", "stop")
	}
}

func TestMCPGoesBackToADaemonThatAppears(t *testing.T) {
	p := newProject(t)
	a := mcpStart(p)
	a.expect("create", `{"id":"t-a","title":"First"}`, "t-a")
	// A suspended daemon is the one kind that a tool's answer mentions.
	late := suspendable{project: p, daemon: p.spawnDaemon()}
	late.suspend()
	eventually(t, "the server tries the daemon", func() bool { return strings.Contains(a.expect("ready", `{}`, "t-a"), "does not answer") })
	late.resumeAndStop()
}

func TestClientServesOtherCallsDuringAWait(t *testing.T) {
	inBothModes(t, func(t *testing.T, enter func(*project) *project) {
		p := enter(newProject(t))
		p.cr("create", "--id", "t-last", "Last")
		c := newClient(p)
		var waiters, workers sync.WaitGroup
		abandoned, abandon := context.WithCancel(t.Context())
		for _, ctx := range []context.Context{t.Context(), abandoned} {
			waiters.Go(func() {
				if _, err := c.Wait(ctx, &rpc.WaitParams{Closed: "t-last"}); err != nil && ctx != abandoned {
					t.Errorf("the wait ended with %v", err)
				}
			})
		}
		for i := range 20 {
			workers.Go(func() {
				if _, err := rpc.Create.Call(t.Context(), c, &rpc.CreateParams{Content: rpc.Content{Title: new(fmt.Sprint(i))}}); err != nil {
					t.Error(err)
				}
			})
		}
		workers.Wait()
		abandon()
		_, err := c.Close(t.Context(), &rpc.CloseParams{Targets: rpc.Targets{ID: "t-last"}}, client.Gates{})
		check(t, err)
		waiters.Wait()
		if open := p.ids("list"); len(open) != 20 {
			t.Errorf("%d issues are open, want 20", len(open))
		}
	})
}

func TestClientRunsAGateAndVouchesForIt(t *testing.T) {
	inBothModes(t, func(t *testing.T, enter func(*project) *project) {
		p := enter(newProject(t))
		p.cr("create", "--id", "t-a", "Gated", "--verify", "touch ran")
		c, gates := newClient(p), client.Gates{}
		closeAs := func(role rpc.Role, outcomes ...rpc.GateOutcome) error {
			_, err := c.Close(rpc.As(t.Context(), role), &rpc.CloseParams{Targets: rpc.Targets{ID: "t-a"}, Outcomes: outcomes}, gates)
			return err
		}
		ran := func() bool {
			_, err := os.Stat(filepath.Join(p.dir, "ran"))
			return err == nil
		}
		for _, err := range []error{closeAs(rpc.ReaderRole), closeAs(rpc.AgentRole, rpc.GateOutcome{ID: "t-a", Command: "touch ran", ExitStatus: new(0)})} {
			if !crumb.IsKind(err, crumb.Refused) || ran() {
				t.Fatalf("got %v, want a refusal before the gate runs", err)
			}
		}
		check(t, closeAs(rpc.AgentRole))
		if v := ask[crumb.View](p, "show", "t-a"); v.Status != crumb.Closed || !ran() {
			t.Errorf("it is %s, and whether the gate ran is %v", v.Status, ran())
		}
	})
}

func TestInterruptDuringAGateEndsItAndUsesNoAttempt(t *testing.T) {
	p := newProject(t)
	p.cr("create", "--id", "t-a", "Gated", "--verify", "echo running; sleep 1000")
	cmd := p.command("cr", "close", "t-a")
	stderr, err := cmd.StderrPipe()
	check(t, err)
	check(t, cmd.Start())
	lines := bufio.NewScanner(stderr)
	lines.Scan()
	check(t, cmd.Process.Signal(os.Interrupt))
	lines.Scan()
	if err := cmd.Wait(); cmd.ProcessState.ExitCode() != 1 || lines.Text() != "cr: the gate of t-a did not finish: interrupt signal received" {
		t.Errorf("it ended with %v and said %q", err, lines.Text())
	}
	if v := ask[crumb.View](p, "show", "t-a"); v.Attempts != 0 {
		t.Errorf("it used %d attempts", v.Attempts)
	}
}

func TestSignalEndsTheMCPServerAndItsGate(t *testing.T) {
	p := newProject(t)
	p.cr("create", "--id", "t-a", "Gated", "--verify", "touch running; sleep 1000")
	cmd := p.command("crumbsd", "mcp")
	stdin, err := cmd.StdinPipe()
	check(t, err)
	check(t, cmd.Start())
	_, err = fmt.Fprintf(stdin, "%s\n%s\n%s\n",
		socketRequest(1, "initialize", `{"protocolVersion":"2025-06-18","capabilities":{},"clientInfo":{"name":"test","version":"1"}}`),
		`{"jsonrpc":"2.0","method":"notifications/initialized"}`, socketRequest(2, "tools/call", `{"name":"close","arguments":{"id":"t-a"}}`))
	check(t, err)
	eventually(t, "the gate runs", func() bool {
		_, err := os.Stat(filepath.Join(p.dir, "running"))
		return err == nil
	})
	check(t, cmd.Process.Signal(os.Interrupt))
	check(t, cmd.Wait())
}

func TestRolesLimitCallsOverTheSocket(t *testing.T) {
	p, socket := socketProject(t)
	peer := socketDial(t, socket, rpc.Lines)
	for _, role := range []string{"", "agent", "browser", "reader", "king"} {
		id := "t-of" + role
		p.cr("create", "--id", id, "Gated "+id, "--verify", "false")
		for _, c := range []struct{ method, params, allowed string }{
			{"show", `{"id":"ID"}`, "agent browser reader"},
			{"doctor", `{}`, "agent browser reader"},
			{"doctor", `{"fix":true}`, "agent browser"},
			{"comment.add", `{"id":"ID","text":"A secret of ID"}`, "agent browser"},
			{"create", `{"title":"More","verify":"true"}`, ""},
			{"update", `{"id":"ID","attempts":0}`, ""},
			{"update", `{"id":"ID","max_attempts":9}`, ""},
			{"update", `{"id":"ID","verify":"true"}`, ""},
			{"close", `{"id":"ID","outcomes":[{"id":"ID","command":"true","exit_status":0}]}`, ""},
			{"erase", `{"text":"A secret of ID"}`, ""},
		} {
			peer.send(fmt.Sprintf(`{"jsonrpc":"2.0","id":1,"method":%q,"params":%s,"meta":{"role":%q}}`, c.method, strings.ReplaceAll(c.params, "ID", id), role))
			var got, want crumb.Kind
			if reply := peer.next(); reply.Error != nil {
				got = reply.Error.Data.Kind
			}
			if role == "king" {
				want = crumb.Invalid
			} else if role != "" && !strings.Contains(c.allowed, role) {
				want = crumb.Refused
			}
			if got != want {
				t.Errorf("as %q, %s %s gave %q, want %q", role, c.method, c.params, got, want)
			}
		}
		if v := ask[crumb.View](p, "show", id); (v.Status == crumb.Closed) != (role == "") || (*v.Verify == "true") != (role == "") {
			t.Errorf("as %q, the issue became %s with the gate %s", role, v.Status, *v.Verify)
		}
	}
}
