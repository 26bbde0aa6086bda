package store

import (
	"os"
	"path/filepath"
	"runtime"
	"testing"
	"time"

	"github.com/gofrs/flock"

	"github.com/crumbs-tracker/crumbs/internal/copies"
	"github.com/crumbs-tracker/crumbs/internal/event"
	"github.com/crumbs-tracker/crumbs/internal/union"
	"github.com/crumbs-tracker/crumbs/internal/workspace"
)

// withSpare opens a store in a repository, with one issue that has been read.
func withSpare(t *testing.T) fixture {
	root := t.TempDir()
	ws := &workspace.Workspace{Root: root, Tree: root, GitDir: filepath.Join(root, ".git")}
	f := fixture{t, Open(ws, time.Now)}
	t.Cleanup(f.Close)
	f.check(ws.Create(ws.DefaultConfig()))
	f.write(issuesLog, os.O_APPEND, `{"id":"a","title":"one"}`+"\n")
	f.expect("one")
	return f
}

func TestTheWatcherDoesNotUndoARemovalInProgress(t *testing.T) {
	f := withSpare(t)
	ws := f.Workspace()
	f.check(os.RemoveAll(ws.Private()))
	f.write(issuesLog, os.O_APPEND, "\n") // a change of the link count alone may fall in the same tick
	(&watcher{Store: f.Store}).look()
	if ws.HasSpare() {
		t.Error("the watcher put the spare back at once")
	}
	f.expect("one")
	if !ws.HasSpare() {
		t.Error("a query did not put the spare back")
	}
}

// What the watcher adds or removes in the store's folder can trip a git clean that follows git init, or another git clean.
func TestTheWatcherLeavesTheStoresFolderToTheNextQuery(t *testing.T) {
	root := t.TempDir()
	outside := &workspace.Workspace{Root: root, Tree: root}
	ws := &workspace.Workspace{Root: root, Tree: root, GitDir: filepath.Join(root, ".git")}
	f := fixture{t, Open(ws, time.Now)}
	defer f.Close()
	f.check(outside.Create(outside.DefaultConfig()))
	f.write(issuesLog, os.O_APPEND, issue("a", "one"))
	f.check(os.Mkdir(ws.GitDir, 0o777))
	stays := func(name string) bool {
		(&watcher{Store: f.Store, missingSince: time.Now().Add(-time.Hour)}).look()
		_, err := os.Stat(f.path(name))
		return err == nil
	}
	if !stays(".crumbs/local") {
		t.Error("the watcher removed the shelter")
	}
	f.check(os.Remove(f.path(issuesLog)))
	if stays(issuesLog) {
		t.Error("the watcher put the log back")
	}
	f.expect("one")
	if !stays(issuesLog) || stays(".crumbs/local") {
		t.Error("a query did not put the log back and remove the shelter")
	}
}

func TestAppendsAvoidASpareThatCannotBeOpened(t *testing.T) {
	f := withSpare(t)
	ws := f.Workspace()
	// As in a read-only git directory, the spare passes for the log and does not open for writing.
	f.check(os.Remove(ws.SpareLog(event.Issues)))
	f.check(os.Mkdir(ws.SpareLog(event.Issues), 0o777))
	if path := f.copies.Safest(event.Issues); path != ws.Log(event.Issues) {
		t.Errorf("appends go to %s", path)
	}
}

func TestAReadOnlyCopyOfACloneIsServed(t *testing.T) {
	if os.Getuid() == 0 {
		t.Skip("no mode stops root")
	}
	f := withSpare(t)
	path := f.path(issuesLog)
	data, err := os.ReadFile(path)
	f.check(err)
	f.check(os.Remove(path))
	f.check(os.WriteFile(path, data, 0o444))
	f.expect("one")
}

func TestAHugeLineIsNeverHeldWhole(t *testing.T) {
	const size = 256 << 20
	f := withSpare(t)
	f.check(os.Truncate(f.path(issuesLog), size))
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	erasures, err := f.Erasures()
	f.check(err)
	missing, err := union.Missing(event.Issues, erasures, f.path(issuesLog), []byte("{}\n"))
	f.check(err)
	runtime.ReadMemStats(&after)
	if took := after.TotalAlloc - before.TotalAlloc; took > size/2 || missing == nil {
		t.Errorf("took %d bytes to find %q missing", took, missing)
	}
}

func TestNothingIsRestoredIntoALogSavedAsUTF16(t *testing.T) {
	const saved = "\xff\xfe{\x00}\x00\n\x00"
	f := withSpare(t)
	f.check(os.Remove(f.path(issuesLog)))
	f.write(issuesLog, os.O_TRUNC, saved)
	err := f.Read(func(*State) error { return nil })
	if data, _ := os.ReadFile(f.path(issuesLog)); err == nil || string(data) != saved {
		t.Errorf("the error is %v, and the log holds %q", err, data)
	}
}

func TestLinesThatComeBackAreRecordedByHash(t *testing.T) {
	const line = `{"id":"a","title":"one"}`
	f := withSpare(t)
	returned := func() int {
		found, err := copies.TakeReturned(f.Workspace(), event.Batch{event.Issues: []byte(line + "\n" + issue("b", "two"))})
		f.check(err)
		return found
	}
	f.check(os.Remove(f.path(issuesLog)))
	f.expect("one")
	if returned() > 0 {
		t.Error("a log that was only cleaned away counts as edited")
	}
	f.write("next", os.O_TRUNC, issue("b", "two"))
	f.check(os.Rename(f.path("next"), f.path(issuesLog)))
	f.expect("one", "two")
	if found := returned(); found != 1 {
		t.Errorf("%d lines count as returned", found)
	}
	if returned() > 0 {
		t.Error("the record was not cleared")
	}
}

func TestTheSpareIsAsClosedAsTheStore(t *testing.T) {
	f := withSpare(t)
	ws := f.Workspace()
	expectMode := func(path string, want os.FileMode) {
		t.Helper()
		f.expect("one")
		info, err := os.Stat(path)
		f.check(err)
		if info.Mode().Perm() != want {
			t.Errorf("%s has the mode %v, want %v", path, info.Mode().Perm(), want)
		}
	}
	for _, mode := range []os.FileMode{0o750, 0o755, 0o700} {
		f.check(os.Chmod(ws.Dir(), mode))
		expectMode(ws.SpareDirs()[0], mode)
	}
	f.check(os.RemoveAll(ws.Dir()))
	expectMode(ws.Dir(), 0o700)
}

// On NFS, a lock on a file is the only kind that another host's writer can be seen to hold.
func TestAWriterHoldsTheLockFile(t *testing.T) {
	f := withSpare(t)
	other := flock.New(filepath.Join(f.Workspace().Private(), "write.lock"))
	defer other.Close()
	f.check(f.withLock(t.Context(), func() error {
		if got, err := other.TryLock(); got || err != nil {
			t.Errorf("another writer got the lock: %v, %v", got, err)
		}
		return nil
	}))
	if got, err := other.TryLock(); !got {
		t.Errorf("the lock was not released: %v", err)
	}
}
