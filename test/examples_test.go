package test

import (
	"bufio"
	"errors"
	"os/exec"
	"path/filepath"
	"testing"
)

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
