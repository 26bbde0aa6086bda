package store

import (
	"errors"
	"os"
	"runtime/debug"
	"slices"
	"time"

	"github.com/crumbs-tracker/crumbs/internal/cache"
	"github.com/crumbs-tracker/crumbs/internal/event"
	"github.com/crumbs-tracker/crumbs/internal/index"
	"github.com/crumbs-tracker/crumbs/internal/jsonl"
	"github.com/crumbs-tracker/crumbs/internal/parallel"
)

// A process that makes a call or two resumes the index from the cache, and so pays only for what it
// touches. The cache is open for one Read or one write, which is a visit. If it fails, at any
// point, the logs are loaded and the caller's function is run again, so it never changes an answer.

// SmallLogs is the size up to which loading the logs is no slower than opening a cache.
const SmallLogs = 96 << 10

// cacheUse is the store's dealings with the cache.
type cacheUse struct {
	// on is cleared for good once the logs have been loaded. least is the size of logs that makes a cache worth it.
	on    bool
	least int64
	// visiting is set during a visit, and writing if the cache is wanted for writing.
	visiting, writing bool
	// file is open while the index is one that was resumed from it, and release ends that.
	file    *cache.File
	release func()
	// caughtUp is set once the index has all the logs' lines.
	caughtUp bool
	// useless asks for a new cache. outdated says that the last was for files read in place, which have changed.
	useless, outdated bool
	// before is how far the logs went when the write in progress appended to them.
	before *[event.LogCount]int64
}

// UseCache has the store use the cache for logs of at least the given size. It is then for one goroutine.
func (s *Store) UseCache(least int64) {
	s.cache.on, s.cache.least, s.state.brief = s.source == nil, least, true
}

// LeaveCache has the store load the logs from now on.
func (s *Store) LeaveCache() {
	if s.cache.on { // a store that never used it may have many goroutines
		s.cache.on = false
	}
}

// visit starts a visit, and returns what ends it.
func (s *Store) visit(write bool) (end func()) {
	if !s.cache.on {
		return func() {}
	}
	s.cache.visiting, s.cache.writing = true, write
	return func() {
		s.commitCache()
		s.cache.visiting, s.cache.before = false, nil
	}
}

// resume takes the source and the index from the cache, and reports whether it could. fresh is a source that has read nothing.
func (s *Store) resume(fresh Source) bool {
	c := &s.cache
	if c.file != nil { // the logs were rewritten under it
		s.closeCache()
		c.useless, c.on = true, false
	}
	if !c.on || !c.visiting {
		s.LeaveCache()
		return false
	}
	// A resumed index reads as it is queried. What it reads, as opening does, is mapped from a file that anyone can cut short.
	free, panicked := parallel.Confine(), debug.SetPanicOnFault(true)
	c.release, c.caughtUp = func() { free(); debug.SetPanicOnFault(panicked) }, false
	if size := fresh.Size(); size >= c.least && s.openCache(size) {
		s.source, s.state.Index = s.resumeSource(size), index.Resume(c.file)
		return true
	}
	c.release()
	c.on = false
	return false
}

// openCache opens the cache, for writing if that is wanted or the cache is behind, and can be done.
func (s *Store) openCache(size int64) bool {
	c, dir := &s.cache, s.Workspace().CacheDir()
	if dir == "" {
		return false
	}
	// Whoever has it may be checking the whole logs. That takes a fraction of what loading them would.
	patience := 50*time.Millisecond + time.Duration(size)
	var err error
	for _, write := range [...]bool{c.writing, !c.writing, false} {
		c.file, err = cache.Open(dir, write, patience)
		if err == nil && (write || c.writing || !s.isBehind()) {
			return true
		}
		if err == nil {
			c.file.Close()
		} else if !write || errors.Is(err, cache.ErrBusy) {
			break
		}
		c.writing = c.writing || write // so that a cache which cannot be written to is taken as it is
	}
	c.file, c.useless = nil, !errors.Is(err, cache.ErrBusy)
	return false
}

// readCached is read during a visit. done is false if the cache failed, and the read must be made again.
func (s *Store) readCached(haveLock bool, use func(*State) error) (done bool, err error) {
	c := &s.cache
	c.caughtUp = false // if a write's own lines are too much for the cache, they will be so for the next command
	defer func() {
		if done || c.file == nil {
			return
		}
		cause, _ := recover().(error)
		c.useless, c.on = !c.caughtUp || !errors.Is(cause, index.ErrNeedsAll), false
		c.outdated = s.state.InPlace && errors.Is(cause, errOtherSource)
		s.closeCache()
	}()
	if !haveLock {
		s.saveFirst()
	}
	return true, s.readIndex(haveLock, func(state *State) error {
		c.caughtUp = true
		return use(state)
	})
}

// saveFirst has a reader bring the cache up to date before it answers, in case the answer needs the whole index.
func (s *Store) saveFirst() {
	c := &s.cache
	s.refresh(unlocked)
	if c.file != nil && !c.writing && !c.file.Writable() && s.err == nil && s.state.Changed() { // time has woken some issue
		s.closeCache()
		c.writing = true
		s.refresh(unlocked)
	}
	if c.file != nil && c.file.Writable() {
		s.commitCache()
		c.writing = false
	}
}

// commitCache saves what has changed, if it can, and closes the cache.
func (s *Store) commitCache() {
	c := &s.cache
	if c.file == nil {
		return
	}
	defer s.closeCache()
	defer func() { c.useless = recover() != nil }()
	if note, ok := s.sourceNote(); ok && c.file.Writable() && (note != c.file.Source() || s.state.Changed()) {
		_ = c.file.Commit(note, s.state.Save(s.state.InPlace)) // which leaves a cache that the next command builds again
	}
}

// closeCache forgets the resumed index.
func (s *Store) closeCache() {
	c := &s.cache
	c.file.Close()
	c.release()
	c.file, s.source, s.state.Index, s.loaded = nil, nil, nil, nil
}

// BuildCache saves the index if the cache was wanted and of no use. That takes
// longer than the load did, so it is for after the answer. Nothing depends on its success.
func (s *Store) BuildCache() {
	s.mu.Lock() // a watcher may still be catching up
	defer s.mu.Unlock()
	if !s.cache.useless || s.source == nil || onNFS(s.Workspace().Root) || len(s.state.Strays()) > mostDamage || !s.state.Savable() {
		return
	}
	note, ok := s.sourceNote()
	// From here on the stamps are trusted, so an edit that came within one tick of the load must show now.
	if l, own := s.source.(*logs); own && ok {
		ok = !slices.ContainsFunc(l.tails[:], func(t *jsonl.Tail) bool { return !t.Checksum().Matches() })
	}
	dir := s.Workspace().CacheDir()
	if ok && dir != "" && os.MkdirAll(dir, 0o777) == nil && (!s.cache.outdated || cache.WorthBuilding(dir, note)) {
		_ = cache.Build(dir, note, func() []index.Entry { return s.state.Save(s.state.InPlace) })
	}
}

// loadAsBefore loads the logs as they were before the write in progress, so that what it changed can still be told.
func (s *Store) loadAsBefore(l *logs) error {
	before := s.cache.before
	s.cache.before = nil
	for log := range event.LogCount {
		l.tails[log].StopAt(before[log])
		if err := l.read(log, s.state.Index); err != nil {
			return err
		}
	}
	s.state.Settle(event.At(s.now()))
	*s.pending = index.Delta{}
	return nil
}
