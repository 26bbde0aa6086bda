package memory

import (
	"runtime/debug"
	"time"
)

// PostponeGC turns the collector off for the next two seconds. Nearly all that
// a load allocates stays in use, and most commands exit before then.
func PostponeGC() {
	usual := debug.SetGCPercent(-1)
	time.AfterFunc(2*time.Second, func() { debug.SetGCPercent(usual) })
}
