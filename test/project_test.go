package test

import (
	"bytes"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/crumbs-tracker/crumbs/pkg/crumb"
	"github.com/crumbs-tracker/crumbs/pkg/rpc"
)

// project is a folder to run commands in, with an environment of its own.
type project struct {
	t   *testing.T
	dir string
	env []string
}

// newFolder returns an empty folder, which is not yet a project.
func newFolder(t *testing.T) *project {
	t.Helper()
	dir := t.TempDir()
	env, cleanup, err := sandbox()
	check(t, err)
	t.Cleanup(cleanup)
	return &project{t, dir, append(env, "PATH="+bin+string(os.PathListSeparator)+os.Getenv("PATH"), "HOME=/no-home")}
}

// newProject returns a tracker whose ids start with t.
func newProject(t *testing.T) *project {
	t.Helper()
	p := newFolder(t)
	p.cr("init", "--prefix", "t")
	return p
}

// inBothModes runs a test without the daemon and with it. The test calls enter
// once its project exists, and uses the project that enter returns.
func inBothModes(t *testing.T, test func(t *testing.T, enter func(*project) *project)) {
	t.Helper()
	t.Run("direct", func(t *testing.T) { test(t, (*project).direct) })
	t.Run("daemon", func(t *testing.T) { test(t, (*project).withDaemon) })
}

// with returns the same folder with more in its environment.
func (p *project) with(env ...string) *project {
	return &project{p.t, p.dir, slices.Concat(p.env, env)}
}

// in returns a folder given relative to this one, with the same environment.
func (p *project) in(dir string) *project { return &project{p.t, filepath.Join(p.dir, dir), p.env} }

func (p *project) direct() *project { return p.with("CRUMBS_NO_DAEMON=1") }

// withDaemon starts the daemon, and returns a project whose commands fail without it.
func (p *project) withDaemon() *project {
	p.t.Helper()
	p.cr("daemon", "start")
	return p.with("CRUMBS_DAEMON=require")
}

func (p *project) daemonStatus() rpc.DaemonStatus {
	p.t.Helper()
	return ask[rpc.DaemonStatus](p, "daemon", "status")
}

// command returns a command that is ready to run in the project.
func (p *project) command(program string, args ...string) *exec.Cmd {
	if program == "cr" || program == "crumbsd" {
		program = filepath.Join(bin, program)
	}
	cmd := exec.CommandContext(p.t.Context(), program, args...)
	cmd.Dir, cmd.Env = p.dir, p.env
	return cmd
}

type result struct {
	stdout, stderr string
	// status is -1 if the command did not start, or was killed.
	status int
}

// try runs a command that may fail. It is safe to call from any goroutine.
func (p *project) try(program string, args ...string) result {
	var stdout, stderr bytes.Buffer
	cmd := p.command(program, args...)
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	if err := cmd.Run(); cmd.ProcessState == nil {
		stderr.WriteString(err.Error())
	}
	return result{stdout.String(), stderr.String(), cmd.ProcessState.ExitCode()}
}

// run returns the output of a command that must succeed.
func (p *project) run(program string, args ...string) string {
	p.t.Helper()
	r := p.try(program, args...)
	if r.status != 0 {
		p.t.Fatalf("%s %q exited %d:\n%s%s", program, args, r.status, r.stdout, r.stderr)
	}
	return r.stdout
}

func (p *project) cr(args ...string) string {
	p.t.Helper()
	return p.run("cr", args...)
}

// ask runs cr with --json and decodes what it prints.
func ask[T any](p *project, args ...string) (value T) {
	p.t.Helper()
	check(p.t, json.Unmarshal([]byte(p.cr(append([]string{"--json"}, args...)...)), &value))
	return value
}

// ids runs a command that lists issues, and returns their ids in order.
func (p *project) ids(args ...string) []string {
	p.t.Helper()
	ids := []string{}
	for _, v := range ask[[]crumb.View](p, args...) {
		ids = append(ids, v.ID)
	}
	return ids
}

func (p *project) write(name, content string) {
	p.t.Helper()
	path := filepath.Join(p.dir, name)
	check(p.t, os.MkdirAll(filepath.Dir(path), 0o777))
	check(p.t, os.WriteFile(path, []byte(content), 0o666))
}

func (p *project) read(name string) string {
	p.t.Helper()
	data, err := os.ReadFile(filepath.Join(p.dir, name))
	check(p.t, err)
	return string(data)
}

// appendTo adds to a file as another program would, with no lock.
func (p *project) appendTo(name, content string) {
	p.t.Helper()
	f, err := os.OpenFile(filepath.Join(p.dir, name), os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o666)
	check(p.t, err)
	_, err = f.WriteString(content)
	check(p.t, err)
	check(p.t, f.Close())
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// eventually waits for a condition. The limit is there only to end a test that has failed.
func eventually(t *testing.T, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); !holds(); time.Sleep(5 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("gave up waiting until %s", what)
		}
	}
}

// corpus returns the path of a file or folder among the real files.
// Without them the test is skipped, except in CI, where nobody would notice that.
func corpus(t *testing.T, name string) string {
	t.Helper()
	dir := os.Getenv("CRUMBS_CORPUS")
	if dir == "" && os.Getenv("CI") == "true" {
		t.Fatal("CRUMBS_CORPUS names no folder of real files, and CI=true requires one")
	} else if dir == "" {
		t.Skip("CRUMBS_CORPUS names no folder of real files")
	}
	path := filepath.Join(dir, name)
	if found, _ := filepath.Glob(path); len(found) == 0 {
		t.Fatalf("the corpus has no %s", name)
	}
	return path
}
