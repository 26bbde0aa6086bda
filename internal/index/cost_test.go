package index_test

import (
	"fmt"
	"runtime"
	"testing"

	"github.com/crumbs-tracker/crumbs/internal/event"
	"github.com/crumbs-tracker/crumbs/internal/index"
)

func allocated(work func()) uint64 {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	work()
	runtime.ReadMemStats(&after)
	return after.TotalAlloc - before.TotalAlloc
}

func TestLabelsAddedOneAtATimeCostLinearMemory(t *testing.T) {
	const count = 8000
	lines := []logLine{change(0, `"title":"T"`)}
	for i := range count {
		lines = append(lines, change(1+i, fmt.Sprintf(`"labels_add":["l%d"]`, i)))
	}
	var ix *index.Index
	size := allocated(func() {
		ix = load(t, 2*count, lines...)
		add(t, ix, change(1, `"labels_remove":["none"]`)) // out of order, so all are replayed
		ix.Settle(event.At(minute(2 * count)))
	})
	// A copy of the labels for each would take 64 kB a label.
	if got := len(ix.ByUID("u1").Labels); got != count || size > 8000*count {
		t.Errorf("%d labels took %d bytes each", got, size/count)
	}
}

func TestManyFiltersAreAllKeptCurrent(t *testing.T) {
	const issues, filters = 20_000, 100
	var lines []logLine
	for i := range issues {
		lines = append(lines, issueLine(fmt.Sprint("i", i), fmt.Sprint("u", i), 0, fmt.Sprintf(`"labels":["l%d"]`, i%filters)))
	}
	ix := load(t, 1, lines...)
	found := 0
	askAll := func() {
		found = 0
		for i := range filters {
			for range ix.Select(index.Query{Labels: []string{fmt.Sprint("l", i)}}, false) {
				found++
			}
		}
	}
	first := allocated(askAll)
	add(t, ix, issueLine("new", "new", 1, `"labels":["l0"]`))
	ix.Settle(event.At(minute(2)))
	if again := allocated(askAll); found != issues+1 || again > first/3 {
		t.Errorf("after a write, the filters found %d issues and allocated %d bytes, against %d the first time", found, again, first)
	}
}

func TestAFilterThatWasLongUnusedIsStillAnsweredRightly(t *testing.T) {
	ix, q := index.New(0), index.Query{Labels: []string{"a"}}
	for i := range 3000 {
		add(t, ix, issueLine(fmt.Sprint("i", i), fmt.Sprint("u", i), 0, `"labels":["a"]`))
		ix.Settle(event.At(minute(1)))
		if i != 300 && i != 400 && i != 2999 {
			continue
		}
		if got := len(index.Take(ix.Select(q, false), 0)); got != i+1 {
			t.Fatalf("found %d of %d issues", got, i+1)
		}
	}
}
