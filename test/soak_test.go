package test

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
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
	// reads and rounds count the answers that readers checked and the issues that workers closed.
	reads, rounds, gitCommands atomic.Int64
}

// TestSoak runs 8 writers and 50 readers while git commands change the work
// tree and processes are killed. Daemons are killed in the first half; one lives
// through the second, and must not grow. For a long run:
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
				for ctx.Err() == nil && !t.Failed() {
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
	t.Logf("%d reads, %d issues worked, %d git commands, %d daemons killed", s.reads.Load(), s.rounds.Load(), s.gitCommands.Load(), kills)

	s.ledger.verify(s.with("CRUMBS_DAEMON=require"))
	s.ledger.verify(s.direct())
	for _, list := range []string{"ready", "list", "stats"} {
		if got, want := s.direct().with("CRUMBS_CACHE=always").try("cr", list, "--json"), s.direct().with("CRUMBS_CACHE=never").try("cr", list, "--json"); got.stdout != want.stdout || want.status != 0 {
			t.Errorf("%s from the cache:\n%+v\nfrom the logs:\n%+v", list, got, want)
		}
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
	p := newFolder(t)
	p.write("code.txt", "old\n")
	p.run("sh", "-ec", `git init -q; git add -A; git commit -qm Code; git branch before-crumbs
		cr init --prefix t; git add -A; git commit -qm Tracker`)
	return &soak{project: p, ledger: newCrashLedger(p), socket: p.daemonStatus().Socket}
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
	id := fmt.Sprintf("t-%x", random.Uint64())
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
