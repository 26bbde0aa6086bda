package gitsync_test

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/crumbs-tracker/crumbs/internal/client/gitsync"
	"github.com/crumbs-tracker/crumbs/internal/codec"
	"github.com/crumbs-tracker/crumbs/internal/event"
	"github.com/crumbs-tracker/crumbs/internal/service"
	"github.com/crumbs-tracker/crumbs/internal/store"
	"github.com/crumbs-tracker/crumbs/internal/workspace"
	"github.com/crumbs-tracker/crumbs/pkg/crumb"
	"github.com/crumbs-tracker/crumbs/pkg/rpc"
)

// peer is one clone of the simulation, with a clock of its own.
type peer struct {
	t     *testing.T
	store *store.Store
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func git(t *testing.T, dir string, args ...string) {
	t.Helper()
	if out, err := exec.Command("git", append([]string{"-C", dir}, args...)...).CombinedOutput(); err != nil {
		t.Fatalf("git %q: %v\n%s", args, err, out)
	}
}

func newRemote(t *testing.T) string {
	dir := t.TempDir()
	git(t, dir, "init", "-q", "--bare", "-b", "main", "remote.git")
	git(t, dir, "init", "-q", "-b", "main", "code")
	git(t, dir, "-C", "code", "-c", "user.name=tester", "-c", "user.email=tester@example.com", "commit", "-q", "--allow-empty", "-m", "First")
	git(t, dir, "-C", "code", "push", "-q", "../remote.git", "main")
	return filepath.Join(dir, "remote.git")
}

func newPeer(t *testing.T, remote string, now func() time.Time) peer {
	dir := t.TempDir()
	git(t, dir, "clone", "-q", remote, ".")
	ws, err := workspace.FindOrNew(dir)
	must(t, err)
	config := ws.DefaultConfig()
	config.Prefix = "t"
	must(t, ws.Create(config))
	st := store.Open(ws, now)
	t.Cleanup(st.Close)
	return peer{t, st}
}

func (p peer) call(method, params string, args ...any) ([]byte, error) {
	op := rpc.Lookup(method)
	decoded, err := op.DecodeParams(fmt.Appendf(nil, params, args...))
	must(p.t, err)
	result, err := rpc.Local{API: service.New(p.store)}.Call(p.t.Context(), op, decoded)
	return result.Bytes(), err
}

// try makes a write that the project's state may refuse, and reports whether it was acknowledged.
func (p peer) try(method, params string, args ...any) bool {
	_, err := p.call(method, params, args...)
	if err != nil && crumb.AsError(err).Kind == crumb.Failure {
		p.t.Fatal(err)
	}
	return err == nil
}

func (p peer) do(method, params string) []byte {
	result, err := p.call(method, "%s", params)
	must(p.t, err)
	return result
}

func (p peer) sync() {
	_, err := gitsync.Sync(p.t.Context(), p.store, gitsync.Options{})
	must(p.t, err)
}

func (p peer) ids() (ids []string) {
	var views []crumb.View
	must(p.t, codec.Unmarshal(p.do("list", `{"all":true,"sort":"created"}`), &views))
	for _, v := range views {
		if !strings.HasPrefix(v.ID, "fixed-") {
			ids = append(ids, v.ID)
		}
	}
	return ids
}

func (p peer) lines() (lines []string) {
	for log := range event.LogCount {
		data, err := os.ReadFile(p.store.Workspace().Log(log))
		must(p.t, err)
		lines = slices.AppendSeq(lines, strings.Lines(string(data)))
	}
	return lines
}

func (p peer) edit(r *rand.Rand) {
	ids := p.ids()
	if len(ids) == 0 {
		p.do("create", `{"title":"Root","type":"feature"}`)
		return
	}
	a, b, n := ids[r.IntN(len(ids))], ids[r.IntN(len(ids))], r.IntN(4)
	edits := []func() bool{
		func() bool { return p.try("create", `{"title":"Root","type":"feature"}`) },
		func() bool { return p.try("create", `{"title":"Child","parent":%q}`, ids[0]) },
		func() bool { return p.try("update", `{"id":%q,"priority":%d}`, a, n) },
		func() bool { return p.try("update", `{"id":%q,"title":"Title %d"}`, a, n) },
		func() bool { return p.try("update", `{"id":%q,"add_label":["l%d"]}`, a, n) },
		func() bool { return p.try("update", `{"id":%q,"remove_label":["l%d"]}`, a, n) },
		func() bool { return p.try("dep.add", `{"issue":%q,"depends_on":%q}`, a, b) },
		func() bool { return p.try("dep.remove", `{"issue":%q,"depends_on":%q}`, a, b) },
		func() bool { return p.try("comment.add", `{"id":%q,"text":"Note"}`, a) },
		func() bool { return p.try("phase.complete", `{"id":%q,"phase":"cook"}`, a) },
		func() bool { return p.try("claim", `{"id":%q,"actor":"agent-%d"}`, a, n) },
		func() bool { return p.try("release", `{"id":%q}`, a) },
		func() bool { return p.try("close", `{"ids":[%q,%q]}`, a, b) },
		func() bool { return p.try("reopen", `{"id":%q}`, a) },
		func() bool { return n == 0 && p.try("delete", `{"id":%q}`, a) },
	}
	edits[r.IntN(len(edits))]()
}

// Five clones whose clocks are up to two days apart edit and sync in a random
// order, while the branch is now and then deleted or rewound.
func TestClonesConverge(t *testing.T) {
	t.Setenv("GIT_CONFIG_GLOBAL", os.DevNull)
	t.Setenv("GIT_CONFIG_NOSYSTEM", "1")
	for seed := range uint64(3) {
		t.Run(strconv.FormatUint(seed, 10), func(t *testing.T) { simulate(t, rand.New(rand.NewPCG(seed, 0))) })
	}
}

func simulate(t *testing.T, r *rand.Rand) {
	remote := newRemote(t)
	began := time.Now()
	var peers []peer
	for _, hours := range []time.Duration{24, -24, 0, 1, -3} {
		peers = append(peers, newPeer(t, remote, func() time.Time {
			return time.Date(2027, 3, 1, 12, 0, 0, 0, time.UTC).Add(hours*time.Hour + time.Since(began))
		}))
	}
	syncAll := func() {
		for _, i := range r.Perm(len(peers)) {
			peers[i].sync()
		}
	}

	// The fastest clock adds, and the slowest takes away while the others still have what was added.
	fast, slow := peers[0], peers[1]
	fast.do("create", `{"id":"fixed-gone","title":"Gone"}`)
	fast.do("create", `{"id":"fixed-done","title":"Done"}`)
	fast.do("create", `{"id":"fixed-bare","title":"Bare","label":["old"],"depends_on":["fixed-done"]}`)
	fast.do("create", `{"title":"Root","type":"feature"}`)
	fast.sync()
	syncAll()
	slow.do("update", `{"id":"fixed-bare","remove_label":["old"]}`)
	slow.do("dep.remove", `{"issue":"fixed-bare","depends_on":"fixed-done"}`)
	slow.do("delete", `{"id":"fixed-gone"}`)
	slow.do("close", `{"id":"fixed-done"}`)
	for _, stale := range []peer{fast, peers[2]} {
		stale.do("claim", `{"id":"fixed-done"}`)
		stale.do("claim", `{"id":"fixed-gone"}`)
		stale.do("update", `{"id":"fixed-bare","priority":0}`)
	}

	acknowledged := map[string]bool{}
	for range 160 {
		switch p, roll := peers[r.IntN(len(peers))], r.IntN(100); {
		case roll < 15:
			p.sync()
		case roll == 15:
			git(t, remote, "update-ref", "-d", "refs/heads/crumbs-sync")
		case roll == 16:
			_ = exec.Command("git", "-C", remote, "update-ref", "refs/heads/crumbs-sync", "crumbs-sync~1").Run() // it may have no parent
		default:
			p.edit(r)
		}
	}
	for _, p := range peers {
		for _, line := range p.lines() {
			acknowledged[line] = true
		}
	}
	syncAll()
	syncAll()

	want := fast.do("export", `{}`)
	for i, p := range peers {
		lines := p.lines()
		if len(lines) != len(acknowledged) || slices.ContainsFunc(lines, func(line string) bool { return !acknowledged[line] }) {
			t.Errorf("clone %d has %d lines, want the %d that were acknowledged", i, len(lines), len(acknowledged))
		}
		if got := p.do("export", `{}`); !bytes.Equal(got, want) {
			t.Errorf("clone %d differs from clone 0:\n%s\n%s", i, got, want)
		}
	}
	const fixed = `[{"status":"tombstone","labels":[],"dependencies":[]},{"status":"closed","labels":[],"dependencies":[]},{"status":"open","labels":[],"dependencies":[]}]`
	if got := fast.do("show", `{"ids":["fixed-gone","fixed-done","fixed-bare"],"fields":["status","labels","dependencies"]}`); string(got) != fixed {
		t.Errorf("something that was removed or closed came back:\n%s", got)
	}
}
