// Package memory fits the Go runtime to an index that is built in one burst and
// then stays. It changes how fast and how large a process is, never what it does.
package memory

import "runtime"

const hugePage = 2 << 20

// Buffer returns an empty buffer of the given capacity. A large one
// asks for huge pages: faulting in small ones costs more than filling them.
func Buffer(size int) []byte {
	buf := make([]byte, size)
	if size >= hugePage {
		adviseHuge(buf)
	}
	return buf[:0]
}

// Expect prepares a small heap for the index of logs of the given size, and for
// a large answer. The runtime asks for no huge pages itself, so a range is
// claimed, advised and handed back to it. What is never used costs nothing.
func Expect(size int64) {
	if size >= hugePage/4 && hasHugePages {
		Buffer(int(min(8*size, 2*size+256<<20)))
		runtime.GC()
	}
}
