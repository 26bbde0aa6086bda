package parallel

import "sync/atomic"

// Relay is Chunks for work that may panic. No more chunks are begun then, and the panic goes on in the caller.
func Relay[In, Out any](items []In, size int, work func([]In) Out) []Out {
	if len(items) <= size || cores() == 1 {
		return Chunks(items, size, work)
	}
	var failure atomic.Pointer[any]
	results := Chunks(items, size, func(items []In) (out Out) {
		defer func() {
			if cause := recover(); cause != nil {
				failure.CompareAndSwap(nil, &cause)
			}
		}()
		if failure.Load() != nil {
			return out
		}
		return work(items)
	})
	if cause := failure.Load(); cause != nil {
		panic(*cause)
	}
	return results
}
