package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// patience bounds every call, so that a hang costs one row and not the run.
const patience = 2 * time.Minute

// bench is one run.
type bench struct {
	options
	results
	ctx     context.Context
	section string
	// dir holds the baselines, the sockets and the projects.
	dir string
	env []string
	// Programs write to files, so that no reader of a pipe competes with them while they are timed.
	stdout, stderr *os.File
	output         []byte
	echo           *exec.Cmd
}

func newBench(ctx context.Context, o options) (b *bench, err error) {
	b = &bench{options: o, ctx: ctx}
	b.bin, err = filepath.Abs(o.bin)
	if err != nil {
		return nil, err
	}
	if _, err := os.Stat(b.cr()); err != nil {
		return nil, fmt.Errorf("%w: run make build first, at the top of the checkout", err)
	}
	b.dir, err = os.MkdirTemp("", "bench")
	if err != nil {
		return nil, err
	}
	b.env = append(slices.DeleteFunc(os.Environ(), func(setting string) bool {
		owner, _, _ := strings.Cut(setting, "_")
		return slices.Contains([]string{"CRUMBS", "BEADS", "BD", "GIT"}, owner)
	}), "XDG_RUNTIME_DIR="+b.dir, "CRUMBS_ACTOR=bench", "BD_ACTOR=bench", "BEADS_AUTO_START_DAEMON=false",
		"GIT_CONFIG_NOSYSTEM=1", "GIT_CONFIG_GLOBAL="+b.path("gitconfig"))
	if err := b.setUp(); err != nil {
		b.close()
		return nil, err
	}
	b.Machine = b.describeMachine()
	return b, nil
}

func (b *bench) setUp() (err error) {
	for _, file := range []**os.File{&b.stdout, &b.stderr} {
		*file, err = os.CreateTemp(b.dir, "output")
		if err != nil {
			return err
		}
	}
	const gitconfig = "[user]\nname = bench\nemail = bench@example.invalid\n[init]\ndefaultBranch = main\n"
	if err := os.WriteFile(b.path("gitconfig"), []byte(gitconfig), 0o666); err != nil {
		return err
	}
	// Built as make builds cr.
	build := exec.CommandContext(b.ctx, "go", "build", "-trimpath", "-ldflags=-s -w", "-o", b.dir, "github.com/crumbs-tracker/crumbs/scripts/bench/baseline/...")
	build.Env = append(os.Environ(), "CGO_ENABLED=0")
	if out, err := build.CombinedOutput(); err != nil {
		return fmt.Errorf("cannot build the baselines: %w: %s", err, out)
	}
	listener, err := net.ListenUnix("unix", &net.UnixAddr{Name: b.path("echo.sock"), Net: "unix"})
	if err != nil {
		return err
	}
	listener.SetUnlinkOnClose(false)
	file, err := listener.File()
	if err != nil {
		return err
	}
	defer file.Close()
	b.echo = b.command(b.ctx, b.dir, b.path("echo"))
	b.echo.ExtraFiles = []*os.File{file}
	return errors.Join(b.echo.Start(), listener.Close())
}

// close leaves no daemon behind, since one whose project is gone exits.
func (b *bench) close() {
	end(b.echo)
	b.stdout.Close()
	b.stderr.Close()
	os.RemoveAll(b.dir)
}

// end kills a program that runs in the background.
func end(cmd *exec.Cmd) {
	if cmd != nil && cmd.Process != nil {
		_, _ = cmd.Process.Kill(), cmd.Wait() // it may be gone already
	}
}

func (b *bench) path(name string) string { return filepath.Join(b.dir, name) }

func (b *bench) cr() string { return filepath.Join(b.bin, "cr") }

// sizesOr returns the sizes that were asked for, or else the usual ones.
func (b *bench) sizesOr(usual ...int) []int {
	if b.sizes != nil {
		return b.sizes
	}
	return usual
}

// command prepares a program. Its arguments may start with NAME=VALUE settings, as in a shell.
func (b *bench) command(ctx context.Context, dir string, args ...string) *exec.Cmd {
	i := slices.IndexFunc(args, func(arg string) bool { return filepath.IsAbs(arg) || !strings.Contains(arg, "=") })
	cmd := exec.CommandContext(ctx, args[i], args[i+1:]...)
	cmd.Dir, cmd.Env = dir, slices.Concat(b.env, args[:i])
	return cmd
}

// run times a program from its start to its exit. The output lasts until the next run.
func (b *bench) run(dir string, args ...string) ([]byte, time.Duration, error) {
	ctx, cancel := context.WithTimeout(b.ctx, patience)
	defer cancel()
	cmd := b.command(ctx, dir, args...)
	cmd.Stdout, cmd.Stderr = b.stdout, b.stderr
	began := time.Now()
	err := cmd.Run()
	took := time.Since(began)
	complaint, errErr := drain(b.stderr, nil)
	if err != nil {
		err = fmt.Errorf("%s: %w: %.300s", strings.Join(cmd.Args, " "), errors.Join(ctx.Err(), err), bytes.TrimSpace(complaint))
	}
	var outErr error
	b.output, outErr = drain(b.stdout, b.output)
	return b.output, took, errors.Join(err, errErr, outErr)
}

// drain moves what was written to file into buf.
func drain(file *os.File, buf []byte) ([]byte, error) {
	size, err := file.Seek(0, io.SeekCurrent)
	buf = slices.Grow(buf[:0], int(size))[:size]
	if err != nil || size == 0 {
		return buf, err
	}
	_, readErr := file.ReadAt(buf, 0)
	_, seekErr := file.Seek(0, io.SeekStart)
	return buf, errors.Join(readErr, seekErr, file.Truncate(0))
}

// script runs programs in turn, and returns their total time.
func (b *bench) script(dir string, lines ...[]string) (total time.Duration, err error) {
	for _, args := range lines {
		_, took, err := b.run(dir, args...)
		total += took
		if err != nil {
			return 0, err
		}
	}
	return total, nil
}

// failed records err, if there is one. The run goes on, and fails at its end.
func (b *bench) failed(what string, err error) bool {
	if err != nil && b.ctx.Err() == nil {
		b.Failures = append(b.Failures, fmt.Sprintf("%s, %s: %v", b.section, what, err))
		fmt.Println("FAILED", b.Failures[len(b.Failures)-1])
	}
	return err != nil
}

func (b *bench) note(text string) {
	b.Notes = append(b.Notes, text)
	fmt.Println(text)
}
