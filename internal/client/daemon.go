package client

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"time"

	"github.com/crumbs-tracker/crumbs/internal/build"
	"github.com/crumbs-tracker/crumbs/internal/request"
	"github.com/crumbs-tracker/crumbs/pkg/crumb"
	"github.com/crumbs-tracker/crumbs/pkg/rpc"
)

// handoverPatience is how long a daemon may take to make way for another.
const handoverPatience = 5 * time.Second

const silentHint = "if it is suspended, resume it with kill -CONT, or end it with kill -KILL, which loses nothing"

// DaemonStatus asks the workspace's daemon about itself. No daemon is no error.
func (c *Client) DaemonStatus(ctx context.Context) (rpc.DaemonStatus, error) {
	return c.control(ctx, (*rpc.Client).Status)
}

// StopDaemon stops the daemon, if one runs. It asks over the socket and sends
// no signal, so it can never hit a process that has inherited an old pid.
func (c *Client) StopDaemon(ctx context.Context) (rpc.DaemonStatus, error) {
	return c.control(ctx, (*rpc.Client).Stop)
}

func (c *Client) control(ctx context.Context, ask func(*rpc.Client, context.Context) (rpc.DaemonStatus, error)) (rpc.DaemonStatus, error) {
	ws, err := c.Workspace()
	if err != nil {
		return rpc.DaemonStatus{}, err
	}
	absent := rpc.DaemonStatus{Socket: ws.Socket().Path, Store: ws.Dir()}
	conn, err := dial(ws)
	if errors.Is(err, syscall.EAGAIN) {
		return absent, crumb.Errorf(crumb.Failure, "crumbsd does not answer on %s: its queue of connections is full", absent.Socket).WithHint(silentHint)
	} else if conn == nil { // that nothing listens is the answer
		return absent, nil
	}
	defer conn.Close()
	status, err := ask(conn, ctx)
	if errors.Is(err, rpc.ErrSilent) {
		return absent, crumb.AsError(err).WithHint(silentHint)
	} else if errors.Is(err, rpc.ErrConnection) && ctx.Err() == nil {
		return absent, nil
	}
	return status, err
}

// StartDaemon returns once a daemon of this build answers, and says whether it
// had to start one. A daemon of another build is replaced.
func (c *Client) StartDaemon(ctx context.Context) (status rpc.DaemonStatus, started bool, err error) {
	if err := c.Seed(ctx); err != nil {
		return status, false, err
	}
	status, err = c.DaemonStatus(ctx)
	if err != nil || status.Running && *status.Version == build.Version() {
		return status, false, err
	}
	if status.Running {
		if _, err := c.StopDaemon(ctx); err != nil {
			return status, false, err
		}
	}
	// Another daemon may hold the lock while it starts or stops: then either it answers soon, or we get our turn.
	for deadline := time.Now().Add(handoverPatience); ; {
		status, err = c.spawn(ctx)
		if !crumb.IsKind(err, crumb.Conflict) || time.Now().After(deadline) {
			return status, err == nil, err
		}
		if err := request.Pause(ctx, 20*time.Millisecond); err != nil {
			return status, false, err
		}
	}
}

// spawn runs crumbsd in the background, and waits until a daemon answers or it exits.
func (c *Client) spawn(ctx context.Context) (status rpc.DaemonStatus, err error) {
	socket := c.ws.Socket()
	if err := socket.Prepare(); err != nil {
		return status, fmt.Errorf("cannot start the daemon: %w", err)
	}
	log, err := os.OpenFile(socket.LogPath(), os.O_CREATE|os.O_WRONLY|os.O_TRUNC|os.O_APPEND|syscall.O_NOFOLLOW, 0o600)
	if err != nil {
		return status, fmt.Errorf("cannot start the daemon: %w", err)
	}
	defer log.Close()
	cmd := exec.CommandContext(context.WithoutCancel(ctx), daemonProgram(), "-C", c.ws.Tree)
	cmd.Stderr, cmd.SysProcAttr = log, &syscall.SysProcAttr{Setsid: true}
	if err := cmd.Start(); err != nil {
		return status, crumb.Errorf(crumb.Failure, "cannot start the daemon: %v", err).WithHint("install crumbsd beside cr, or on the PATH")
	}
	exited := make(chan error, 1)
	go func() { exited <- cmd.Wait() }()
	for began := time.Now(); ; {
		var failure error
		select {
		case <-ctx.Done():
			return status, context.Cause(ctx)
		case err := <-exited:
			failure = startFailure(err, socket.LogPath())
		case <-time.After(time.Since(began)/50 + 200*time.Microsecond):
		}
		status, err = c.DaemonStatus(ctx)
		if status.Running {
			return status, nil
		} else if err != nil || failure != nil {
			return status, errors.Join(failure, err)
		}
	}
}

// daemonProgram prefers the crumbsd that was installed with this program.
func daemonProgram() string {
	if self, err := os.Executable(); err == nil {
		if beside, err := exec.LookPath(filepath.Join(filepath.Dir(self), "crumbsd")); err == nil {
			return beside
		}
	}
	return "crumbsd"
}

// startFailure gives the daemon's own last words as the cause.
func startFailure(err error, logPath string) error {
	log, _ := os.ReadFile(logPath) // without it, the exit status must do
	failure := crumb.Errorf(crumb.Failure, "the daemon stopped as it started (%v)", err).WithHint("see its log: %s", logPath)
	if i := bytes.LastIndex(log, []byte("crumbsd: ")); i >= 0 {
		message, hint, _ := strings.Cut(string(log[i+len("crumbsd: "):]), "\n")
		failure.Message, failure.Hint = "cannot start the daemon: "+message, strings.TrimSpace(hint)
	}
	if exit, ok := errors.AsType[*exec.ExitError](err); ok && exit.ExitCode() == crumb.Conflict.ExitStatus() {
		failure.Kind = crumb.Conflict
	}
	return failure
}
