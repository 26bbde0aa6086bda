package test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/crumbs-tracker/crumbs/pkg/crumb"
)

// runawayGate starts a process that leaves the gate's session, its environment and its parent.
const runawayGate = `(env -i PATH="$PATH" setsid sh -c 'echo $$ >new; mv new pid; exec sleep 100' &); until test -f pid; do sleep 0.01; done; `

func runawayHasBegun(p *project) bool {
	_, err := os.Stat(filepath.Join(p.dir, "pid"))
	return err == nil
}

func runawayIsThere(p *project) bool {
	_, err := os.Stat("/proc/" + strings.TrimSpace(p.read("pid")))
	return err == nil
}

func TestGateLeavesNoProcessWhenItEnds(t *testing.T) {
	p := newProject(t)
	p.cr("create", "--id", "t-a", "Gated", "--verify", runawayGate+"true")
	if p.cr("close", "t-a"); runawayIsThere(p) {
		t.Error("the process is there")
	}
}

func TestGateLeavesNoProcessWhenItTimesOut(t *testing.T) {
	p := newProject(t)
	// A busy machine may need longer to get as far as starting the process.
	for timeout := 200 * time.Millisecond; !runawayHasBegun(p); timeout *= 2 {
		id := ask[crumb.View](p, "create", "Gated", "--verify", runawayGate+"sleep 1000").ID
		p.try("cr", "close", id, "--timeout", timeout.String()).mustFail(t, 1, "timed out")
	}
	if runawayIsThere(p) {
		t.Error("the process is there")
	}
}

func TestGateLeavesNoProcessWhenItsCallerIsKilled(t *testing.T) {
	const overMCP = `{"jsonrpc":"2.0","id":1,"method":"initialize","params":{"protocolVersion":"2025-06-18","capabilities":{},"clientInfo":{"name":"test","version":"1"}}}
{"jsonrpc":"2.0","method":"notifications/initialized"}
{"jsonrpc":"2.0","id":2,"method":"tools/call","params":{"name":"close","arguments":{"id":"t-a"}}}`
	for program, args := range map[string][]string{"cr": {"close", "t-a"}, "crumbsd": {"mcp"}} {
		t.Run(program, func(t *testing.T) {
			p := newProject(t)
			p.cr("create", "--id", "t-a", "Gated", "--verify", runawayGate+"sleep 100")
			cmd := p.command(program, args...)
			cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
			stdin, err := cmd.StdinPipe()
			check(t, err)
			check(t, cmd.Start())
			_, err = fmt.Fprintln(stdin, overMCP)
			check(t, err)
			eventually(t, "the gate runs", func() bool { return runawayHasBegun(p) })
			if !runawayIsThere(p) {
				t.Fatal("the process ended by itself")
			}
			check(t, syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL))
			_ = cmd.Wait()
			eventually(t, "the gate's process is gone", func() bool { return !runawayIsThere(p) })
			if v := ask[crumb.View](p, "show", "t-a"); v.Status != crumb.Open || v.Attempts != 0 {
				t.Errorf("it is %s after %d attempts, want open after none", v.Status, v.Attempts)
			}
		})
	}
}
