// Package shell runs a shell command so that nothing it starts outlives it.
//
// The command runs below a supervisor, which is this program started again. The
// supervisor holds one end of a pipe, and ends all below it when the command
// exits or the other end closes, as it does even if the caller is killed. On
// Linux it adopts every orphan, so no process can leave. Elsewhere it reaches
// only the command's process group. What the command is for is not known here.
package shell

import (
	"cmp"
	"context"
	"errors"
	"io"
	"os"
	"os/exec"
	"strconv"
	"syscall"
	"time"
)

// TimedOut is the exit status to give a command that ran out of time, as timeout(1) does.
const TimedOut = 124

// Command is a script for sh -c. Any number may run at once.
type Command struct {
	Script string
	Dir    string
	// Env has NAME=value entries that add to the caller's environment, or replace part of it.
	Env []string
	// These are as in exec.Cmd: nil is the null device.
	Stdin          io.Reader
	Stdout, Stderr io.Writer
	// Grace is the time between SIGTERM and SIGKILL. With none, only SIGKILL is sent.
	Grace time.Duration
}

// Run runs the command, and returns once all that it started has ended too. The
// status is the shell's, or 128 plus the signal that killed it. There is an
// error instead if it could not start, or was cut short: by ctx, whose cause is
// then the error, or by a signal to its supervisor.
//
// The program's main function must call Supervise.
func (c Command) Run(ctx context.Context) (status int, err error) {
	if ctx.Err() != nil {
		return 0, context.Cause(ctx)
	}
	cmd, err := c.supervisor()
	if err != nil {
		return 0, err
	}
	lifeline, report, err := start(cmd)
	if err != nil {
		return 0, err
	}
	defer report.Close()
	defer context.AfterFunc(ctx, func() { lifeline.Close() })()
	_ = cmd.Wait() // the outcome is in the report
	lifeline.Close()
	said, err := io.ReadAll(report)
	if status, notNumber := strconv.Atoi(string(said)); notNumber == nil {
		return status, nil
	}
	return 0, cmp.Or(context.Cause(ctx), err, errors.New(cmp.Or(string(said), "its supervisor was killed")))
}

func (c Command) supervisor() (*exec.Cmd, error) {
	self, err := executable()
	if err != nil {
		return nil, err
	}
	sh, err := exec.LookPath("sh")
	if err != nil {
		return nil, err
	}
	// Start would blame the program for a folder that is missing.
	if _, err := os.Stat(cmp.Or(c.Dir, ".")); err != nil {
		return nil, err
	}
	cmd := &exec.Cmd{
		Path: self, Args: []string{outerName, c.Grace.String(), sh, c.Script}, Dir: c.Dir,
		Stdin: c.Stdin, Stdout: c.Stdout, Stderr: c.Stderr,
		// In a group of its own, it survives a signal to the caller's.
		SysProcAttr: &syscall.SysProcAttr{Setpgid: true},
		// A process that is out of reach would hold the output open for ever.
		WaitDelay: time.Second,
	}
	cmd.Env = append(cmd.Environ(), c.Env...)
	return cmd, nil
}

// start starts a supervisor, and returns the caller's ends of its two pipes.
func start(cmd *exec.Cmd) (lifeline, report *os.File, err error) {
	watched, lifeline, err := os.Pipe()
	if err != nil {
		return nil, nil, err
	}
	defer watched.Close()
	report, reporting, err := os.Pipe()
	if err != nil {
		lifeline.Close()
		return nil, nil, err
	}
	defer reporting.Close()
	cmd.ExtraFiles = []*os.File{watched, reporting}
	if err := cmd.Start(); err != nil {
		lifeline.Close()
		report.Close()
		return nil, nil, err
	}
	return lifeline, report, nil
}
