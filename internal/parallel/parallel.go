// Package parallel spreads work over the cores and keeps the results in order.
package parallel

import (
	"iter"
	"runtime"
	"sync"
	"sync/atomic"
)

// confined counts the calls of Confine that are in force.
var confined atomic.Int32

// Confine keeps all work on its caller's goroutine until free is called. It
// holds for the whole process, and is for while that has data which is not safe to share.
func Confine() (free func()) {
	confined.Add(1)
	return func() { confined.Add(-1) }
}

func cores() int {
	if confined.Load() > 0 {
		return 1
	}
	return runtime.GOMAXPROCS(0)
}

// Pipe calls work on each input, several at a time, and passes the results to
// use one at a time, in input order. Only a few results exist at once.
//
// Each worker takes an input, works on it and then uses its own result when
// its turn comes, so data stays in the cache of the core that read it.
func Pipe[In, Out any](inputs iter.Seq[In], work func(In) Out, use func(Out)) {
	next, stop := iter.Pull(inputs)
	defer stop()
	var (
		taking  sync.Mutex
		taken   int
		workers sync.WaitGroup
		order   = sequencer[Out]{use: use, waiting: map[int]Out{}}
		run     func()
	)
	order.room.L = &order.mu
	run = func() {
		for {
			taking.Lock()
			in, ok := next()
			turn := taken
			taken++
			taking.Unlock()
			if !ok {
				return
			}
			// The first input starts no helper: most calls have only one.
			if turn > 0 && turn < cores() {
				workers.Go(run)
			}
			order.deliver(turn, work(in))
		}
	}
	run()
	workers.Wait()
}

// sequencer hands results to use in order. Whoever delivers the result that is
// due also uses those waiting behind it, so no worker idles for its turn.
type sequencer[T any] struct {
	use     func(T)
	mu      sync.Mutex
	room    sync.Cond
	due     int
	waiting map[int]T
}

func (s *sequencer[T]) useUnlocked(result T) {
	s.mu.Unlock()
	defer s.mu.Lock() // also if use panics, which the caller may recover from
	s.use(result)
}

func (s *sequencer[T]) deliver(turn int, result T) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for turn > s.due+2*runtime.GOMAXPROCS(0) {
		s.room.Wait()
	}
	if turn != s.due {
		s.waiting[turn] = result
		return
	}
	for ok := true; ok; result, ok = s.waiting[s.due] {
		delete(s.waiting, s.due)
		s.useUnlocked(result)
		s.due++
		s.room.Broadcast()
	}
}

// Chunks calls work on consecutive runs of at most size items, several at a
// time, and returns the results in order.
func Chunks[In, Out any](items []In, size int, work func([]In) Out) []Out {
	results := make([]Out, (len(items)+size-1)/size)
	var next atomic.Int64
	run := func() {
		for i := int(next.Add(1)) - 1; i < len(results); i = int(next.Add(1)) - 1 {
			results[i] = work(items[i*size : min((i+1)*size, len(items))])
		}
	}
	var workers sync.WaitGroup
	for range min(len(results), cores()) - 1 {
		workers.Go(run)
	}
	run()
	workers.Wait()
	return results
}
