package test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
)

// The store in testdata/format1 uses every kind of line. Later releases may add
// keys to their answers, but must give all that the first one gave.
func TestAStoreOfFormat1OpensWhole(t *testing.T) { checkFixture(t, "format1", "f-a.1", 5) }

// The store in testdata/format1-work has the lines of claims, leases, limits and workflows, some from a clone that lost a claim.
func TestAStoreWithClaimsAndWorkflowsOpensWhole(t *testing.T) {
	checkFixture(t, "format1-work", "w-retried", 3)
}

func checkFixture(t *testing.T, name, phased string, records int) {
	inBothModes(t, func(t *testing.T, enter func(*project) *project) {
		p := newFolder(t)
		check(t, os.CopyFS(filepath.Join(p.dir, ".crumbs"), os.DirFS("testdata/"+name)))
		p = enter(p)
		if r := p.try("cr", "list"); r.status != 0 || r.stderr != "" {
			t.Fatalf("list exited %d and said: %s", r.status, r.stderr)
		}
		stored, err := os.ReadFile("testdata/" + name + ".want.jsonl")
		check(t, err)
		wanted := strings.Split(strings.TrimSpace(string(stored)), "\n")
		if got := len(ask[[]json.RawMessage](p, "export")); got != len(wanted) {
			t.Errorf("%d issues, want %d", got, len(wanted))
		}
		for _, line := range wanted {
			var want map[string]any
			check(t, json.Unmarshal([]byte(line), &want))
			got := ask[map[string]any](p, "show", want["id"].(string))
			for key := range want {
				if key != "not_ready" && !reflect.DeepEqual(got[key], want[key]) { // that one is prose
					t.Errorf("%s has %s %v, want %v", want["id"], key, got[key], want[key])
				}
			}
		}
		if got := len(ask[[]json.RawMessage](p, "phase", "history", phased)); got != records {
			t.Errorf("%d phase records, want %d", got, records)
		}
	})
}

// testdata/format1.readme.sh has the examples of the first release's README.
func TestTheFirstReleasesExamplesRun(t *testing.T) {
	script, err := os.ReadFile("testdata/format1.readme.sh")
	check(t, err)
	readmeRun(newFolder(t), string(script), "shop-cart.2\tnow ready\n", "Tax is missing", "shop-cart.2\tP2\tclosed\t")
}
