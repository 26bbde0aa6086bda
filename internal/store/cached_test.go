package store

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/crumbs-tracker/crumbs/internal/build"
	"github.com/crumbs-tracker/crumbs/internal/cache"
	"github.com/crumbs-tracker/crumbs/internal/event"
	"github.com/crumbs-tracker/crumbs/internal/index"
	"github.com/crumbs-tracker/crumbs/internal/jsonl"
	"github.com/crumbs-tracker/crumbs/internal/workspace"
	"github.com/crumbs-tracker/crumbs/pkg/crumb"
)

// cachedProject has a chain of issues, of which only t-0 is ready, and a cache of them.
type cachedProject struct {
	*testing.T
	ws *workspace.Workspace
}

const chainLength = 400

func newCachedProject(t *testing.T, name string) cachedProject {
	root := t.TempDir()
	var lines, edges strings.Builder
	for i := range chainLength {
		waits := ""
		if i > 0 {
			fmt.Fprintf(&edges, `{"from_id":"t-%d","from_uid":"u%[1]d","to_id":"t-%d","to_uid":"u%[2]d"}`+"\n", i, i-1)
			waits = fmt.Sprintf(`,"dependencies":[{"issue_id":"t-%d","depends_on_id":"t-%d","type":"blocks"}]`, i, i-1)
		}
		fmt.Fprintf(&lines, `{"id":"t-%d","uid":"u%[1]d","title":"Walnut %[1]d","status":"open","updated_at":"2026-01-01T00:00:00Z"%s}`+"\n", i, waits)
	}
	f := fixture{t, Open(&workspace.Workspace{Root: root, Tree: root}, time.Now)}
	f.write(name, os.O_TRUNC, lines.String())
	if name == issuesLog {
		f.write(".crumbs/deps.jsonl", os.O_TRUNC, edges.String())
	}
	f.check(exec.Command("git", "init", "-q", root).Run())
	ws, err := workspace.Find(root)
	f.check(err)
	p := cachedProject{t, ws}
	p.untilCached()
	return p
}

func (p cachedProject) check(err error) {
	p.Helper()
	if err != nil {
		p.Fatal(err)
	}
}

// process does some work as a brief process would, and reports whether the cache was enough for it.
func (p cachedProject) process(work func(*Store) error) (cached bool) {
	p.Helper()
	st := Open(p.ws, time.Now)
	st.InPlace = BeadsInPlace
	defer st.Close()
	st.UseCache(0)
	p.check(work(st))
	st.BuildCache()
	return st.cache.on
}

// ask returns the titles of the ready issues, and of the last.
func (p cachedProject) ask() (answer string, cached bool) {
	p.Helper()
	cached = p.process(func(st *Store) error {
		return st.Read(func(state *State) error {
			answer = ""
			for _, n := range slices.Concat(index.Take(state.Select(index.Query{Scope: index.ReadyIssues}, false), 0), state.Lookup(fmt.Sprint("t-", chainLength-1))) {
				answer += n.Title + ";"
			}
			return nil
		})
	})
	return answer, cached
}

// untilCached asks until the cache answers. A file that is read in place is not cached within a tick of its last change.
func (p cachedProject) untilCached() {
	p.Helper()
	for began := time.Now(); time.Since(began) < time.Minute; {
		if _, cached := p.ask(); cached {
			return
		}
	}
	p.Fatal("the cache is never used")
}

func (p cachedProject) expect(want string, wantCached bool) {
	p.Helper()
	if got, cached := p.ask(); got != want || cached != wantCached {
		p.Fatalf("got %q, from the cache: %v; want %q, %v", got, cached, want, wantCached)
	}
}

func (p cachedProject) file() string {
	found, _ := filepath.Glob(filepath.Join(p.ws.CacheDir(), "index-*[0-9]"))
	return found[0]
}

const asMade = "Walnut 0;Walnut 399;"

func TestABadCacheChangesNoAnswerAndIsBuiltAgain(t *testing.T) {
	p := newCachedProject(t, issuesLog)
	if data, _ := os.ReadFile(p.file()); strings.Contains(string(data), "Walnut") {
		t.Error("the cache holds a title")
	}
	for name, spoil := range map[string]func(path string) error{
		"deleted":   os.Remove,
		"emptied":   func(path string) error { return os.Truncate(path, 0) },
		"cut short": func(path string) error { return os.Truncate(path, 20_000) },
		"replaced":  func(path string) error { return os.WriteFile(path, []byte(strings.Repeat("x", 50_000)), 0o600) },
		"left by a killed writer": func(path string) error {
			return errors.Join(os.Chtimes(path, time.Now(), time.Now()), os.WriteFile(path+".new", []byte("half"), 0o600))
		},
		"of another build": func(string) error {
			return p.rewriteUnseen(func(data []byte) []byte {
				return bytes.ReplaceAll(data, []byte(build.Version()+" "), bytes.Repeat([]byte("x"), len(build.Version())+1))
			})
		},
		"cut short, with its time kept": func(string) error { return p.rewriteUnseen(func(data []byte) []byte { return data[:20_000] }) },
	} {
		t.Log(name)
		p.check(spoil(p.file()))
		p.expect(asMade, false)
		p.expect(asMade, true)
	}
}

func TestACacheCutShortAtAnyPageChangesNoAnswer(t *testing.T) {
	p := newCachedProject(t, issuesLog)
	// Past the end of a file, the rest of its mapping faults.
	for pages := 2; pages <= 48; pages += 2 {
		p.check(p.rewriteUnseen(func(data []byte) []byte { return data[:min(len(data), pages*4096)] }))
		if pages%4 == 0 {
			p.close("u399", func(*Outcome) {})
		}
		if got, _ := p.ask(); got != asMade {
			t.Fatalf("with %d pages: %q", pages, got)
		}
	}
}

// rewriteUnseen changes the cache as a failing disk would, leaving its time.
func (p cachedProject) rewriteUnseen(change func([]byte) []byte) error {
	info, _ := os.Stat(p.file())
	data, err := os.ReadFile(p.file())
	return errors.Join(err, os.WriteFile(p.file(), change(data), 0o600), os.Chtimes(p.file(), info.ModTime(), info.ModTime()))
}

func TestAFlippedBitInARecordIsNoticed(t *testing.T) {
	p, random := newCachedProject(t, issuesLog), rand.New(rand.NewPCG(1, 2))
	for range 10 {
		p.check(p.rewriteUnseen(func(data []byte) []byte {
			const key = "nu399"
			for _, rest, found := bytes.Cut(data, []byte(key)); found; _, rest, found = bytes.Cut(rest, []byte(key)) {
				rest[random.IntN(30)] ^= 1 << random.IntN(8)
			}
			return data
		}))
		p.expect(asMade, false)
	}
}

func TestABusyCacheIsPassedByAndCatchesUp(t *testing.T) {
	p := newCachedProject(t, issuesLog)
	held, err := cache.Open(p.ws.CacheDir(), true, time.Minute)
	p.check(err)
	if p.close("u0", func(*Outcome) {}) {
		t.Error("a write used a cache that another had")
	}
	held.Close()
	p.expect("Walnut 1;Walnut 399;", true)
}

func (p cachedProject) close(uid string, answer func(*Outcome)) (cached bool) {
	return p.process(func(st *Store) error {
		return st.Write(context.Background(), "ann", "", func(tx *Tx) error {
			tx.Mutate(tx.ByUID(uid)).Status = crumb.Closed
			return nil
		}, func(o *Outcome) error { answer(o); return nil })
	})
}

func TestAWriteTellsWhatItFreedEvenIfItsAnswerNeedsTheWholeIndex(t *testing.T) {
	p := newCachedProject(t, issuesLog)
	for i, needsAll := range []bool{false, true, false} {
		var freed []string
		cached := p.close(fmt.Sprint("u", i), func(o *Outcome) {
			if needsAll {
				_ = slices.Collect(o.All())
			}
			freed = index.IDs(o.BecameReady)
		})
		if want := []string{fmt.Sprint("t-", i+1)}; !slices.Equal(freed, want) || cached == needsAll {
			t.Fatalf("it freed %v, from the cache: %v; want %v", freed, cached, want)
		}
	}
	if data, _ := os.ReadFile(p.ws.Log(event.Issues)); strings.Count(string(data), `"closed"`) != 3 {
		t.Error("a write was made twice, or not at all")
	}
}

func TestAnEditFarFromTheEndIsSeen(t *testing.T) {
	for _, name := range []string{issuesLog, beadsFile} {
		p := newCachedProject(t, name)
		path := filepath.Join(p.ws.Root, name)
		data, _ := os.ReadFile(path)
		// An issue that the question does not touch, so only the check of the whole file can tell.
		p.check(os.WriteFile(path, []byte(strings.Replace(string(data), `"Walnut 5","status":"open"`, `"Walnut 5","status":"done"`, 1)), 0o666))
		p.expect("Walnut 0;Walnut 6;Walnut 399;", false)
		p.untilCached()
		if status, _ := exec.Command("git", "-C", p.ws.Root, "status", "--porcelain", "--ignored", "-uall").Output(); strings.Contains(string(status), "cache") {
			t.Errorf("git sees the cache:\n%s", status)
		}
		if entries, _ := os.ReadDir(filepath.Dir(path)); name == beadsFile && len(entries) != 1 {
			t.Errorf(".beads has %v", entries)
		}
	}
}

func (p cachedProject) appendTo(log event.Log, count int, format string) {
	p.Helper()
	var lines []byte
	for i := range count {
		lines = fmt.Appendf(lines, format+"\n", i)
	}
	p.check(jsonl.Append(p.ws.Log(log), lines))
}

// builds reports whether some work put a new cache in place.
func (p cachedProject) builds(work func()) bool {
	p.Helper()
	before, err := os.Open(p.file()) // which keeps its inode from being used again
	p.check(err)
	defer before.Close()
	work()
	was, _ := before.Stat()
	now, _ := os.Stat(p.file())
	return !os.SameFile(was, now)
}

func TestEdgesFromMissingIssuesDoNotSpoilTheCache(t *testing.T) {
	p := newCachedProject(t, issuesLog)
	p.appendTo(event.Deps, 1000, `{"from_id":"gone-%d","to_id":"t-0"}`)
	p.ask()
	p.expect(asMade, true)
	p.expect(asMade, true)
}

func TestACacheThatNoCommandCouldUseIsNotBuilt(t *testing.T) {
	p := newCachedProject(t, issuesLog)
	p.appendTo(event.Issues, 3000, `{"id":"gone-%d","uid":"g%[1]d","priority":1,"updated_at":"2026-01-01T00:00:00Z"}`)
	p.ask()
	if p.builds(func() { p.expect(asMade, false) }) {
		t.Error("it was built")
	}
}

func TestACostIsAddedUpWithoutReadingTheSiblings(t *testing.T) {
	p := newCachedProject(t, issuesLog)
	p.appendTo(event.Issues, 3000, `{"id":"c-%d","uid":"c%[1]d","title":"Child","parent":"t-1","parent_uid":"u1","updated_at":"2026-01-01T00:00:00Z"}`)
	p.untilCached()
	for round := int64(1); round <= 2; round++ {
		p.appendTo(event.Phases, 2, fmt.Sprintf(`{"id":"p%d-%%d","issue_id":"c-%%[1]d","issue_uid":"c%%[1]d","phase":"cook","status":"completed","tokens":5,"timestamp":"2026-01-02T00:00:00Z"}`, round))
		var tokens int64
		cached := p.process(func(st *Store) error {
			return st.Read(func(state *State) error { tokens = state.ByUID("u1").Usage().Tokens; return nil })
		})
		if tokens != 10*round || !cached {
			t.Fatalf("%d tokens in round %d, from the cache: %v", tokens, round, cached)
		}
	}
}

func TestAWriteThatIsTooMuchForTheCacheLeavesANewOne(t *testing.T) {
	p := newCachedProject(t, issuesLog)
	p.appendTo(event.Issues, 3000, `{"id":"c-%d","uid":"c%[1]d","title":"Child","status":"closed","parent":"t-1","parent_uid":"u1","updated_at":"2026-01-01T00:00:00Z"}`)
	p.untilCached()
	if p.close("u0", func(*Outcome) {}) {
		t.Fatal("the cache was enough to free 3000 children")
	}
	p.expect("Walnut 1;Walnut 399;", true)
}

func TestAFileThatChangesBetweenCommandsIsNotCachedEachTime(t *testing.T) {
	p := newCachedProject(t, beadsFile)
	for i := range 3 {
		p.check(os.Chtimes(filepath.Join(p.ws.Root, beadsFile), time.Now(), time.Unix(int64(i), 0)))
		for began := time.Now(); !jsonl.NoteAll(filepath.Join(p.ws.Root, beadsFile)).Fresh() && time.Since(began) < time.Minute; {
			time.Sleep(time.Millisecond)
		}
		if p.builds(func() { p.expect(asMade, false); p.expect(asMade, false) }) {
			t.Fatal("it was built")
		}
	}
	p.untilCached()
}

func TestACopyOfAProjectDoesNotAnswerFromTheOriginal(t *testing.T) {
	p := newCachedProject(t, beadsFile)
	// The copy is in the folder above, so the original's files are inside it.
	above := filepath.Dir(p.ws.Root)
	p.check(exec.Command("cp", "-Rp", filepath.Join(p.ws.Root, ".git"), filepath.Join(p.ws.Root, ".beads"), above).Run())
	data, _ := os.ReadFile(filepath.Join(above, beadsFile))
	p.check(os.WriteFile(filepath.Join(above, beadsFile), bytes.ReplaceAll(data, []byte("Walnut"), []byte("Pecan")), 0o666))
	ws, err := workspace.Find(above)
	p.check(err)
	cachedProject{t, ws}.expect("Pecan 0;Pecan 399;", false)
}

func TestWorktreesWithStoresOfTheirOwnKeepTheirCaches(t *testing.T) {
	p, dir := newCachedProject(t, issuesLog), filepath.Join(t.TempDir(), "linked")
	config := p.ws.DefaultConfig()
	config.Storage = workspace.InTree
	p.check(p.ws.Create(config))
	p.check(exec.Command("sh", "-ec", `cd "$0"; git add -f .crumbs/*.jsonl .crumbs/config.yaml
		git -c user.name=t -c user.email=t@example.com -c commit.gpgSign=false commit -qm first; git worktree add -q "$1"`, p.ws.Root, dir).Run())
	ws, err := workspace.Find(dir)
	p.check(err)
	linked := cachedProject{t, ws}
	linked.close("u0", func(*Outcome) {})
	p.close("u399", func(*Outcome) {})
	for range 2 {
		linked.expect("Walnut 1;Walnut 399;", true)
		p.expect(asMade, true)
	}
	p.check(p.ws.RemoveCache())
	if _, err := os.Stat(ws.CacheDir()); err == nil {
		t.Error("the linked worktree's cache was not removed")
	}
}
