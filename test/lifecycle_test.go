package test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
)

// mustFail checks that a command exited with the status, and said all the given things on stderr.
func (r result) mustFail(t *testing.T, status int, says ...string) {
	t.Helper()
	if r.status != status || slices.ContainsFunc(says, func(s string) bool { return !strings.Contains(r.stderr, s) }) {
		t.Errorf("got %+v, want status %d and %q on stderr", r, status, says)
	}
}

func TestDaemonStartsOnceAndStops(t *testing.T) {
	p := newProject(t)
	if status := p.daemonStatus(); status.Running || status.PID != nil || status.Socket == "" {
		t.Errorf("before the start: %+v", status)
	}
	p.with("CRUMBS_DAEMON=require").try("cr", "ready").mustFail(t, 1, "cr daemon start")
	p.cr("ready")
	if p.daemonStatus().Running {
		t.Error("a query started the daemon")
	}
	first := p.withDaemon().daemonStatus()
	p.write("deep/down/file", "")
	if out := p.in("deep/down").cr("daemon", "start"); !strings.HasPrefix(out, "already running") || *p.daemonStatus().PID != *first.PID {
		t.Errorf("a second start said %q", out)
	}
	p.try("crumbsd").mustFail(t, 4, "already serves", "cr daemon stop")
	if out := p.cr("daemon", "stop"); !strings.HasPrefix(out, "stopped") || p.daemonStatus().Running {
		t.Errorf("stop said %q", out)
	}
	if out := p.cr("daemon", "stop"); out != "not running\n" {
		t.Errorf("a second stop said %q", out)
	}
}

func TestDaemonStartsThatRaceAgreeOnOne(t *testing.T) {
	p := newProject(t)
	results := raceAll(8, func(int) result { return p.try("cr", "daemon", "start", "--json") })
	want := p.cr("daemon", "status", "--json")
	for _, r := range results {
		if r.status != 0 || r.stdout != want {
			t.Errorf("got %+v, want %s", r, want)
		}
	}
}

func TestDaemonStartsOverAStaleSocket(t *testing.T) {
	p := newProject(t)
	p.spawnDaemon().kill()
	status := p.daemonStatus()
	if _, err := os.Stat(status.Socket); err != nil || status.Running {
		t.Fatalf("want a socket with no daemon, got %+v and %v", status, err)
	}
	p.cr("create", "--id", "t-a", "Written past the dead socket")
	p.withDaemon().cr("show", "t-a")
}

func TestDaemonThatCannotStartSaysWhy(t *testing.T) {
	p := newProject(t)
	socket := p.daemonStatus().Socket
	p.with("CRUMBS_SOCKET="+filepath.Join(p.dir, strings.Repeat("x", 120))).try("cr", "daemon", "start").mustFail(t, 1, "longer than the system's limit")

	check(t, os.MkdirAll(filepath.Dir(socket), 0o700))
	check(t, os.WriteFile(socket, []byte("precious"), 0o600))
	p.try("cr", "daemon", "start").mustFail(t, 1, socket, "is not a socket")
	check(t, os.Remove(socket))

	p.write(".crumbs/config.yaml", "format: 99\n")
	p.try("cr", "daemon", "start").mustFail(t, 1, "format 99", "upgrade")
	newFolder(t).try("cr", "daemon", "start").mustFail(t, 3, "cr init")
}

func TestDaemonCleansUpOnASignal(t *testing.T) {
	for _, signal := range []syscall.Signal{syscall.SIGTERM, syscall.SIGINT, syscall.SIGHUP} {
		p := newProject(t)
		d := p.spawnDaemon()
		check(t, d.Process.Signal(signal))
		eventually(t, "the daemon exits", d.gone)
		if _, err := os.Lstat(p.daemonStatus().Socket); !d.ProcessState.Success() || !os.IsNotExist(err) {
			t.Errorf("on %v: %v, socket: %v\n%s", signal, d.ProcessState, err, &d.log)
		}
	}
}

func TestDaemonDoesNotPutBackWhatRmIsRemoving(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	p.spawnDaemon()
	p.withDaemon().cr("stats")
	spare := filepath.Join(p.dir, ".crumbs/local/.git/spare/config.yaml")
	check(t, os.Remove(spare))
	check(t, os.Remove(filepath.Join(p.dir, ".crumbs/.gitignore")))
	p.withDaemon().cr("stats")
	if _, err := os.Stat(spare); err == nil {
		t.Error("the daemon wrote into a folder that was being removed")
	}
}

func TestDaemonExitsWhenItHasNothingToServe(t *testing.T) {
	t.Parallel()
	for reason, path := range map[string]func(*project) string{
		"the workspace is gone":  func(p *project) string { return p.dir },
		"the socket was removed": func(p *project) string { return p.daemonStatus().Socket },
	} {
		t.Run(reason, func(t *testing.T) {
			t.Parallel()
			p := newProject(t)
			d := p.spawnDaemon()
			// In one step, since a daemon that has just started may still be settling in.
			check(t, os.Rename(path(p), path(p)+".gone"))
			check(t, os.RemoveAll(path(p)+".gone"))
			eventually(t, "the daemon exits", d.gone)
			if !d.ProcessState.Success() || !strings.Contains(d.log.String(), reason) {
				t.Errorf("%v:\n%s", d.ProcessState, &d.log)
			}
		})
	}
}
