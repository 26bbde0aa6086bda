package shell_test

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/crumbs-tracker/crumbs/internal/client/shell"
)

func TestMain(m *testing.M) {
	shell.Supervise()
	os.Exit(m.Run())
}

func TestCommandGetsItsInputAndGivesItsStatus(t *testing.T) {
	dir := t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, "file"), []byte("here"), 0o666); err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct {
		script, stdout, stderr string
		status                 int
	}{
		{`cat - file; echo " $EXTRA $HOME"; echo oops >&2; exit 3`, "in here extra other\n", "oops\n", 3},
		{`kill -KILL $$`, "", "", 137},
		{`kill 0`, "", "", 143},
		{`for fd in 3 4; do (echo 9 >&$fd) 2>/dev/null && echo open; (: <&$fd) 2>/dev/null && echo open; done; true`, "", "", 0},
	} {
		t.Run(c.script, func(t *testing.T) {
			t.Parallel()
			var stdout, stderr strings.Builder
			status, err := shell.Command{
				Script: c.script, Dir: dir, Env: []string{"EXTRA=extra", "HOME=other"}, Stdin: strings.NewReader("in "), Stdout: &stdout, Stderr: &stderr,
			}.Run(t.Context())
			if err != nil || status != c.status || stdout.String() != c.stdout || stderr.String() != c.stderr {
				t.Errorf("got %d, %v, %q and %q, want %+v", status, err, &stdout, &stderr, c)
			}
		})
	}
}

func TestCommandInAMissingFolderNamesIt(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "missing")
	if _, err := (shell.Command{Script: "true", Dir: dir}).Run(t.Context()); !strings.Contains(fmt.Sprint(err), dir) {
		t.Errorf("got %v", err)
	}
}

// running is a command that has printed its first line.
type running struct {
	first  string
	input  *os.File
	cancel context.CancelFunc
	// finish returns the rest of the output, which ends only when no process holds it open.
	finish func() (output string, status int, err error)
}

func begin(t *testing.T, script string, grace time.Duration) running {
	t.Helper()
	stdin, input, err1 := os.Pipe()
	output, stdout, err2 := os.Pipe()
	if err := errors.Join(err1, err2, output.SetDeadline(time.Now().Add(time.Minute))); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _, _, _ = stdin.Close(), input.Close(), output.Close() })
	ctx, cancel := context.WithCancel(t.Context())
	status, done := 0, make(chan error, 1)
	go func() {
		defer stdout.Close()
		var err error
		status, err = shell.Command{Script: script, Stdin: stdin, Stdout: stdout, Grace: grace}.Run(ctx)
		done <- err
	}()
	lines := bufio.NewReader(output)
	first, err := lines.ReadString('\n')
	if err != nil {
		t.Fatal(err)
	}
	return running{strings.TrimSpace(first), input, cancel, func() (string, int, error) {
		rest, err := io.ReadAll(lines)
		if err != nil {
			t.Fatalf("a process was left behind: %v", err)
		}
		err = <-done
		return string(rest), status, err
	}}
}

func TestGraceLetsACommandCleanUpButNotStay(t *testing.T) {
	polite := begin(t, `trap 'echo cleaned; exit' TERM; echo up; read line`, time.Hour)
	deaf := begin(t, `trap '' TERM; echo up; sleep 100`, 50*time.Millisecond)
	for want, r := range map[string]running{"cleaned\n": polite, "": deaf} {
		r.cancel()
		if output, _, err := r.finish(); output != want || !errors.Is(err, context.Canceled) {
			t.Errorf("got %q and %v, want %q", output, err, want)
		}
	}
}

func TestEndingOneCommandLeavesAnotherAlone(t *testing.T) {
	first, second := begin(t, `sleep 100 & echo up; wait`, 0), begin(t, `sleep 100 & echo up; read line; kill -0 $! && echo alive`, 0)
	first.cancel()
	if _, _, err := first.finish(); !errors.Is(err, context.Canceled) {
		t.Errorf("the first gave %v", err)
	}
	second.input.Close()
	if output, status, err := second.finish(); output != "alive\n" || status != 0 || err != nil {
		t.Errorf("the second gave %q, %d and %v", output, status, err)
	}
}
