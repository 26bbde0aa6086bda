package workspace

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"

	"github.com/crumbs-tracker/crumbs/internal/event"
)

func TestDiscardTakesEveryCopyAndNoOtherTracker(t *testing.T) {
	check := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	top := resolve(t.TempDir())
	check(exec.Command("sh", "-ec", `cd "$0"; git init -q app; cd app
		git -c user.name=t -c user.email=t@example.com -c commit.gpgSign=false commit -qm first --allow-empty
		git worktree add -q ../linked; mkdir -p .crumbs lib/.crumbs ../linked/.crumbs; : > ../linked/.crumbs/issues.jsonl`, top).Run())
	start := func(dir string) (*Workspace, Config) {
		w, err := Find(filepath.Join(top, dir))
		check(err)
		check(w.Create(w.DefaultConfig()))
		config, err := w.LoadConfig()
		check(err)
		return w, config
	}
	app, appConfig := start("app")
	lib, libConfig := start("app/lib")
	if _, again := start("app"); appConfig.Tracker == "" || appConfig.Tracker == libConfig.Tracker || again.Tracker != appConfig.Tracker {
		t.Errorf("the trackers are %q, %q, and the first again %q", appConfig.Tracker, libConfig.Tracker, again.Tracker)
	}
	want := []string{top + "/app/.crumbs/issues.jsonl", top + "/app/.git/crumbs/spare/issues.jsonl", top + "/linked/.crumbs/issues.jsonl"}
	if got := app.LogCopies(event.Issues); !slices.Equal(got, want) {
		t.Errorf("the copies are %q, want %q", got, want)
	}
	check(app.Discard())
	if left := app.LogCopies(event.Issues); len(left) > 0 || app.HasStore() {
		t.Errorf("the tracker is still there: %q", left)
	}
	check(os.RemoveAll(lib.Dir()))
	if !isFile(lib.SpareLog(event.Issues)) {
		t.Error("the other tracker lost its spare")
	}
}
