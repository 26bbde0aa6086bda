package test

import (
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// After an upgrade the old daemon is still running. cr does without it, doctor says so, and a start replaces it.
func TestDoctorFindsADaemonOfAnotherVersion(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	old := t.TempDir()
	build := exec.Command("go", "build", "-o", old, "-ldflags", "-s -w -X github.com/crumbs-tracker/crumbs/internal/build.version=v0-old", "../cmd/cr", "../cmd/crumbsd")
	if out, err := build.CombinedOutput(); err != nil {
		t.Fatalf("go build: %v\n%s", err, out)
	}
	p.run(filepath.Join(old, "cr"), "daemon", "start")
	if out := p.cr("doctor"); !strings.Contains(out, "warning\tDAEMON\tthe daemon is version v0-old") || !strings.Contains(out, "cr daemon start") {
		t.Errorf("doctor said %q", out)
	}
	p.cr("create", "--id", "t-a", "Written past the old daemon")
	p.with("CRUMBS_DAEMON=require").try("cr", "show", "t-a").mustFail(t, 1, "v0-old")

	p = p.withDaemon()
	p.cr("show", "t-a")
	if p.cr("doctor") != "ok\n" {
		t.Errorf("after the start, doctor said %q", p.cr("doctor"))
	}
}
