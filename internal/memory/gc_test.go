package memory

import (
	"math"
	"runtime/debug"
	"testing"
)

func TestAnAnswerIsGivenACeilingThatFollowsTheHeap(t *testing.T) {
	const mb = 1 << 20
	now := Usage{Live: 400 * mb, Total: 420 * mb}
	Pace(func() Usage { return now })
	shrink()
	limit := func() int64 { return debug.SetMemoryLimit(-1) }

	answered := Answer()
	if got := limit(); got < 600*mb || got > 720*mb {
		t.Errorf("an answer may take the process from 420 to %d MB", got/mb)
	}
	loaded := Burst()
	if limit() != math.MaxInt64 {
		t.Error("a load, which doubles the heap, is held to an answer's limit")
	}
	loaded()
	pacer.Lock()
	now.Live = 900 * mb
	pace()
	pacer.Unlock()
	if got := limit(); got < 940*mb || got > 1200*mb {
		t.Errorf("with 900 MB in use the limit is %d MB", got/mb)
	}
	answered()
	if limit() != math.MaxInt64 {
		t.Error("the limit outlasts the answer")
	}
}
