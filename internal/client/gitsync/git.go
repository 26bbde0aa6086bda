// Package gitsync carries the logs between clones on a branch of their own.
//
// A sync is a set union: it absorbs the lines that only the branch has, and
// pushes a commit with those that only the logs have. A push names the tip that it
// replaces, so it is a compare-and-swap. Only git's plumbing runs, which leaves HEAD, the index,
// the work tree and the stash alone, and no lock on the store is held meanwhile.
package gitsync

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"slices"
	"strings"
	"syscall"
	"time"

	"golang.org/x/term"

	"github.com/crumbs-tracker/crumbs/pkg/crumb"
)

// git runs the git program in one folder.
type git struct {
	dir string
	env []string
	// detach takes git off the terminal, where ssh would otherwise prompt.
	detach bool
	// progress, if not nil, gets each line of git's own progress display.
	progress func(string)
}

func newGit(dir string, progress func(string)) *git {
	// A hook inherits these, and they would point git at another repository, or at a part of this one.
	inherited := []string{
		"GIT_DIR", "GIT_COMMON_DIR", "GIT_WORK_TREE", "GIT_IMPLICIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_PREFIX", "GIT_OBJECT_DIRECTORY",
		"GIT_ALTERNATE_OBJECT_DIRECTORIES", "GIT_QUARANTINE_PATH", "GIT_SHALLOW_FILE", "GIT_GRAFT_FILE", "GIT_CONFIG",
	}
	g := &git{dir: dir, progress: progress, env: slices.DeleteFunc(os.Environ(), func(entry string) bool {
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

// Unattended runs git as a sync does, with no hook and no prompt, and returns what it prints, also if it fails. It is
// in a session of its own, so that a signal to the caller's group does not cut it short and leave its locks behind.
func Unattended(ctx context.Context, dir string, env []string, stdin io.Reader, args ...string) (string, error) {
	g := newGit(dir, nil)
	g.env, g.detach = slices.Concat(g.env, noPrompts(), env), true
	return g.run(ctx, stdin, args...)
}

func (g *git) command(ctx context.Context, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, "git", slices.Concat([]string{"-c", "core.hooksPath=/dev/null", "-c", "core.fsmonitor=false"}, args)...)
	cmd.Dir, cmd.Env, cmd.SysProcAttr = g.dir, g.env, &syscall.SysProcAttr{Setsid: g.detach}
	// Git removes its lock files on SIGTERM. A shared ssh connection can outlive it and hold its stderr open.
	cmd.Cancel, cmd.WaitDelay = func() error { return cmd.Process.Signal(syscall.SIGTERM) }, time.Second
	return cmd
}

// run returns what git prints. If git fails, the error is git's own message.
func (g *git) run(ctx context.Context, stdin io.Reader, args ...string) (string, error) {
	var stdout strings.Builder
	stderr := &messages{progress: g.progress}
	cmd := g.command(ctx, args...)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = stdin, &stdout, stderr
	if err := cmd.Run(); err != nil && !errors.Is(err, exec.ErrWaitDelay) {
		return stdout.String(), stderr.explain(err)
	}
	return stdout.String(), nil
}

// Head returns the commit that the work tree of dir is on, or "" if there is no git or no commit yet.
func Head(ctx context.Context, dir string) string {
	out, _ := newGit(dir, nil).run(ctx, nil, "rev-parse", "--quiet", "--verify", "HEAD")
	if commit := strings.TrimSpace(out); crumb.IsCommit(commit) {
		return commit
	}
	return ""
}

// verbosity is the flag for a fetch or a push.
func (g *git) verbosity() string {
	if g.progress != nil {
		return "--progress"
	}
	return "--quiet"
}

// messages collects git's stderr, less the lines that a carriage return overwrites.
type messages struct {
	text     []byte
	progress func(string)
}

func (m *messages) Write(p []byte) (int, error) {
	for _, c := range p {
		if start := len(m.text) - 1; start >= 0 && m.text[start] == '\r' && c != '\n' {
			start = bytes.LastIndexByte(m.text, '\n') + 1
			if m.progress != nil {
				m.progress(strings.TrimSpace(string(m.text[start:])))
			}
			m.text = m.text[:start]
		}
		m.text = append(m.text, c)
	}
	return len(p), nil
}

func (m *messages) explain(err error) error {
	var lines []string
	for line := range strings.Lines(string(m.text)) {
		if line = strings.TrimSpace(line); line != "" && !isChatter(line) {
			lines = append(lines, line)
		}
	}
	if len(lines) == 0 {
		return fmt.Errorf("git: %w", err)
	}
	return errors.New(strings.Join(lines, "\n"))
}

// isChatter picks out what is left of the progress display, and advice that is meant for code branches.
func isChatter(line string) bool {
	line = strings.TrimPrefix(line, "remote: ")
	return strings.HasSuffix(line, ", done.") || strings.Contains(line, "), pack-reused ") ||
		strings.HasPrefix(line, "Delta compression using ") || strings.HasPrefix(line, "hint:")
}
