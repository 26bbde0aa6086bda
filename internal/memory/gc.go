package memory

import (
	"runtime"
	"runtime/debug"
	"sync"
	"time"
)

// PostponeGC turns the collector off for the next two seconds. Nearly all that
// a load or a large answer allocates stays in use, and most commands exit before then.
func PostponeGC() {
	if usual := debug.SetGCPercent(-1); usual >= 0 {
		time.AfterFunc(2*time.Second, func() {
			pacer.Lock()
			defer pacer.Unlock()
			if pacer.shrink == nil { // if not, Pace has taken over
				debug.SetGCPercent(usual)
			}
		})
	}
}

const (
	// slack is how much garbage may gather, beyond a twentieth of the live heap.
	slack = 4 << 20
	// calm is how long after a burst the heap is shrunk again.
	calm = 500 * time.Millisecond
)

// pacer is the state of Pace. There is one collector, so there is one of these.
var pacer struct {
	sync.Mutex
	// shrink is nil until Pace is called.
	shrink *time.Timer
	// heap is the range that Expect prepared.
	heap   span
	bursts int
	// loose is set from the start of a burst until the heap is shrunk.
	loose bool
}

// Pace keeps a process that stays close to the size of what it holds. The index
// is never garbage, so Go's default would double a daemon's memory for nothing.
// liveHeap is the caller's, because runtime/metrics would slow the start of every cr.
func Pace(liveHeap func() uint64) {
	pacer.Lock()
	defer pacer.Unlock()
	pacer.shrink = time.AfterFunc(calm/10, shrink) // time enough for the query that was waiting
	runtime.AddCleanup(new(*int), afterCollection, liveHeap)
}

func shrink() {
	pacer.Lock()
	busy := pacer.bursts > 0
	pacer.loose = busy
	if !busy {
		pacer.heap.advise(false) // or the kernel would fill the holes again to make huge pages
	}
	pacer.Unlock()
	if !busy {
		debug.FreeOSMemory()
	}
}

// afterCollection sets how far the heap may grow before the next one.
func afterCollection(liveHeap func() uint64) {
	live := liveHeap()
	pacer.Lock()
	defer pacer.Unlock()
	if !pacer.loose {
		debug.SetGCPercent(5 + int(100*slack/max(live, 4<<20)))
	}
	runtime.AddCleanup(new(*int), afterCollection, liveHeap)
}

// Burst tells a paced process that a reload or a large answer has begun. The
// collector stands back, and the memory is returned soon after the last one is done.
func Burst() (done func()) {
	pacer.Lock()
	defer pacer.Unlock()
	if pacer.shrink == nil {
		return func() {}
	}
	pacer.bursts++
	if !pacer.loose {
		pacer.loose = true
		pacer.heap.advise(true)
		debug.SetGCPercent(200)
	}
	return func() {
		pacer.Lock()
		defer pacer.Unlock()
		pacer.bursts--
		pacer.shrink.Reset(calm)
	}
}
