package store

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"
	"unsafe"

	"github.com/crumbs-tracker/crumbs/internal/event"
	"github.com/crumbs-tracker/crumbs/internal/index"
	"github.com/crumbs-tracker/crumbs/internal/workspace"
	"github.com/crumbs-tracker/crumbs/pkg/crumb"
)

const (
	issuesLog = ".crumbs/issues.jsonl"
	beadsFile = ".beads/issues.jsonl"
)

type fixture struct {
	t *testing.T
	*Store
}

// withWatcherOnAndOff runs a test on a store whose one file has the given content.
func withWatcherOnAndOff(t *testing.T, name, content string, test func(fixture)) {
	for _, watched := range []bool{false, true} {
		t.Run(fmt.Sprint(name, " watched=", watched), func(t *testing.T) {
			root := t.TempDir()
			f := fixture{t, Open(&workspace.Workspace{Root: root, Tree: root}, time.Now)}
			f.InPlace = BeadsInPlace
			defer f.Close()
			f.write(name, os.O_TRUNC, content)
			if watched {
				f.Watch()
			}
			test(f)
		})
	}
}

func (f fixture) check(err error) {
	f.t.Helper()
	if err != nil {
		f.t.Fatal(err)
	}
}

func (f fixture) path(name string) string { return filepath.Join(f.Workspace().Root, name) }

func (f fixture) write(name string, flag int, content string) {
	f.check(os.MkdirAll(filepath.Dir(f.path(name)), 0o777))
	out, err := os.OpenFile(f.path(name), os.O_WRONLY|os.O_CREATE|flag, 0o666)
	f.check(err)
	_, err = out.WriteString(content)
	f.check(err)
	f.check(out.Close())
}

func (f fixture) issues() (nodes []*index.Node, titles []string) {
	f.t.Helper()
	f.check(f.Read(func(state *State) error {
		for n := range state.Select(index.Query{Order: index.ByID}, false) {
			nodes, titles = append(nodes, n), append(titles, n.Title)
		}
		return nil
	}))
	return nodes, titles
}

func (f fixture) expect(want ...string) {
	f.t.Helper()
	if _, got := f.issues(); !slices.Equal(got, want) {
		f.t.Fatalf("the titles are %q, want %q", got, want)
	}
}

// issue is a line that both a log and a beads file can hold.
func issue(id, title string) string {
	return fmt.Sprintf(`{"id":%q,"title":%q,"updated_at":"2027-01-01T00:00:00Z"}`+"\n", id, title)
}

func TestAQueryStraightAfterAnOutsideWriteIsNeverStale(t *testing.T) {
	for _, name := range []string{issuesLog, beadsFile} {
		withWatcherOnAndOff(t, name, issue("a", "000"), func(f fixture) {
			want := []string{""}
			for i := range 100 {
				want[0] = fmt.Sprintf("%03d", i)
				f.write(name, 0, issue("a", want[0]))
				f.expect(want...)
				f.write(name, os.O_APPEND, issue("b"+want[0], "new"))
				want = append(want, "new")
				f.expect(want...)
			}
		})
	}
}

func TestAnAppendParsesOnlyTheNewBytes(t *testing.T) {
	for _, name := range []string{issuesLog, beadsFile} {
		withWatcherOnAndOff(t, name, issue("a", "old"), func(f fixture) {
			stored := func() (line *event.Line, raw *byte) {
				nodes, _ := f.issues()
				f.check(f.Read(func(*State) error {
					line = nodes[0].Lines()[0]
					raw = unsafe.StringData(line.Raw)
					return nil
				}))
				return line, raw
			}
			line, raw := stored()
			f.write(name, os.O_APPEND, issue("b", "new"))
			f.expect("old", "new")
			if lineNow, rawNow := stored(); lineNow != line || rawNow != raw {
				f.t.Error("the first line was read into the index again")
			}
		})
	}
}

func TestALogMayBeReplacedTruncatedOrDeleted(t *testing.T) {
	withWatcherOnAndOff(t, issuesLog, issue("a", "first"), func(f fixture) {
		f.expect("first")
		f.write("next", os.O_TRUNC, issue("b", "replaced")+issue("c", "too"))
		f.check(os.Rename(f.path("next"), f.path(issuesLog)))
		f.expect("replaced", "too")
		f.write(issuesLog, os.O_TRUNC, "")
		f.expect()
		f.write(issuesLog, os.O_APPEND, issue("d", "again"))
		f.expect("again")
		f.check(os.Remove(f.path(issuesLog)))
		f.expect()
		f.check(os.RemoveAll(f.Workspace().Dir()))
		if err := f.Read(func(*State) error { return nil }); err == nil {
			f.t.Error("a store that is gone looks like an empty one")
		}
		f.write(issuesLog, os.O_TRUNC, issue("e", "recreated"))
		f.expect("recreated")
	})
}

func TestTheStoreTakesOverFromBeadsWhenItAppears(t *testing.T) {
	withWatcherOnAndOff(t, beadsFile, issue("a", "in beads")+issue("b", "dropped"), func(f fixture) {
		f.expect("in beads", "dropped")
		f.write(beadsFile, os.O_TRUNC, issue("a", "in beads"))
		f.expect("in beads")
		f.write(issuesLog, os.O_TRUNC, issue("a", "in crumbs"))
		f.expect("in crumbs")
		f.check(os.RemoveAll(f.Workspace().Dir()))
		f.expect("in beads")
	})
}

func TestTheWatcherOutlivesItsFolder(t *testing.T) {
	withWatcherOnAndOff(t, issuesLog, issue("a", "first"), func(f fixture) {
		sub, err := f.Subscribe("")
		f.check(err)
		await := func(id string) {
			for change := (crumb.Change{}); !slices.Contains(change.BecameReady, id); f.check(err) {
				change, err = sub.Next(f.t.Context())
			}
		}
		f.check(os.RemoveAll(f.Workspace().Dir()))
		f.write(issuesLog, os.O_TRUNC, issue("b", "recreated"))
		await("b")
		f.write(issuesLog, os.O_APPEND, issue("c", "appended"))
		await("c")
	})
}

func TestAnEditThatComesWithAnAppendShowsAMomentLater(t *testing.T) {
	withWatcherOnAndOff(t, issuesLog, issue("a", "old")+strings.Repeat("\n", 1<<17), func(f fixture) {
		f.expect("old")
		f.write(issuesLog, os.O_APPEND, issue("b", "appended"))
		f.write(issuesLog, 0, issue("a", "new"))
		for deadline := time.Now().Add(time.Minute); time.Now().Before(deadline); time.Sleep(5 * time.Millisecond) {
			if _, titles := f.issues(); titles[0] == "new" {
				break
			}
		}
		f.expect("new", "appended")
	})
}

func TestARequestLandsOnceEvenAfterACrashInMidWrite(t *testing.T) {
	withWatcherOnAndOff(t, issuesLog, issue("a", "first"), func(f fixture) {
		planned := 0
		draft := func(tx *Tx) error { //nolint:unparam // Write takes a draft that can fail
			planned++
			n := tx.Lookup("a")[0]
			tx.Add(n.UID, event.NewEdgeEvent(n.Ref(), event.Ref{ID: "external:x"}, "blocks"))
			tx.Mutate(n).Title = "second"
			return nil
		}
		const request = "0123456789abcdef"
		var half event.Batch
		f.check(f.Read(func(state *State) (err error) {
			tx := NewTx(state, "me", request)
			f.check(draft(tx))
			half, err = tx.Encode()
			return err
		}))
		f.write(".crumbs/deps.jsonl", os.O_APPEND, string(half[event.Deps]))
		f.expect("first")
		for range 2 {
			f.check(f.Write(f.t.Context(), "me", request, draft, func(o *Outcome) error {
				if n := o.Issues()[0]; len(o.Written) != 2 || len(n.Lines()) != 3 || n.Title != "second" {
					f.t.Errorf("wrote %d lines, and the issue has %d", len(o.Written), len(n.Lines()))
				}
				return nil
			}))
		}
		if planned != 2 {
			f.t.Errorf("planned %d times, want once before the crash and once after", planned)
		}
	})
}

func TestAWriteGetsAheadOfAStampFromTheFuture(t *testing.T) {
	withWatcherOnAndOff(t, issuesLog, `{"id":"a","title":"from a fast clock","updated_at":"9999-01-01T00:00:00Z"}`, func(f fixture) {
		for _, title := range []string{"seen and changed", "and again"} {
			f.check(f.Write(f.t.Context(), "me", "", func(tx *Tx) error {
				n := tx.Lookup("a")[0]
				tx.Mutate(n).Title = title
				return nil
			}, func(*Outcome) error { return nil }))
			f.expect(title)
		}
	})
}

// Appends go by way of the spare, and a watch on the store's own folder does not hear of those.
func TestTheWatcherWatchesWhereAppendsGo(t *testing.T) {
	root := t.TempDir()
	ws := &workspace.Workspace{Root: root, Tree: root, GitDir: filepath.Join(root, ".git")}
	f := fixture{t, Open(ws, time.Now)}
	f.InPlace = BeadsInPlace
	defer f.Close()
	f.check(ws.Create(ws.DefaultConfig()))
	folders, _ := (&watcher{Store: f.Store}).look()
	if path := f.copies.Safest(event.Issues); path != ws.SpareLog(event.Issues) || !slices.Contains(folders, filepath.Dir(path)) {
		t.Errorf("appends go to %s, and the watcher has %q", path, folders)
	}
}

// BeadsInPlace is set by TestMain.
var BeadsInPlace func(*workspace.Workspace) Source
