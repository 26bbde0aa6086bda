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

func spanOf(buf []byte) span {
	return span{uintptr(unsafe.Pointer(unsafe.SliceData(buf))), uintptr(cap(buf))}
}

// Buffer returns an empty buffer of the given capacity. A large one
// asks for huge pages: faulting in small ones costs more than filling them.
func Buffer(size int) []byte {
	buf := make([]byte, size)
	if size >= hugePage {
		spanOf(buf).advise(true)
	}
	return buf[:0]
}

// Expect prepares a small heap for the index of logs of the given size, and for
// a large answer. The runtime asks for no huge pages itself, so a range is
// claimed, advised and handed back to it. What is never used costs nothing.
func Expect(size int64) {
	pacer.Lock()
	defer pacer.Unlock()
	if size >= hugePage/4 && hasHugePages && pacer.shrink == nil {
		pacer.heap = spanOf(Buffer(int(min(8*size, 2*size+256<<20))))
		runtime.GC()
	}
}
