package test

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/crumbs-tracker/crumbs/internal/event"
	"github.com/crumbs-tracker/crumbs/internal/store"
	"github.com/crumbs-tracker/crumbs/internal/workspace"
	"github.com/crumbs-tracker/crumbs/pkg/crumb"
	"github.com/crumbs-tracker/crumbs/pkg/rpc"
)

// suspendable is a project with one issue, t-a, whose daemon the test can suspend.
type suspendable struct {
	*project
	daemon *daemonProcess
	socket string
}

func newSuspendable(t *testing.T) suspendable {
	t.Parallel()
	p := newProject(t)
	p.cr("create", "--id", "t-a", "First")
	return suspendable{p, p.spawnDaemon(), p.daemonStatus().Socket}
}

func (p suspendable) suspend() {
	p.t.Helper()
	check(p.t, p.daemon.Process.Signal(syscall.SIGSTOP))
	_, err := syscall.Wait4(p.daemon.Process.Pid, nil, syscall.WUNTRACED, nil)
	check(p.t, err)
}

// resumeAndStop lets the daemon work through all that was sent to it, which it does before it exits.
func (p suspendable) resumeAndStop() {
	p.t.Helper()
	check(p.t, p.daemon.Process.Signal(syscall.SIGCONT))
	if out := p.cr("daemon", "stop"); !strings.HasPrefix(out, "stopped") {
		p.t.Errorf("the daemon had gone: %s", out)
	}
	<-p.daemon.exited
}

// holdWriteLock keeps every writer out until release is called.
func holdWriteLock(p *project) (release func()) {
	p.t.Helper()
	ws, err := workspace.Find(p.dir)
	check(p.t, err)
	ctx, release := context.WithCancel(p.t.Context())
	held := make(chan error, 2)
	go func() {
		st := store.Open(ws, time.Now)
		defer st.Close()
		held <- st.Append(ctx, func(*store.State) (event.Batch, error) {
			held <- nil
			<-ctx.Done()
			return event.Batch{}, ctx.Err()
		}, nil)
	}()
	check(p.t, <-held)
	return release
}

func TestSuspendedDaemonRunsNoWriteThatWasRefused(t *testing.T) {
	p := newSuspendable(t)
	p.suspend()
	p.try("cr", "claim", "--next", "--label", "later").mustFail(t, 4, "nothing to claim", fmt.Sprint("pid ", p.daemon.Process.Pid))
	p.cr("comment", "add", "t-a", "Once")
	p.direct().cr("update", "t-a", "--label", "later")
	p.resumeAndStop()
	if got := ask[[]crumb.HistoryEntry](p.project, "history", "t-a"); len(got) != 3 {
		t.Errorf("want the creation, the comment and the label, got %d events", len(got))
	}
}

func TestSuspendedDaemonServesOnlyThoseWhoStillWait(t *testing.T) {
	p := newSuspendable(t)
	p.suspend()
	gone := socketDial(t, p.socket, rpc.Lines)
	gone.send(socketRequest(1, "create", `{"id":"t-gone","title":"x","verify":"true"}`))
	check(t, gone.Close())
	notifier := socketDial(t, p.socket, rpc.Lines)
	notifier.send(`{"jsonrpc":"2.0","method":"create","params":{"id":"t-notified","title":"x"}}`)
	check(t, notifier.Close())
	reading := socketDial(t, p.socket, rpc.Lines)
	reading.send(socketRequest(1, "create", `{"id":"t-reading","title":"x"}`))
	check(t, reading.CloseWrite())
	p.resumeAndStop()
	if got := reading.next().String(); got != "1:ok" {
		t.Errorf("the client that closed only its sending half got %s", got)
	}
	p.cr("show", "t-notified", "t-reading")
	p.try("cr", "show", "t-gone").mustFail(t, 3)
}

func TestWriteIsDroppedIfItsClientLeavesWhileTheLockIsHeld(t *testing.T) {
	p := newSuspendable(t)
	release := holdWriteLock(p.project)
	s := socketDial(t, p.socket, rpc.Lines)
	s.send(socketRequest(1, "stats", "{}"), socketRequest(2, "claim", `{"id":"t-a"}`))
	s.next()
	p.daemonStatus() // by when the claim is waiting for the lock
	check(t, s.Close())
	release()
	p.resumeAndStop()
	if got := ask[crumb.View](p.project, "show", "t-a").Status; got != crumb.Open {
		t.Errorf("t-a is %s", got)
	}
}

func TestWriteInDoubtSaysSo(t *testing.T) {
	p := newSuspendable(t)
	p.suspend()
	defer holdWriteLock(p.project)() // as a daemon suspended in mid-write would
	p.try("cr", "claim", "t-a").mustFail(t, 1, "the outcome of claim is unknown")
}

func TestSuspendedDaemonHoldsUpNoWait(t *testing.T) {
	p := newSuspendable(t)
	watch := p.command("cr", "watch")
	stdout, err := watch.StdoutPipe()
	check(t, err)
	watch.Stderr = watch.Stdout
	check(t, watch.Start())
	t.Cleanup(func() { _ = watch.Wait() })
	lines := bufio.NewScanner(stdout)
	await := func(text string) {
		t.Helper()
		for lines.Scan() {
			if strings.Contains(lines.Text(), text) {
				return
			}
		}
		t.Fatalf("watch ended without %q", text)
	}
	// It has subscribed once it reports a change.
	subscribed := make(chan struct{})
	go func() { defer close(subscribed); lines.Scan() }()
	eventually(t, "watch has begun", func() bool {
		p.cr("comment", "add", "t-a", "Anyone there?")
		select {
		case <-subscribed:
			return true
		default:
			return false
		}
	})
	p.suspend()
	waits := [][]string{{"wait", "--ready"}, {"wait", "--ready", "--timeout", "1ms"}}
	for i, r := range raceAll(len(waits), func(i int) result { return p.try("cr", waits[i]...) }) {
		if r.status != 0 || !strings.Contains(r.stdout, "t-a") {
			t.Errorf("cr %q: %+v", waits[i], r)
		}
	}
	await("reset")
	p.direct().cr("create", "--id", "t-b", "Second")
	await("t-b")
}

func TestSuspendedDaemonHoldsUpNoAgent(t *testing.T) {
	p := newSuspendable(t)
	a := mcpStart(p.project)
	a.expect("ready", `{}`, "t-a")
	p.suspend()
	a.expect("claim", `{"next":true}`, "in_progress")
	p.resumeAndStop()
}

func TestSuspendedDaemonIsNamedAndIsNotStoppedLater(t *testing.T) {
	p := newSuspendable(t)
	p.suspend()
	verbs := []string{"status", "start", "stop"}
	for _, r := range raceAll(len(verbs), func(i int) result { return p.try("cr", "daemon", verbs[i]) }) {
		r.mustFail(t, 1, fmt.Sprintf("(pid %d) does not answer", p.daemon.Process.Pid), "kill -CONT")
	}
	check(t, p.daemon.Process.Signal(syscall.SIGCONT))
	p.with("CRUMBS_DAEMON=require").cr("claim", "t-a")
	p.resumeAndStop()
}

func TestSuspendedDaemonWithAFullQueueHoldsUpNothing(t *testing.T) {
	p := newSuspendable(t)
	p.suspend()
	for {
		conn, err := net.Dial("unix", p.socket)
		if errors.Is(err, syscall.ECONNREFUSED) {
			t.Skip("this system refuses a connection to a full queue as it does one to a dead socket")
		} else if errors.Is(err, syscall.EAGAIN) {
			break
		}
		check(t, err)
		check(t, conn.Close())
	}
	p.cr("claim", "t-a")
	p.try("cr", "daemon", "status").mustFail(t, 1, "does not answer")
}

func TestGoClientGivesUpOnASuspendedDaemon(t *testing.T) {
	p := newSuspendable(t)
	calls := []func(*rpc.Client) error{
		func(c *rpc.Client) error {
			_, err := rpc.Wait.Call(t.Context(), c, &rpc.WaitParams{Ready: true})
			return err
		},
		func(c *rpc.Client) error {
			_, err := c.Subscribe(t.Context(), &rpc.SubscribeParams{})
			return err
		},
		func(c *rpc.Client) error { // more than the socket holds
			_, err := rpc.Create.Call(t.Context(), c, &rpc.CreateParams{Content: rpc.Content{Notes: new(strings.Repeat("x", 4<<20))}})
			return err
		},
	}
	p.suspend()
	for i, err := range raceAll(len(calls), func(i int) error {
		client, err := rpc.Dial(p.socket)
		if err != nil {
			return err
		}
		defer client.Close()
		return calls[i](client)
	}) {
		if !errors.Is(err, rpc.ErrSilent) || !errors.Is(err, rpc.ErrConnection) {
			t.Errorf("call %d: %v", i, err)
		}
	}
}

func TestGoClientTakesNoOtherDaemonForItsOwn(t *testing.T) {
	p := newSuspendable(t)
	client, err := rpc.Dial(p.socket)
	check(t, err)
	defer client.Close()
	p.suspend()
	check(t, os.RemoveAll(filepath.Dir(p.socket)))
	p.spawnDaemon()
	if _, err := rpc.Stats.Call(t.Context(), client, nil); !errors.Is(err, rpc.ErrSilent) {
		t.Errorf("got %v", err)
	}
}

func TestGoClientWaitsForASlowDaemon(t *testing.T) {
	t.Parallel()
	dir, err := os.MkdirTemp("/tmp", "crumbs-slow-") // short enough for a socket
	check(t, err)
	defer os.RemoveAll(dir)
	listener, err := net.Listen("unix", filepath.Join(dir, "socket"))
	check(t, err)
	t.Cleanup(func() { _ = listener.Close() })
	client, err := rpc.Dial(listener.Addr().String())
	check(t, err)
	defer client.Close()
	slow, err := listener.Accept()
	check(t, err)
	defer slow.Close()
	// Three probes take longer than the client would give a daemon that answered none.
	go func() {
		for range 3 {
			probe, err := listener.Accept()
			if err != nil {
				return
			}
			defer probe.Close()
			fmt.Fprintln(probe, `{"jsonrpc":"2.0","id":1,"result":{}}`) //nolint:errcheck // the call would fail
		}
		fmt.Fprintln(slow, `{"jsonrpc":"2.0","id":1,"result":{"version":"slow"}}`) //nolint:errcheck // the call would fail
	}()
	if got, err := rpc.Version.Call(t.Context(), client, nil); err != nil || got.Version != "slow" {
		t.Errorf("got %+v and %v", got, err)
	}
}
