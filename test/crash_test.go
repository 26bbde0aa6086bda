package test

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"net"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/crumbs-tracker/crumbs/pkg/crumb"
	"github.com/crumbs-tracker/crumbs/pkg/rpc"
)

// daemonProcess is a crumbsd that runs in the foreground, as the test's own child.
type daemonProcess struct {
	*exec.Cmd
	// log and ProcessState may be read once exited is closed.
	log    bytes.Buffer
	exited chan struct{}
}

// spawnDaemon runs crumbsd, and returns once it answers or has exited.
func (p *project) spawnDaemon() *daemonProcess {
	p.t.Helper()
	d := &daemonProcess{Cmd: p.command("crumbsd"), exited: make(chan struct{})}
	d.Stderr = &d.log
	check(p.t, d.Start())
	go func() { _ = d.Wait(); close(d.exited) }()
	eventually(p.t, "the daemon answers", func() bool {
		return d.gone() || strings.Contains(p.try("cr", "daemon", "status").stdout, fmt.Sprintf("pid %d,", d.Process.Pid))
	})
	return d
}

func (d *daemonProcess) gone() bool {
	select {
	case <-d.exited:
		return true
	default:
		return false
	}
}

func (d *daemonProcess) kill() {
	_ = d.Process.Kill() // it may have exited already
	<-d.exited
}

// crashLedger knows which writes were acknowledged. Each write creates an issue
// with an edge, which takes two logs and so can be caught half done.
type crashLedger struct {
	mu    sync.Mutex
	tried int
	// ids are those of the acknowledged issues, by title, and latest is the last of them.
	ids    map[string]string
	latest string
}

const crashAnchor = "t-anchor"

func newCrashLedger(p *project) *crashLedger {
	p.t.Helper()
	p.cr("create", "--id", crashAnchor, "--type", "chore", "Anchor")
	return &crashLedger{ids: map[string]string{}, latest: crashAnchor}
}

// write makes one write, and kills its cr after the given time unless that is 0.
func (l *crashLedger) write(p *project, killAfter time.Duration) result {
	l.mu.Lock()
	l.tried++
	title := fmt.Sprint("Write ", l.tried)
	l.mu.Unlock()
	var stdout, stderr bytes.Buffer
	cmd := p.command("cr", "create", title, "--depends-on", crashAnchor)
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	if err := cmd.Start(); err != nil {
		return result{stderr: err.Error(), status: -1}
	}
	if killAfter > 0 {
		defer time.AfterFunc(killAfter, func() { _ = cmd.Process.Kill() }).Stop()
	}
	_ = cmd.Wait() // the status says it all
	// An id that was printed is a promise, even if cr was killed straight after.
	if id, _, printed := strings.Cut(stdout.String(), "\t"); printed {
		l.mu.Lock()
		l.ids[title], l.latest = id, id
		l.mu.Unlock()
	}
	return result{stdout.String(), stderr.String(), cmd.ProcessState.ExitCode()}
}

// verify checks that each acknowledged write is there, and that no write is there twice or in part.
func (l *crashLedger) verify(p *project) {
	p.t.Helper()
	found := map[string]string{}
	for _, v := range ask[[]crumb.View](p, "list", "--type", "task", "--fields", "id,title,blocked_by") {
		if other, twice := found[v.Title]; twice {
			p.t.Errorf("%q is there twice, as %s and %s", v.Title, other, v.ID)
		}
		found[v.Title] = v.ID
		if !slices.Equal(v.BlockedBy, []string{crashAnchor}) {
			p.t.Errorf("%q is there without its edge", v.Title)
		}
	}
	for title, id := range l.ids {
		if found[title] != id {
			p.t.Errorf("%q was acknowledged as %s, and is now %q", title, id, found[title])
		}
	}
	p.t.Logf("%d writes tried, %d acknowledged, %d landed", l.tried, len(l.ids), len(found))
}

func TestKillingCrLosesNoWriteAndLeavesNoLock(t *testing.T) {
	inBothModes(t, func(t *testing.T, enter func(*project) *project) {
		p := enter(newProject(t))
		ledger := newCrashLedger(p)
		killed := raceAll(4, func(worker int) (killed int) {
			random := rand.New(rand.NewPCG(2, uint64(worker)))
			// A busy machine makes the timers late, so it goes on until enough have been in time.
			for round := 0; round < 6 || killed < 3 && round < 300; round++ {
				// The kills are spread over as long as a whole write takes on this machine.
				began := time.Now()
				if r := ledger.write(p, 0); r.status != 0 {
					t.Errorf("a write after a kill exited %d: %s", r.status, r.stderr)
				}
				took := time.Since(began)
				for range 6 {
					if ledger.write(p, 1+time.Duration(random.Int64N(int64(took)))).status != 0 {
						killed++
					}
				}
			}
			return killed
		})
		if slices.Max(killed) == 0 {
			t.Error("no kill came in time, so nothing was tested")
		}
		ledger.verify(p)
		ledger.verify(p.direct())
	})
}

func TestKillingTheDaemonFailsNoWrite(t *testing.T) {
	p := newProject(t)
	ledger := newCrashLedger(p)
	var (
		writers sync.WaitGroup
		done    atomic.Bool
	)
	defer writers.Wait()
	defer done.Store(true)
	for range 4 {
		writers.Go(func() {
			for !done.Load() {
				if r := ledger.write(p, 0); r.status != 0 {
					t.Errorf("a write exited %d: %s", r.status, r.stderr)
				}
			}
		})
	}
	random := rand.New(rand.NewPCG(3, 0))
	for range 12 {
		d := p.spawnDaemon()
		if d.gone() {
			t.Fatalf("a daemon could not follow one that was killed: %s", &d.log)
		}
		time.AfterFunc(time.Duration(random.Int64N(int64(30*time.Millisecond))), d.kill)
		<-d.exited
	}
	done.Store(true)
	writers.Wait()
	ledger.verify(p.direct())
	ledger.verify(p.withDaemon())
}

// crashProxy stands between cr and the daemon, and hangs up on every call: at once
// if keep is negative, and else when the daemon has acted, after that many bytes of its reply.
func crashProxy(p *project, keep int) (through *project, calls *atomic.Int32) {
	p.t.Helper()
	socket, calls := p.daemonStatus().Socket, new(atomic.Int32)
	path := filepath.Join(filepath.Dir(socket), "proxy")
	listener, err := net.Listen("unix", path)
	check(p.t, err)
	p.t.Cleanup(func() { _ = listener.Close() })
	relay := func(client net.Conn) error {
		defer client.Close()
		request, err := rpc.NewReader(client, 1<<20).Read()
		if bytes.Contains(request, []byte(rpc.StatusMethod)) { // a probe, on a slow machine
			return nil
		}
		calls.Add(1)
		if err != nil || keep < 0 {
			return err
		}
		daemon, err := net.Dial("unix", socket)
		if err != nil {
			return err
		}
		defer daemon.Close()
		if _, err := rpc.Headers.Frame(rpc.JSON{request}).WriteTo(daemon); err != nil {
			return err
		}
		reply := make([]byte, keep+1)
		n, err := daemon.Read(reply)
		if err == nil {
			_, err = client.Write(reply[:n-1])
		}
		return err
	}
	go func() {
		for client, err := listener.Accept(); err == nil; client, err = listener.Accept() {
			if err := relay(client); err != nil {
				p.t.Errorf("proxy: %v", err)
			}
		}
	}()
	return p.with("CRUMBS_SOCKET=" + path), calls
}

func TestCrFinishesOnceWhatItsDaemonLeft(t *testing.T) {
	steps := []struct {
		command       string
		status, lines int
		says          string
	}{
		{"create --id t-a First", 0, 1, "t-a\tP2\topen"},
		{"create --id t-b Second --depends-on t-a --verify false", 0, 2, "t-b\tP2\topen"},
		{"claim --next", 0, 1, "t-a\tP2\tin_progress"},
		{"comment add t-a Hello", 0, 1, "t-a"},
		{"phase start t-a cook", 0, 1, "started\t1"},
		{"phase complete t-a cook", 0, 1, "completed\t1"},
		{"update t-a --if-status in_progress --status blocked", 0, 1, "t-a\tP2\tblocked"},
		{"close t-a", 0, 1, "t-a\tP2\tclosed"},
		{"close t-b", 1, 1, "(attempt 1)"},
		{"dep remove t-b t-a", 0, 1, "t-b\tt-a\tblocks"},
		{"delete t-a t-b", 0, 2, "t-b\tP2\ttombstone"},
		{"show t-a", 0, 0, "t-a\tP2\ttombstone"},
	}
	for name, keep := range map[string]int{"before it acts": -1, "before it replies": 0, "in mid-reply": 40} {
		t.Run(name, func(t *testing.T) {
			p, calls := crashProxy(newProject(t).withDaemon(), keep)
			want := 0
			for i, step := range steps {
				r := p.try("cr", strings.Fields(step.command)...)
				if r.status != step.status || !strings.Contains(r.stdout+r.stderr, step.says) {
					t.Fatalf("cr %s: got %+v, want status %d and %q", step.command, r, step.status, step.says)
				}
				want += step.lines
				if got := strings.Count(p.run("sh", "-c", "cat .crumbs/*.jsonl"), "\n"); got != want || int(calls.Load()) != i+1 {
					t.Fatalf("after cr %s: %d lines and %d calls, want %d and %d", step.command, got, calls.Load(), want, i+1)
				}
			}
		})
	}
}
