// Package git runs the git program, for sync, the runner and whatever else asks about a repository.
//
// None of the repository's hooks runs, a caller that is itself a hook gets the
// same answers, and a failure is git's own message. It knows nothing of issues.
package git

import (
	"cmp"
	"context"
	"errors"
	"io"
	"iter"
	"os"
	"os/exec"
	"slices"
	"strings"
	"syscall"
	"time"

	"golang.org/x/term"
)

// Program is git, in one folder. Once it is set up, any number of goroutines may run it.
type Program struct {
	dir string
	env []string
	// config has the options that set something for each command.
	config []string
	// detach takes git off the terminal, where ssh would otherwise prompt.
	detach bool
	// progress, if not nil, gets each line of git's own progress display.
	progress func(string)
}

// New returns a git that may prompt, if there is a terminal. progress may be nil.
func New(dir string, progress func(string)) *Program {
	// A hook inherits these, and they would point git at another repository, or at a part of this one.
	inherited := []string{
		"GIT_DIR", "GIT_COMMON_DIR", "GIT_WORK_TREE", "GIT_IMPLICIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_PREFIX", "GIT_OBJECT_DIRECTORY",
		"GIT_ALTERNATE_OBJECT_DIRECTORIES", "GIT_QUARANTINE_PATH", "GIT_SHALLOW_FILE", "GIT_GRAFT_FILE", "GIT_CONFIG",
	}
	g := &Program{dir: dir, progress: progress, env: slices.DeleteFunc(os.Environ(), func(entry string) bool {
		name, _, _ := strings.Cut(entry, "=")
		return slices.Contains(inherited, name)
	})}
	// Only its wording tells a missing branch from a missing remote.
	g.env = append(g.env, "LC_ALL=C", "GIT_OPTIONAL_LOCKS=0")
	if term.IsTerminal(int(os.Stdin.Fd())) && term.IsTerminal(int(os.Stderr.Fd())) {
		return g
	}
	g.env = append(g.env, noPrompts()...)
	// With no terminal to leave, git stays in our process group, and so ends with it.
	if tty, err := os.Open("/dev/tty"); err == nil {
		tty.Close()
		g.detach = true
	}
	return g
}

func noPrompts() []string {
	return []string{"GIT_TERMINAL_PROMPT=0", "GCM_INTERACTIVE=never", "SSH_ASKPASS_REQUIRE=" + cmp.Or(os.Getenv("SSH_ASKPASS_REQUIRE"), "never")}
}

// Unattended returns a git that never prompts. It runs in a session of its own,
// so that a signal to the caller's group does not cut it short and leave its locks behind.
func Unattended(dir string) *Program {
	g := New(dir, nil)
	g.env, g.detach = append(g.env, noPrompts()...), true
	return g
}

// Setenv adds NAME=value entries to the environment.
func (g *Program) Setenv(entries ...string) { g.env = slices.Concat(g.env, entries) }

// In returns the same git in another folder.
func (g *Program) In(dir string) *Program {
	other := *g
	other.dir = dir
	return &other
}

// With returns the same git, with KEY=value settings that override the repository's.
func (g *Program) With(settings ...string) *Program {
	other := *g
	for _, setting := range settings {
		other.config = slices.Concat(other.config, []string{"-c", setting})
	}
	return &other
}

func (g *Program) command(ctx context.Context, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, "git", slices.Concat([]string{"-c", "core.hooksPath=/dev/null", "-c", "core.fsmonitor=false"}, g.config, args)...)
	cmd.Dir, cmd.Env, cmd.SysProcAttr = g.dir, g.env, &syscall.SysProcAttr{Setsid: g.detach}
	// Git removes its lock files on SIGTERM. A shared ssh connection can outlive it and hold its stderr open.
	cmd.Cancel, cmd.WaitDelay = func() error { return cmd.Process.Signal(syscall.SIGTERM) }, time.Second
	return cmd
}

// Run returns what git prints, also if it fails. Then the error is git's own message.
func (g *Program) Run(ctx context.Context, stdin io.Reader, args ...string) (string, error) {
	var stdout strings.Builder
	stderr := &messages{progress: g.progress}
	cmd := g.command(ctx, args...)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = stdin, &stdout, stderr
	if err := cmd.Run(); err != nil && !errors.Is(err, exec.ErrWaitDelay) {
		return stdout.String(), stderr.explain(err)
	}
	return stdout.String(), nil
}

// Fields yields what a command has printed under -z.
func Fields(out string) iter.Seq[string] {
	return strings.FieldsFuncSeq(out, func(r rune) bool { return r == 0 })
}
