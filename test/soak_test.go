package test

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/crumbs-tracker/crumbs/pkg/crumb"
	"github.com/crumbs-tracker/crumbs/pkg/rpc"
)

// soak is a project under load.
type soak struct {
	*project
	ledger *crashLedger
	socket string
	// outside is a folder that git does not clean.
	outside string
	// reads and rounds count the answers that readers checked and the issues that workers closed.
	reads, rounds, gitCommands, takeovers, erasures, runs atomic.Int64
}

// TestSoak runs 8 writers, 50 readers, leases, erasures and cr run while git
// commands change the work tree and processes are killed. Daemons are killed in the
// first half; one lives through the second, and must not grow. For a long run:
//
//	CRUMBS_SOAK=10m go test ./test -run Soak -v -timeout 15m
func TestSoak(t *testing.T) {
	length, err := time.ParseDuration(cmp.Or(os.Getenv("CRUMBS_SOAK"), "3s"))
	check(t, err)
	s := newSoak(t)
	d := s.spawnDaemon()
	s.ledger.write(s.project, 0)
	idleFiles, idleGoroutines := soakFiles(d), soakGoroutines(t, d)

	ctx, cancel := context.WithTimeout(t.Context(), length)
	var load sync.WaitGroup
	defer load.Wait()
	defer cancel()
	seed := uint64(0)
	repeat := func(count int, step func(context.Context, *rand.Rand)) {
		for range count {
			seed++
			random := rand.New(rand.NewPCG(4, seed))
			load.Go(func() {
				for first := true; first || ctx.Err() == nil && !t.Failed(); first = false {
					step(ctx, random)
				}
			})
		}
	}
	repeat(6, s.create)
	repeat(2, s.work)
	repeat(48, s.readSocket)
	repeat(2, s.readCLI)
	repeat(1, s.git)
	repeat(1, s.lease)
	repeat(1, s.erase)
	repeat(1, s.fleet)

	kills, random := 0, rand.New(rand.NewPCG(4, 0))
	for half := time.Now().Add(length / 2); ; kills++ {
		d = s.spawnDaemon()
		if d.gone() {
			t.Fatalf("the daemon did not start: %s", &d.log)
		}
		if time.Now().After(half) {
			break
		}
		soakPause(ctx, random, min(length/8, 5*time.Second))
		d.kill()
	}
	load.Wait()
	t.Logf("%d reads, %d issues worked, %d takeovers, %d erasures, %d runs killed and resumed, %d git commands, %d daemons killed",
		s.reads.Load(), s.rounds.Load(), s.takeovers.Load(), s.erasures.Load(), s.runs.Load(), s.gitCommands.Load(), kills)

	s.ledger.verify(s.with("CRUMBS_DAEMON=require"))
	s.ledger.verify(s.direct())
	for _, query := range []string{"stats", "ready", "list --limit 100", "list --status closed --limit 100", "log --limit 100", "stuck", "stats"} {
		s.agreed(strings.Fields(query)...)
	}
	if caches, _ := filepath.Glob(filepath.Join(s.dir, ".git", "crumbs-cache", "*", "index-*[0-9]")); len(caches) != 1 {
		t.Errorf("the caches are %v", caches)
	}
	if r := s.try("grep", "-rlF", soakSecret, "."); r.status != 1 {
		t.Errorf("erased text is left: %+v", r)
	}
	eventually(t, fmt.Sprintf("the daemon is back to %d descriptors", idleFiles), func() bool { return soakFiles(d) <= idleFiles })
	files, goroutines := soakFiles(d), soakGoroutines(t, d)
	t.Logf("descriptors %d → %d, goroutines %d → %d", idleFiles, files, idleGoroutines, goroutines)
	// The dump can catch a background check, or a connection on its way out.
	if goroutines > idleGoroutines+3 {
		t.Errorf("the goroutines grew:\n%s", &d.log)
	}
}

func newSoak(t *testing.T) *soak {
	t.Helper()
	outside := t.TempDir()
	p := newFolder(t).with("XDG_STATE_HOME=" + outside)
	p.write("code.txt", "old\n")
	p.run("sh", "-ec", `git init -q; git add -A; git commit -qm Code; git branch before-crumbs; git branch landed
		cr init --prefix t; git add -A; git commit -qm Tracker`)
	return &soak{project: p, ledger: newCrashLedger(p), socket: p.daemonStatus().Socket, outside: outside}
}

func soakPause(ctx context.Context, random *rand.Rand, longest time.Duration) {
	select {
	case <-ctx.Done():
	case <-time.After(time.Duration(random.Int64N(int64(longest)))):
	}
}

func (s *soak) eitherWay(random *rand.Rand) *project {
	if random.IntN(2) == 0 {
		return s.direct().with("CRUMBS_CACHE=always")
	}
	return s.project
}

// expect runs cr, with or without the daemon, and returns what it printed.
func (s *soak) expect(random *rand.Rand, status int, args ...string) string {
	r := s.eitherWay(random).try("cr", args...)
	if r.status != status {
		s.t.Errorf("cr %q, which should exit %d: %+v", args, status, r)
	}
	return strings.TrimSpace(r.stdout)
}

// agreed returns an answer that nothing is changing, once the logs, the cache and the daemon, if one runs, have all given it.
func (s *soak) agreed(args ...string) string {
	args = append(args, "--json")
	want := s.direct().with("CRUMBS_CACHE=never").try("cr", args...)
	for _, p := range []*project{s.direct().with("CRUMBS_CACHE=always"), s.project} {
		if got := p.try("cr", args...); got.stdout != want.stdout || got.status != 0 || want.status != 0 {
			s.t.Errorf("cr %q with %s:\n%+v\nfrom the logs:\n%+v", args, p.env[len(p.env)-1], got, want)
		}
	}
	return want.stdout
}

func soakID(random *rand.Rand) string { return fmt.Sprintf("t-%x", random.Uint64()) }

func (s *soak) create(ctx context.Context, random *rand.Rand) {
	var killAfter time.Duration
	if random.IntN(4) == 0 {
		killAfter = time.Duration(random.Int64N(int64(40 * time.Millisecond)))
	}
	if r := s.ledger.write(s.eitherWay(random), killAfter); r.status > 0 {
		s.t.Errorf("create: %+v", r)
	}
	soakPause(ctx, random, 50*time.Millisecond)
}

// work takes an issue through a loop, and then looks for each of its writes.
func (s *soak) work(_ context.Context, random *rand.Rand) {
	id := soakID(random)
	for _, command := range []string{"create --type bug Work --id", "claim", "phase start ID cook", "comment add ID Hello", "phase complete ID cook", "close", "history"} {
		if !strings.Contains(command, "ID") {
			command += " ID"
		}
		r := s.eitherWay(random).try("cr", strings.Fields(strings.Replace(command, "ID", id, 1))...)
		if r.status != 0 || command == "history ID" && strings.Count(r.stdout, "\n") != 6 {
			s.t.Errorf("cr %s, for %s: %+v", command, id, r)
			return
		}
	}
	s.agreed("show", id)
	s.rounds.Add(1)
}

func (s *soak) latest() string {
	s.ledger.mu.Lock()
	defer s.ledger.mu.Unlock()
	return s.ledger.latest
}

// readSocket asks, on one connection, for the write that was acknowledged last.
func (s *soak) readSocket(ctx context.Context, random *rand.Rand) {
	soakPause(ctx, random, 100*time.Millisecond)
	client, err := rpc.Dial(s.socket)
	if err != nil {
		return // between two daemons
	}
	defer client.Close()
	ctx, hangUp := context.WithCancel(ctx)
	defer hangUp()
	if random.IntN(4) == 0 {
		_, _ = client.Subscribe(ctx, &rpc.SubscribeParams{}) // and never reads
	}
	for range 1 + random.IntN(20) {
		_, err := rpc.Show.Call(ctx, client, &rpc.ShowParams{Targets: rpc.Targets{ID: s.latest()}})
		if errors.Is(err, rpc.ErrConnection) || ctx.Err() != nil {
			return
		} else if err != nil {
			s.t.Errorf("show on the socket: %s: %v", crumb.AsError(err).Kind, err)
		}
		s.reads.Add(1)
		soakPause(ctx, random, 50*time.Millisecond)
	}
}

func (s *soak) readCLI(ctx context.Context, random *rand.Rand) {
	if r := s.eitherWay(random).try("cr", "show", s.latest()); r.status != 0 {
		s.t.Errorf("show: %+v", r)
	}
	s.reads.Add(1)
	soakPause(ctx, random, 100*time.Millisecond)
}

func (s *soak) git(ctx context.Context, random *rand.Rand) {
	commands := []string{"checkout -qf before-crumbs", "checkout -qf main", "stash -qu", "reset -q --hard", "clean -qfdx"}
	// Git may fail over a file that a writer puts back under it, which is no fault of the tracker's.
	if s.try("sh", "-c", "echo new >code.txt; echo new >untracked.txt; git "+commands[random.IntN(len(commands))]).status == 0 {
		s.gitCommands.Add(1)
	}
	soakPause(ctx, random, 200*time.Millisecond)
}

// soakFiles counts the daemon's open descriptors, on systems that list them in /proc.
func soakFiles(d *daemonProcess) int {
	entries, _ := os.ReadDir(fmt.Sprintf("/proc/%d/fd", d.Process.Pid))
	return len(entries)
}

// soakGoroutines ends the daemon, and counts the goroutines in its dump that the runtime did not start.
func soakGoroutines(t *testing.T, d *daemonProcess) int {
	t.Helper()
	check(t, d.Process.Signal(syscall.SIGQUIT))
	<-d.exited
	count := strings.Count(d.log.String(), "\ncreated by ") - strings.Count(d.log.String(), "\ncreated by runtime.")
	if count == 0 {
		t.Fatalf("the daemon left no dump: %s", &d.log)
	}
	return count
}
