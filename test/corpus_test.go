package test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/crumbs-tracker/crumbs/pkg/crumb"
)

// answers are the right results for one real beads file.
type answers struct {
	Issues  int      `json:"issues"`
	Ready   []string `json:"ready"`
	Blocked []string `json:"blocked"`
}

// eachBeadsFile runs a test for each real beads file, in a folder that has it as .beads/issues.jsonl.
func eachBeadsFile(t *testing.T, test func(t *testing.T, p *project, want answers)) {
	t.Helper()
	files, _ := filepath.Glob(corpus(t, "beads/*.jsonl"))
	if len(files) == 0 {
		t.Fatal("CRUMBS_CORPUS holds no beads files")
	}
	for _, file := range files {
		name := strings.TrimSuffix(filepath.Base(file), ".jsonl")
		t.Run(name, func(t *testing.T) {
			data, err := os.ReadFile(file)
			check(t, err)
			expected, err := os.ReadFile(corpus(t, "expected/"+name+".json"))
			check(t, err)
			var want answers
			check(t, json.Unmarshal(expected, &want))
			p := newFolder(t)
			p.write(".beads/issues.jsonl", string(data))
			test(t, p, want)
		})
	}
}

func (p *project) mustAnswer(want answers) {
	p.t.Helper()
	if got := ask[crumb.Stats](p, "stats").Total; got != want.Issues {
		p.t.Errorf("%d issues, want %d", got, want.Issues)
	}
	if got := p.ids("ready"); !slices.Equal(got, want.Ready) {
		p.t.Errorf("ready:\n got %v\nwant %v", got, want.Ready)
	}
	if got := slices.Sorted(slices.Values(p.ids("blocked"))); !slices.Equal(got, slices.Sorted(slices.Values(want.Blocked))) {
		p.t.Errorf("blocked:\n got %v\nwant %v", got, want.Blocked)
	}
	if r := p.try("cr", "list", "--all", "--json"); r.status != 0 || r.stderr != "" {
		p.t.Errorf("list exited %d and said: %s", r.status, r.stderr)
	}
}

func TestRealBeadsFilesGiveTheExpectedAnswers(t *testing.T) {
	inBothModes(t, func(t *testing.T, enter func(*project) *project) {
		eachBeadsFile(t, func(_ *testing.T, p *project, want answers) { enter(p).mustAnswer(want) })
	})
}
