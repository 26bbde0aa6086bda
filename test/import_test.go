package test

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/crumbs-tracker/crumbs/pkg/crumb"
)

const importFile = ".beads/issues.jsonl"

func (p *project) importedLogs() string {
	p.t.Helper()
	return p.read(".crumbs/deps.jsonl") + p.read(".crumbs/issues.jsonl") + p.read(".crumbs/phases.jsonl")
}

func TestImportOfRealBeadsFilesIsWholeAndRepeatable(t *testing.T) {
	eachBeadsFile(t, func(t *testing.T, p *project, want answers) {
		source, inPlace := p.read(importFile), p.cr("export")
		p.cr("import-beads")
		p.mustAnswer(want)
		logs := p.importedLogs()
		if p.cr("export") != inPlace {
			t.Error("the imported issues differ from those read in place")
		}
		if r := p.try("cr", "ready"); r.stderr != "" {
			t.Errorf("ready said: %s", r.stderr)
		}
		p.cr("import-beads")
		if p.importedLogs() != logs {
			t.Error("a second import added lines")
		}
		clone := newFolder(t).with("TZ=Asia/Tokyo", "GOMAXPROCS=1", "CRUMBS_ACTOR=another")
		clone.cr("import-beads", filepath.Join(p.dir, importFile))
		if clone.importedLogs() != logs {
			t.Error("another clone wrote other lines")
		}
		if p.read(importFile) != source {
			t.Error("the source changed")
		}
	})
}

// importRecords decodes a beads file by id, with each value in a form that two spellings of it share.
func importRecords(t *testing.T, file string) map[string]any {
	t.Helper()
	records := map[string]any{}
	for line := range strings.Lines(strings.TrimSpace(file)) {
		var record map[string]any
		check(t, json.Unmarshal([]byte(line), &record))
		records[record["id"].(string)] = importNormal(record)
	}
	return records
}

func importNormal(value any) any {
	switch v := value.(type) {
	case string:
		if at, err := time.Parse(time.RFC3339, v); err == nil {
			return at.UnixNano()
		}
	case []any:
		for i := range v {
			v[i] = importNormal(v[i])
		}
		slices.SortFunc(v, func(a, b any) int { return strings.Compare(fmt.Sprint(a), fmt.Sprint(b)) })
	case map[string]any:
		for key := range v {
			v[key] = importNormal(v[key])
			if v[key] == "" || reflect.DeepEqual(v[key], []any{}) {
				delete(v, key)
			}
		}
	}
	return value
}

func TestImportThenExportKeepsEverything(t *testing.T) {
	eachBeadsFile(t, func(t *testing.T, p *project, _ answers) {
		inPlace := p.cr("export", "--format", "beads")
		p.cr("import-beads")
		exported := p.cr("export", "--format", "beads")
		if exported != inPlace {
			t.Error("the export differs from that of the file read in place")
		}
		got, want := importRecords(t, exported), importRecords(t, p.read(importFile))
		if len(got) != len(want) {
			t.Errorf("%d records, want %d", len(got), len(want))
		}
		for id := range want {
			if !reflect.DeepEqual(got[id], want[id]) {
				t.Fatalf("%s:\n got %v\nwant %v", id, got[id], want[id])
			}
		}
		p.write(importFile, exported)
		if r := p.try("cr", "ready"); r.stderr != "" {
			t.Errorf("with the export in place of the source, ready said: %s", r.stderr)
		}
	})
}

// importIntoBd has the real bd import a file into a new project, and returns that project.
func importIntoBd(t *testing.T, file, prefix string) (*project, result) {
	t.Helper()
	p := newFolder(t).with("BEADS_AUTO_START_DAEMON=false", "HOME="+t.TempDir())
	p.run("git", "init", "-q")
	p.run(os.Getenv("BD"), "init", "--quiet", "--prefix", prefix)
	p.write("in.jsonl", file)
	return p, p.try(os.Getenv("BD"), "import", "-i", "in.jsonl")
}

func importNeedsBd(t *testing.T) {
	t.Helper()
	if os.Getenv("BD") == "" {
		t.Skip("BD does not name beads' own bd")
	}
}

func TestImportByBdAcceptsTheExportOfEveryFileThatItAccepts(t *testing.T) {
	importNeedsBd(t)
	eachBeadsFile(t, func(t *testing.T, p *project, _ answers) {
		prefix := ask[struct{ Prefix string }](p, "import-beads").Prefix
		_, got := importIntoBd(t, p.cr("export", "--format", "beads"), prefix)
		if got.status == 0 {
			return
		}
		if _, original := importIntoBd(t, p.read(importFile), prefix); original.status == 0 {
			t.Fatalf("bd refused the export: %s", got.stderr)
		}
		t.Log("bd refuses the original too")
	})
}

func TestImportByBdKeepsWhatOnlyCrumbsHas(t *testing.T) {
	importNeedsBd(t)
	p := newProject(t)
	p.cr("create", "--id", "t-a", "--type", "feature", strings.Repeat("é", 400), "--user-story", "As a cook", "--verify", "true",
		"--acceptance-criteria", "one", "--acceptance-criteria", "two", "--max-attempts", "3", "--label", "x")
	p.cr("create", "--parent", "t-a", "Child")
	p.cr("create", "--id", "t-b", "Waits")
	p.cr("create", "--id", "t-gone", "Gone")
	p.cr("delete", "t-gone")
	p.cr("dep", "add", "t-b", "t-a", "--type", "relates_to")
	p.cr("dep", "add", "t-b", "t-a", "--type", "waits-for", "--gate", "any-children")
	p.cr("phase", "complete", "t-a.1", "serve", "--payload", `{"verdict":"needs_changes","summary":"No"}`)
	p.cr("comment", "add", "t-b", "PHASE: COOK\nIntent: wait")
	p.cr("create", "--id", "t-done", "Done")
	p.cr("close", "t-done", "--reason", "Shipped")

	bd, r := importIntoBd(t, p.cr("export", "--format", "beads"), "t")
	if r.status != 0 {
		t.Fatalf("bd refused the export: %s", r.stderr)
	}
	back := newFolder(t)
	back.write(importFile, bd.run(os.Getenv("BD"), "export"))
	fields := "id,title,status,parent,user_story,verify,acceptance_criteria,max_attempts,labels,last_verdict,current_phase,ready,blocked_by"
	if got, want := back.cr("list", "--all", "--fields", fields), p.cr("list", "--all", "--fields", fields); got != want {
		t.Errorf("after a trip through bd:\n got %s\nwant %s", got, want)
	}
	logs := p.importedLogs()
	if said := p.cr("import-beads", filepath.Join(back.dir, importFile)); p.importedLogs() != logs {
		t.Errorf("what was exported came in again:\n%s", said)
	}
}

func importChain(issues int) string {
	var file strings.Builder
	for i := range issues {
		fmt.Fprintf(&file, `{"id":"t-%d","title":"Step","created_at":"2026-01-01T00:00:00Z","depends_on":["t-%d"]}`+"\n", i, i-1)
	}
	return file.String()
}

func TestImportNeverShowsReadersAnEmptyOrPartialStore(t *testing.T) {
	const issues = 3000
	inBothModes(t, func(t *testing.T, enter func(*project) *project) {
		p := newFolder(t)
		p.write(importFile, importChain(issues))
		p = enter(p)
		var importers sync.WaitGroup
		for range 3 {
			importers.Go(func() {
				if r := p.try("cr", "import-beads"); r.status != 0 {
					t.Errorf("import-beads exited %d: %s", r.status, r.stderr)
				}
			})
		}
		done := make(chan struct{})
		go func() { importers.Wait(); close(done) }()
		for running := true; running; {
			select {
			case <-done:
				running = false
			default:
			}
			if stats := ask[crumb.Stats](p, "stats"); stats.Total != issues || stats.Ready != 1 {
				t.Errorf("a reader saw %d issues, %d of them ready", stats.Total, stats.Ready)
			}
		}
		if lines := strings.Count(p.importedLogs(), "\n"); lines != 2*issues {
			t.Errorf("racing importers wrote %d lines, want %d", lines, 2*issues)
		}
	})
}

func TestImportThatIsKilledLeavesTheProjectWhole(t *testing.T) {
	const issues = 3000
	p := newFolder(t)
	p.write(importFile, importChain(issues))
	cmd := p.command("cr", "import-beads")
	check(t, cmd.Start())
	for deadline := time.Now().Add(time.Minute); time.Now().Before(deadline); {
		if found, _ := filepath.Glob(filepath.Join(p.dir, ".crumbs*")); len(found) > 0 {
			break
		}
	}
	_, _ = cmd.Process.Kill(), cmd.Wait() // it may have finished first
	if got := ask[crumb.Stats](p, "stats").Total; got != issues {
		t.Errorf("%d issues after the kill, want %d", got, issues)
	}
	p.cr("import-beads")
	if strings.Count(p.importedLogs(), "\n") != 2*issues {
		t.Error("the next import did not finish the job")
	}
}

func TestImportShimGivesLineCookWhatBdDoes(t *testing.T) {
	importNeedsBd(t)
	data, err := os.ReadFile(corpus(t, "beads/capsule-demo-full.jsonl"))
	check(t, err)
	shim, err := filepath.Abs("../scripts/bd")
	check(t, err)
	theirs, _ := importIntoBd(t, string(data), "demo")
	ours := newFolder(t)
	ours.write(importFile, string(data))
	ours.cr("init")
	// These are the keys that Line Cook reads.
	type issue struct {
		ID, Title, Description, Status, Parent string
		Type                                   string `json:"issue_type"`
		CloseReason                            string `json:"close_reason"`
		Priority                               int
		Epic                                   struct{ ID string }
	}
	for _, command := range []string{
		"ready", "blocked", "update demo-1.1.1 --status=in_progress", "ready", "list --status=in_progress", "show demo-1.1.1",
		"close demo-1.1.1", "close demo-100.1 demo-100.2", "list --status=closed --sort=updated --reverse --limit=5",
		"list --parent=demo-1.1 --all", "list --status=open --type=epic", "list --all", "epic close-eligible --dry-run",
	} {
		var got, want []issue
		args := append(strings.Fields(command), "--json")
		check(t, json.Unmarshal([]byte(ours.run(shim, args...)), &got))
		check(t, json.Unmarshal([]byte(theirs.run(os.Getenv("BD"), args...)), &want))
		for i := 0; command == "ready" && i < len(got); i++ {
			got[i].Parent = "" // which Line Cook wants, and bd does not give
		}
		if len(want) == 0 || !slices.Equal(got, want) {
			t.Errorf("bd %s:\n got %v\nwant %v", command, got, want)
		}
	}
}
