package index_test

import (
	"fmt"
	"maps"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/crumbs-tracker/crumbs/internal/event"
	"github.com/crumbs-tracker/crumbs/internal/index"
)

func taskLine(i int) logLine {
	return logLine{event.Issues, fmt.Sprintf(`{"id":"t%06d","uid":"u%d","title":"T"}`, i, i)}
}

func blocksLine(from, to int) logLine {
	return logLine{event.Deps, fmt.Sprintf(`{"from_id":"f","from_uid":"u%d","to_id":"t","to_uid":"u%d"}`, from, to)}
}

func byID(ix *index.Index) []*index.Node {
	return index.Take(ix.Select(index.Query{Order: index.ByID}, false), 0)
}

func TestUnblocksCountsEachWaitingIssueOnce(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		size := rapid.SampledFrom([]int{4, 12, 12, 12, 12, 12, 12, 300}).Draw(t, "size")
		var lines []logLine
		waiters := make([]map[int]bool, size)
		for i := size - 1; i >= 0; i-- {
			lines, waiters[i] = append(lines, taskLine(i)), map[int]bool{}
			for _, step := range rapid.SliceOfN(rapid.IntRange(1, 40), 0, 3).Draw(t, "steps") {
				if later := i + step; later < size {
					lines, waiters[i][later] = append(lines, blocksLine(later, i)), true
					maps.Copy(waiters[i], waiters[later])
				}
			}
		}
		ix := load(t, 0, lines...)
		for i, count := range ix.Unblocks(byID(ix)) {
			if count != len(waiters[i]) {
				t.Fatalf("issue %d unblocks %d, want %d", i, count, len(waiters[i]))
			}
		}
	})
}

func TestALongChainHasOneRootCause(t *testing.T) {
	const size = 20_000
	lines := []logLine{taskLine(0)}
	for i := 1; i < size; i++ {
		lines = append(lines, taskLine(i), blocksLine(i, i-1))
	}
	ix := load(t, 0, lines...)
	all := byID(ix)
	if counts := ix.Unblocks(all); counts[0] != size-1 || counts[size-2] != 1 {
		t.Errorf("the ends unblock %d and %d", counts[0], counts[size-2])
	}
	if causes := ix.Causes(all[size-1]); !slices.Equal(causes.Roots, all[:1]) || !slices.Equal(causes.Chain, all) || causes.Unblocks[0] != size-1 {
		t.Errorf("%d roots, which unblock %v, and a chain of %d", len(causes.Roots), causes.Unblocks, len(causes.Chain))
	}
}

func TestUnblocksDoesNotAllocateForEachIssue(t *testing.T) {
	const pairs = 2000
	var lines []logLine
	for i := 0; i < 2*pairs; i += 2 {
		lines = append(lines, taskLine(i), taskLine(i+1), blocksLine(i+1, i))
	}
	ix := load(t, 0, lines...)
	all := byID(ix)
	if allocations := testing.AllocsPerRun(1, func() { ix.Unblocks(all) }); allocations > pairs/10 {
		t.Errorf("%v allocations for %d pairs", allocations, pairs)
	}
}
