package shell

import (
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"syscall"
	"time"
)

// A supervisor knows itself by the name that it is started under. There are
// two, one below the other, so that if either is killed the other cleans up:
// a script that signals $PPID to stop its caller hits the inner one.
const (
	outerName = "shell-supervisor"
	innerName = "shell-parent"
)

// The supervisors' ends of the pipes.
const (
	lifelineFD = 3
	reportFD   = 4
)

// Supervise returns at once, unless this process was started by Run. Then it does that work and exits.
func Supervise() {
	if len(os.Args) != 4 || os.Args[0] != outerName && os.Args[0] != innerName {
		return
	}
	syscall.CloseOnExec(lifelineFD)
	syscall.CloseOnExec(reportFD)
	report := os.NewFile(reportFD, "report")
	if err := supervise(report, os.Args[0] == outerName, os.Args[1:]); err != nil {
		_, _ = fmt.Fprint(report, err) // the caller may be dead
	}
	os.Exit(0)
}

// supervise runs the inner supervisor or the shell. args are the grace, the shell's path and the script.
func supervise(report io.Writer, outer bool, args []string) error {
	grace, err := time.ParseDuration(args[0])
	if err != nil {
		return err
	}
	if err := adoptOrphans(); err != nil {
		return fmt.Errorf("cannot keep hold of the processes that it would start: %w", err)
	}
	stop, exited := make(chan os.Signal, 1), make(chan os.Signal, 1)
	signal.Notify(stop, syscall.SIGINT, syscall.SIGTERM, syscall.SIGHUP)
	signal.Notify(exited, syscall.SIGCHLD)
	go func() {
		_, _ = io.Copy(io.Discard, os.NewFile(lifelineFD, "lifeline")) // however it ends, the caller is no longer waiting
		stop <- syscall.SIGHUP
	}()

	path, argv, files := args[1], []string{"sh", "-c", "--", args[2]}, []uintptr{0, 1, 2}
	if outer {
		if path, err = executable(); err != nil {
			return err
		}
		argv, files = append([]string{innerName}, args...), append(files, lifelineFD, reportFD)
	}
	child, err := syscall.ForkExec(path, argv, &syscall.ProcAttr{Env: os.Environ(), Files: files, Sys: &syscall.SysProcAttr{Setpgid: true}})
	if err != nil {
		return fmt.Errorf("cannot start %s: %w", path, err)
	}
	defer sweep(child, grace)
	status, err := await(child, stop, exited)
	if outer {
		return nil // the inner one reports
	}
	if err == nil {
		_, _ = fmt.Fprint(report, status) // the caller may be dead
	}
	return err
}

// await returns the child's exit status, and meanwhile reaps the orphans that exit.
func await(child int, stop, exited <-chan os.Signal) (int, error) {
	for {
		select {
		case sig := <-stop:
			return 0, errors.New(sig.String() + " signal received")
		case <-exited:
		}
		switch ended, _ := reap(child); {
		case ended == nil || len(stop) > 0:
		case ended.Signaled():
			return 128 + int(ended.Signal()), nil
		default:
			return ended.ExitStatus(), nil
		}
	}
}

// reap collects the children that have exited. It returns how the given one
// ended, if it is among them, and whether any child is left.
func reap(child int) (ended *syscall.WaitStatus, left bool) {
	for {
		var status syscall.WaitStatus
		pid, err := syscall.Wait4(-1, &status, syscall.WNOHANG, nil)
		if pid <= 0 {
			return ended, !errors.Is(err, syscall.ECHILD)
		}
		if pid == child {
			ended = &status
		}
	}
}
