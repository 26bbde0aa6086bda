package store

import (
	"context"
	"iter"
	"sync"
	"sync/atomic"
	"time"

	"github.com/crumbs-tracker/crumbs/internal/index"
	"github.com/crumbs-tracker/crumbs/internal/memory"
)

// New lines wait for the readers of the index, and later readers wait for the new lines. So in a shared store
// a slow query gives way: it is broken off, and run again on a second store, which only such queries use.
// Its answer is still that of one moment, and it pays for a load only if it really was in the way.

const (
	// A query may keep others waiting for this long, and a little more for each issue that it would have to load.
	leastPatience, patiencePerIssue = 5 * time.Millisecond, 100 * time.Nanosecond
	// secondLinger is how long an idle second store is kept for the next slow query.
	secondLinger = 3 * time.Second
	// stride is how many issues a query takes between two looks at who waits.
	stride = 256
)

// indexLock tells its readers how long a writer has been waiting.
type indexLock struct {
	sync.RWMutex
	// first is held by the writer whose turn is next, and wanted is since when.
	first  sync.Mutex
	wanted atomic.Pointer[time.Time]
}

func (l *indexLock) Lock() {
	l.first.Lock()
	defer l.first.Unlock()
	if !l.TryLock() {
		l.wanted.Store(new(time.Now()))
		l.RWMutex.Lock()
		l.wanted.Store(nil)
	}
}

func (l *indexLock) wantedFor(least time.Duration) bool {
	since := l.wanted.Load()
	return since != nil && time.Since(*since) >= least
}

// way is the panic with which a query gives way.
type way uint8

const (
	// aside runs the query on the second store.
	aside way = iota + 1
	// behind runs it on this one again, for it has kept its progress.
	behind
)

// GiveWay breaks off a query that has kept others waiting too long. Work that grows with the
// project calls it often. It panics, so call it on the query's goroutine or under parallel.Relay.
func (st *State) GiveWay() {
	if st.lock != nil && st.lock.wantedFor(leastPatience+time.Duration(st.Size())*patiencePerIssue) {
		panic(aside)
	}
}

// Select is that of the index, and gives way.
func (st *State) Select(q index.Query, reverse bool) iter.Seq[*index.Node] {
	if st.lock == nil {
		return st.Index.Select(q, reverse)
	}
	q.Pause = st.GiveWay
	all := st.Index.Select(q, reverse)
	return func(yield func(*index.Node) bool) {
		taken := 0
		all(func(n *index.Node) bool {
			taken++
			if taken%stride == 0 {
				st.GiveWay()
			}
			return yield(n)
		})
	}
}

// Search is that of the index, and gives way.
func (st *State) Search(words []string, q index.Query, limit int) []*index.Node {
	q.Pause = st.GiveWay
	return st.Index.Search(words, q, limit)
}

// Matches is that of the index, and gives way.
func (st *State) Matches(words []string, ordered iter.Seq[*index.Node], ranked bool) iter.Seq[*index.Node] {
	return st.Index.Matches(words, ordered, ranked, st.GiveWay)
}

// IndexText builds the index of the text, unless the store will not stay. It lets every write pass.
func (st *State) IndexText() {
	if st.brief || st.IndexSomeText() {
		return
	}
	defer memory.Answer()() // all text is decoded, and then garbage
	for !st.IndexSomeText() {
		if st.lock != nil && st.lock.wantedFor(0) {
			panic(behind)
		}
	}
}

// readShared is Read for a query that gives way.
func (s *Store) readShared(use func(*State) error) error {
	for {
		switch gave, err := s.tryRead(use); gave {
		case aside:
			second, done := s.second.borrow(s)
			defer done()
			return second.Read(use)
		case behind:
		default:
			return err
		}
	}
}

func (s *Store) tryRead(use func(*State) error) (gave way, err error) {
	defer func() {
		cause := recover()
		gave, _ = cause.(way)
		if cause != nil && gave == 0 {
			panic(cause)
		}
	}()
	return 0, s.readIndex(unlocked, func(state *State) error {
		state.lock = &s.mu
		return use(state)
	})
}

// secondStore is where slow queries go. It exists only while they come.
type secondStore struct {
	mu    sync.Mutex
	store *Store
	users int
}

func (b *secondStore) borrow(first *Store) (_ *Store, done func()) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.store == nil {
		b.store = Open(first.Workspace(), first.now)
		b.store.InPlace, b.store.state.brief = first.InPlace, true
		b.store.life, b.store.stop = context.WithCancel(first.life)
	}
	b.users++
	return b.store, func() { time.AfterFunc(secondLinger, b.giveBack) }
}

func (b *secondStore) giveBack() {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.users--
	if b.users == 0 {
		b.store.Close()
		b.store = nil
		memory.Shrink()
	}
}
