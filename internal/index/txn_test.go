package index_test

import (
	"fmt"
	"testing"

	"github.com/crumbs-tracker/crumbs/internal/event"
	"github.com/crumbs-tracker/crumbs/internal/index"
)

// At this size, counting the lines again for each duplicate takes minutes.
func TestALargeWriteWithEveryLineTwice(t *testing.T) {
	const size = 50_000
	var (
		decoder event.Decoder
		head    event.Head
	)
	ix := index.New(0)
	for i := range 2 * size {
		if i == 2*size-2 && len(ix.Unfinished()) != 1 {
			t.Fatal("the write took effect without its last line")
		}
		if err := decoder.Decode(event.Issues, fmt.Sprintf(`{"id":"n%d","title":"T","txn":"x","txn_size":%d}`, i/2, size), &head); err != nil {
			t.Fatal(err)
		}
		ix.Add(&head)
	}
	if ix.Settle(event.At(minute(1))); ix.Size() != size {
		t.Errorf("%d issues, want %d", ix.Size(), size)
	}
}
