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
	// answerRoom is how far a large answer lets the process grow, in percent. A whole project takes about that much.
	answerRoom = 65
	// calm is how long after a load or a large answer the heap is shrunk again.
	calm = 500 * time.Millisecond
)

// Usage is a process's memory in bytes: the heap that the last collection found in use, and all that the runtime holds.
type Usage struct{ Live, Total int64 }

// pacer is the state of Pace. There is one collector, so there is one of these.
var pacer struct {
	sync.Mutex
	// shrink is nil until Pace is called.
	shrink *time.Timer
	usage  func() Usage
	// given is the limit that GOMEMLIMIT set, if any.
	given int64
	// resting is the usage after the last shrink.
	resting Usage
	// heap is the range that Expect prepared.
	heap           span
	loads, answers int
}

// Pace keeps a process that stays close to the size of what it holds. The index
// is never garbage, so Go's default would double a daemon's memory for nothing.
// usage is the caller's, because runtime/metrics would slow the start of every cr.
func Pace(usage func() Usage) {
	pacer.Lock()
	defer pacer.Unlock()
	pacer.heap.advise(false) // or the kernel would fill the holes again to make huge pages
	pacer.usage, pacer.given = usage, debug.SetMemoryLimit(-1)
	pacer.shrink = time.AfterFunc(calm/10, shrink) // time enough for the query that was waiting
	runtime.AddCleanup(new(*int), afterCollection, 0)
}

func shrink() {
	pacer.Lock()
	busy := pacer.loads > 0 || pacer.answers > 0
	pacer.Unlock()
	if busy {
		return
	}
	debug.FreeOSMemory()
	pacer.Lock()
	defer pacer.Unlock()
	pacer.resting = pacer.usage()
	pace()
}

func afterCollection(int) {
	pacer.Lock()
	defer pacer.Unlock()
	pace()
	runtime.AddCleanup(new(*int), afterCollection, 0)
}

// pace sets how far the heap may grow before the next collection.
func pace() {
	live, rest := max(pacer.usage().Live, slack), pacer.resting
	percent, limit := 5+100*slack/live, pacer.given
	if pacer.loads > 0 || pacer.answers > 0 {
		percent = 200
	}
	if pacer.loads == 0 && pacer.answers > 0 && rest.Live > 0 {
		limit = rest.Total*(100+answerRoom)/100 + slack
		// Near the ceiling the limit follows the heap, or the collector would never stop.
		// Well past it, several answers are in hand and it cannot be kept.
		if need := rest.Total - rest.Live + live; need > limit+limit/16 {
			limit = need + live/4
		} else {
			limit = max(limit, need+live/16)
		}
	}
	debug.SetGCPercent(int(percent))
	debug.SetMemoryLimit(min(limit, pacer.given))
}

// Burst tells a paced process that a load has begun. The collector
// stands back, and the memory is returned soon after the last one is done.
func Burst() (done func()) { return begin(&pacer.loads) }

// Answer is Burst for a large answer. Its garbage may use only the room that the answer has yet to fill.
func Answer() (done func()) { return begin(&pacer.answers) }

// Shrink tells a paced process that much has just become garbage.
func Shrink() { Answer()() }

func begin(count *int) (done func()) {
	pacer.Lock()
	defer pacer.Unlock()
	if pacer.shrink == nil {
		return func() {}
	}
	*count++
	pace()
	return func() {
		pacer.Lock()
		defer pacer.Unlock()
		*count--
		pace()
		pacer.shrink.Reset(calm)
	}
}
