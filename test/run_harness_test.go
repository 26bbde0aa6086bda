package test

import (
	"bytes"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"testing"

	"github.com/crumbs-tracker/crumbs/internal/runner"
	"github.com/crumbs-tracker/crumbs/pkg/crumb"
)

// fleet is a repository for cr run, with a scripted agent. $NOTES is a folder outside it, where that leaves word for the test.
type fleet struct {
	*project
	notes *project
}

// agentStart answers a probe, unless the model is down, and notes each other call.
const agentStart = `[ -e "$NOTES/down" ] && { echo "$CRUMBS_PHASE" >>"$NOTES/refused"; echo rate limit; exit 1; }
[ "$CRUMBS_PHASE" = probe ] && { echo {} >"$CRUMBS_RESULT"; exit; }
echo "$CRUMBS_ISSUE $CRUMBS_PHASE $CRUMBS_ATTEMPT" >>"$NOTES/calls"
`

func newFleet(t *testing.T, config, agent string) fleet {
	t.Helper()
	p, notes := newFolder(t), &project{t: t, dir: t.TempDir()}
	p = p.with("NOTES="+notes.dir, "XDG_STATE_HOME="+filepath.Join(notes.dir, "state"))
	p.run("git", "init", "-q")
	p.cr("init", "--prefix", "t")
	p.appendTo(".crumbs/config.yaml", config)
	p.write("shared", "start\n")
	p.run("git", "add", ".")
	p.run("git", "commit", "-qm", "Start")
	notes.write("agent", agentStart+agent)
	notes.write("calls", "")
	return fleet{p, notes}
}

func (f fleet) runArgs(flags []string) []string {
	return slices.Concat([]string{"run", "--json"}, flags, []string{"--", "sh", filepath.Join(f.notes.dir, "agent")})
}

// fleetRun is a cr run in progress, in a process group of its own.
type fleetRun struct {
	t              *testing.T
	cmd            *exec.Cmd
	stdout, stderr runOutput
}

// runOutput can be read while it is written.
type runOutput struct {
	mu   sync.Mutex
	text strings.Builder
}

func (p *runOutput) Write(data []byte) (int, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.text.Write(data)
}

func (p *runOutput) String() string {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.text.String()
}

func (p *runOutput) has(text string) bool { return strings.Contains(p.String(), text) }

func (p *runOutput) lines() int { return strings.Count(p.String(), "\n") }

func (f fleet) start(flags ...string) *fleetRun {
	f.t.Helper()
	r := &fleetRun{t: f.t, cmd: f.command("cr", f.runArgs(flags)...)}
	r.cmd.Stdout, r.cmd.Stderr, r.cmd.SysProcAttr = &r.stdout, &r.stderr, &syscall.SysProcAttr{Setpgid: true}
	check(f.t, r.cmd.Start())
	return r
}

// interrupt is Ctrl-C. The run may have ended by itself.
func (r *fleetRun) interrupt() { _ = syscall.Kill(-r.cmd.Process.Pid, syscall.SIGINT) }

// wait returns the summary, once it has seen that the exit status agrees with it.
func (r *fleetRun) wait() (s runner.Summary) {
	r.t.Helper()
	_ = r.cmd.Wait()
	for line := range strings.Lines(r.stdout.String()) {
		check(r.t, json.Unmarshal([]byte(line), &s))
	}
	if status := r.cmd.ProcessState.ExitCode(); s.Kind != runner.Ended || status != map[bool]int{true: 0, false: 1}[s.Finished] {
		r.t.Fatalf("cr run exited %d:\n%s%s", status, &r.stdout, &r.stderr)
	}
	return s
}

// finish makes a run that must finish everything.
func (f fleet) finish(flags ...string) {
	f.t.Helper()
	r := f.start(flags...)
	if !r.wait().Finished {
		f.t.Fatalf("the run did not finish:\n%s%s", &r.stdout, &r.stderr)
	}
}

// noted returns what an agent has written to a file in $NOTES so far.
func (f fleet) noted(name string) string {
	data, _ := os.ReadFile(filepath.Join(f.notes.dir, name))
	return string(data)
}

func (f fleet) awaitAgent() {
	f.t.Helper()
	eventually(f.t, "an agent has begun", func() bool { return f.noted("began") != "" })
}

func (f fleet) issue(id string) crumb.Detail { return ask[crumb.Detail](f.project, "show", id) }

// landed lists the issues of the branch's commits, oldest first.
func (f fleet) landed() []string {
	return strings.Fields(f.run("git", "log", "--ignore-missing", "--reverse", "--format=%(trailers:key=Crumbs-Issue,valueonly)", "main", runner.DefaultBranch, "--"))
}

// logs returns all that the tracker would share.
func (f fleet) logs() string {
	paths, _ := filepath.Glob(filepath.Join(f.dir, ".crumbs", "*.jsonl"))
	if len(paths) == 0 {
		f.t.Fatal("there are no logs")
	}
	return f.run("cat", paths...)
}

// processes returns the command lines of those that this fleet's runs have started, by pid. Only Linux shows any.
func (f fleet) processes() map[int]string {
	found := map[int]string{}
	paths, _ := filepath.Glob("/proc/[0-9]*")
	for _, path := range paths {
		env, _ := os.ReadFile(path + "/environ")
		if bytes.Contains(env, []byte("NOTES="+f.notes.dir+"\x00")) && bytes.Contains(env, []byte("CRUMBS_RUN=")) {
			pid, _ := strconv.Atoi(filepath.Base(path))
			line, _ := os.ReadFile(path + "/cmdline")
			found[pid] = string(line)
		}
	}
	return found
}

func (f fleet) expectTidy() {
	f.t.Helper()
	if left := f.processes(); len(left) > 0 {
		f.t.Errorf("processes are left: %v", left)
	}
	if trees := f.run("git", "worktree", "list"); strings.Count(trees, "\n") != 1 {
		f.t.Errorf("worktrees are left:\n%s", trees)
	}
	if held := f.ids("list", "--status", "in_progress"); len(held) > 0 {
		f.t.Errorf("claims are left on %v", held)
	}
}
