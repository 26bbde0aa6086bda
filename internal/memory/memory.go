// Package memory fits the Go runtime to an index that is built in one burst and
// then stays. It changes how fast and how large a process is, never what it does.
package memory

import (
	"runtime"
	"unsafe"
)

const hugePage = 2 << 20

// span is a range of the heap's addresses. It keeps nothing alive.
type span struct{ start, size uintptr }

// Expect prepares a small heap for the index of logs of the given size, and for
// a large answer. Faulting in small pages is a quarter of a load, and the runtime asks for no
// huge ones itself. So a range is claimed, advised and handed back to it. What is never used costs nothing.
func Expect(size int64) {
	pacer.Lock()
	defer pacer.Unlock()
	if size >= hugePage/4 && hasHugePages && pacer.shrink == nil {
		heap := make([]byte, min(8*size, 2*size+256<<20))
		pacer.heap = span{uintptr(unsafe.Pointer(unsafe.SliceData(heap))), uintptr(len(heap))}
		pacer.heap.advise(true)
		runtime.GC()
	}
}
