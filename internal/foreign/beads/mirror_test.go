package beads

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/crumbs-tracker/crumbs/internal/store"
	"github.com/crumbs-tracker/crumbs/internal/workspace"
)

func TestRewritesOfAFileReadInPlaceAreNotKept(t *testing.T) {
	root := t.TempDir()
	if err := os.Mkdir(filepath.Join(root, ".beads"), 0o777); err != nil {
		t.Fatal(err)
	}
	st := store.Open(&workspace.Workspace{Root: root, Tree: root}, time.Now)
	st.InPlace = InPlace
	defer st.Close()
	const issues, text = 200, 10_000
	// heapAfter rewrites the file with a new title for each issue from one on, and returns the live heap.
	heapAfter := func(from int) int64 {
		var file []byte
		for i := range issues {
			file = fmt.Appendf(file, `{"id":"b-%d","title":"%d","description":"%s"}`+"\n",
				i, min(i, from), strings.Repeat("x", text))
		}
		if err := os.WriteFile(filepath.Join(root, ".beads", "issues.jsonl"), file, 0o666); err != nil {
			t.Fatal(err)
		}
		if err := st.Read(func(state *store.State) error {
			if state.Size() != issues {
				t.Errorf("there are %d issues", state.Size())
			}
			return nil
		}); err != nil {
			t.Fatal(err)
		}
		runtime.GC()
		runtime.GC() // pools take two
		var stats runtime.MemStats
		runtime.ReadMemStats(&stats)
		return int64(stats.HeapAlloc)
	}
	first := heapAfter(0)
	for round := 1; round <= 10; round++ {
		if grown := heapAfter(round) - first; grown > 2*issues*text {
			t.Fatalf("%d rewrites of a file of %d bytes left %d more in use", round, issues*text, grown)
		}
	}
}
