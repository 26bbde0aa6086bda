package test

import (
	"slices"
	"strings"
	"testing"
)

// An import's edges go first, and one between issues that are already here would block at once.
func TestAnImportThatALaterLogRefusesAddsNoEdge(t *testing.T) {
	const (
		first  = `{"id":"t-a","title":"A","updated_at":"2026-01-01T00:00:00Z"}` + "\n"
		second = `{"id":"t-b","title":"B","updated_at":"2026-01-01T00:00:00Z"}` + "\n"
	)
	blocked := `{"id":"t-b","title":"B","updated_at":"2026-01-02T00:00:00Z","description":"` + strings.Repeat("long ", 1000) +
		`","dependencies":[{"issue_id":"t-b","depends_on_id":"t-a","type":"blocks","created_at":"2026-01-02T00:00:00Z"}]}` + "\n"
	for cause, refused := range map[string]func(*project) result{
		"file too large": func(p *project) result { return p.try("sh", "-c", "ulimit -f 4; exec cr import-beads") },
		"permission denied": func(p *project) result {
			cr := crampedByModes(p)
			p.run("chmod", "a-w", ".crumbs/issues.jsonl")
			defer p.run("chmod", "u+w", ".crumbs/issues.jsonl")
			return cr("import-beads")
		},
	} {
		t.Run(cause, func(t *testing.T) {
			p := newFolder(t).direct()
			p.write(importFile, first+second)
			p.cr("import-beads")
			before := p.importedLogs()
			p.write(importFile, first+blocked)
			refused(p).mustFail(t, 1, "issues.jsonl", cause)
			if got := p.ids("ready"); !slices.Equal(got, []string{"t-a", "t-b"}) || p.importedLogs() != before {
				t.Errorf("after the refusal %v are ready, and the logs hold:\n%.900s", got, p.importedLogs())
			}
			p.cr("import-beads")
			if got := p.ids("ready"); !slices.Equal(got, []string{"t-a"}) {
				t.Errorf("after the import %v are ready", got)
			}
		})
	}
}
