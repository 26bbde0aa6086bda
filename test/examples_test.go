package test

import (
	"bufio"
	"errors"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/crumbs-tracker/crumbs/pkg/crumb"
)

func TestExamplePythonLoopsShareThePlan(t *testing.T) {
	if _, err := exec.LookPath("python3"); err != nil {
		t.Skip(err)
	}
	loop, err := filepath.Abs("../examples/python/loop.py")
	check(t, err)
	p := newProject(t).withDaemon()
	p.cr("create", "--id", "t-f", "--type", "feature", "Feature")
	p.cr("create", "--parent", "t-f", "First")
	p.cr("create", "--parent", "t-f", "Second", "--depends-on", "t-f.1", "--verify", "touch gate-ran")
	p.cr("create", "--id", "t-bad", "Cannot pass", "--verify", "false")
	results := make(chan result)
	for _, name := range []string{"one", "two"} {
		go func() { results <- p.try("python3", loop, name, "200ms") }()
	}
	a, b := <-results, <-results
	if out := a.stdout + b.stdout; a.status != 0 || b.status != 0 || strings.Count(out, "attempt 1 needs_changes") != 4 || strings.Count(out, "attempt 2 approved") != 4 {
		t.Fatalf("%+v\n%+v", a, b)
	}
	if left := ask[[]crumb.View](p, "list"); len(left) != 1 || left[0].ID != "t-bad" || left[0].Status != crumb.Blocked {
		t.Errorf("unfinished: %+v", left)
	}
	if history := p.read("gate-ran") + p.cr("phase", "history", "t-f.2", "--json"); !strings.Contains(history, "Fix: Empty input") {
		t.Errorf("the rework did not get the review: %s", history)
	}
}

func TestExampleGoProgramFollowsReadyWork(t *testing.T) {
	program := filepath.Join(t.TempDir(), "follow")
	check(t, exec.Command("go", "build", "-ldflags", "-s -w", "-o", program, "../examples/follow").Run())
	p, _ := socketProject(t)
	p.cr("create", "--id", "t-b", "Second", "--depends-on", "t-a")
	cmd := p.command(program)
	out, err := cmd.StdoutPipe()
	check(t, errors.Join(err, cmd.Start()))
	t.Cleanup(func() { _ = cmd.Wait() })
	lines := bufio.NewScanner(out)
	for _, want := range []string{`ready: t-a "First"`, `now ready: t-b "Second"`} {
		lines.Scan()
		if lines.Text() != want {
			t.Fatalf("got %q, want %q", lines.Text(), want)
		}
		p.cr("close", "t-a")
	}
}
