package store_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/crumbs-tracker/crumbs/internal/event"
	"github.com/crumbs-tracker/crumbs/internal/service"
	"github.com/crumbs-tracker/crumbs/internal/workspace"
	"github.com/crumbs-tracker/crumbs/pkg/rpc"
)

func TestAnErasureIsWholeThoughGitCleansTheLogsAwayMeanwhile(t *testing.T) {
	root := t.TempDir()
	if err := os.Mkdir(filepath.Join(root, ".crumbs"), 0o777); err != nil {
		t.Fatal(err)
	}
	lines := "damaged\n" + `{"id":"t-1","uid":"u1","title":"Key hunter2","updated_at":"2020-01-01T00:00:00Z"}` + "\n"
	if err := os.WriteFile(filepath.Join(root, ".crumbs", "issues.jsonl"), []byte(lines), 0o666); err != nil {
		t.Fatal(err)
	}
	if err := exec.Command("git", "init", "-q", root).Run(); err != nil {
		t.Fatal(err)
	}
	ws, err := workspace.Find(root)
	if err != nil {
		t.Fatal(err)
	}
	st := service.OpenStore(ws)
	defer st.Close()
	shared{t, st, rpc.Local{API: service.New(st)}}.call("erase", `{"text":"hunter2"}`, func(int) {
		if err := os.Remove(ws.OwnLog(event.Issues)); err != nil {
			t.Error(err)
		}
	})
	if data, _ := os.ReadFile(ws.SpareLog(event.Issues)); !strings.Contains(string(data), "Key *******") {
		t.Errorf("the spare has:\n%s", data)
	}
}
