// Package store joins a workspace's files to its index.
//
// A Read sees every write that finished before it began, whoever made it,
// because it looks at the files first. There is one write path: lock, catch up,
// draft, append, fsync, catch up, unlock. Readers never wait for an fsync.
// The store knows no rule about what may be written.
package store

import (
	"context"
	"errors"
	"path/filepath"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/crumbs-tracker/crumbs/internal/copies"
	"github.com/crumbs-tracker/crumbs/internal/event"
	"github.com/crumbs-tracker/crumbs/internal/index"
	"github.com/crumbs-tracker/crumbs/internal/jsonl"
	"github.com/crumbs-tracker/crumbs/internal/memory"
	"github.com/crumbs-tracker/crumbs/internal/workflow"
	"github.com/crumbs-tracker/crumbs/internal/workspace"
	"github.com/crumbs-tracker/crumbs/pkg/crumb"
)

// maxExpected bounds the memory claimed for logs that are still unread: their size may be that of one overlong line.
const maxExpected = 256 << 20

// Store is one workspace's issues. It is safe for concurrent use.
type Store struct {
	// InPlace, if set before first use, gives the source to read while the project has no store.
	InPlace func(*workspace.Workspace) Source
	// Shared, if set before first use, has slow queries give way to others. What is passed to Read must then be safe to repeat.
	Shared bool

	// ws is replaced once at most, if git init runs after the store was opened.
	ws  atomic.Pointer[workspace.Workspace]
	now func() time.Time

	// writing queues this process's writers, so that only one waits for the file lock.
	writing chan struct{}
	// life ends the background work: the watcher and the checks of whole files.
	life     context.Context
	stop     context.CancelFunc
	watching sync.Once

	mu     indexLock
	state  State
	err    error
	source Source
	config jsonl.Sentries
	copies *copies.Keeper
	// loaded is the last index that was whole, and flows the workflows of that time. Subscribers have been told about both.
	loaded *index.Index
	flows  *workflow.Set
	damage []Damage
	side   jsonl.Sentry
	// recheckAt is when a torn line will have been so for long enough to warn about.
	recheckAt time.Time
	feed      *feed
	// pending gathers what changes during a write, whichever goroutine catches up with it.
	pending *index.Delta

	// pinned is set once the config is no longer read.
	pinned bool

	cache  cacheUse
	second secondStore

	checkScheduled bool
	checkTook      time.Duration
}

// State is the store at one moment. It is valid only inside the call that it is passed to.
type State struct {
	*index.Index
	Config    workspace.Config
	Workflows *workflow.Set
	// InPlace is true while the issues come from a beads folder.
	InPlace bool
	// Writing is true for the state that a write is drafted on, and answered from.
	Writing bool
	// Warnings name what could not be read.
	Warnings []crumb.Warning
	Now      time.Time

	// lock is set for a query that gives way, and brief in a store that will not stay.
	lock  *indexLock
	brief bool
}

// Source is where the events come from: the logs, or another tracker's files.
type Source interface {
	// Fresh reports, at the cost of a few stats, that there is surely nothing new.
	Fresh() bool
	// Update adds what is new to ix, or returns jsonl.ErrRewritten.
	Update(ix *index.Index) error
	// Size is about how many bytes a first update will read.
	Size() int64
	Damage() []Damage
	Folders() []string
}

// Open returns the workspace's store. It reads nothing until it is used.
func Open(ws *workspace.Workspace, now func() time.Time) *Store {
	s := &Store{now: now, writing: make(chan struct{}, 1), copies: copies.New(ws)}
	s.ws.Store(ws)
	s.side.Path = filepath.Join(ws.Dir(), SideFile)
	s.life, s.stop = context.WithCancel(context.Background())
	return s
}

// Close ends the store's background work.
func (s *Store) Close() { s.stop() }

// Workspace is the workspace that the store belongs to.
func (s *Store) Workspace() *workspace.Workspace { return s.ws.Load() }

// Read calls use with the current state.
func (s *Store) Read(use func(*State) error) error {
	if s.Shared {
		return s.readShared(use)
	}
	defer s.visit(false)()
	return s.read(unlocked, use)
}

// The values of haveLock, which says whether a caller has the writers' lock.
const unlocked, locked = false, true

func (s *Store) read(haveLock bool, use func(*State) error) error {
	if s.cache.visiting {
		if done, err := s.readCached(haveLock, use); done {
			return err
		}
	}
	return s.readIndex(haveLock, use)
}

func (s *Store) readIndex(haveLock bool, use func(*State) error) error {
	s.mu.RLock()
	for current := s.fresh(); !current; current = !errors.Is(s.err, copies.ErrNeedsLock) {
		s.mu.RUnlock()
		s.refresh(haveLock)
		s.mu.RLock()
	}
	defer s.mu.RUnlock()
	if s.err != nil {
		return s.err
	}
	state := s.state
	state.Now, state.Writing = s.now(), haveLock
	if notice := s.copies.Notice(); notice != nil {
		state.Warnings = append([]crumb.Warning{*notice}, state.Warnings...)
	}
	return use(&state)
}

func (s *Store) fresh() bool {
	return s.err == nil && s.source != nil && s.config.Fresh() && s.source.Fresh() && s.copies.Fresh() &&
		s.warningsFresh() && event.At(s.now()) < s.state.NextDeferral()
}

// refresh catches up, and takes the writers' lock if that needs lines brought in from a copy.
func (s *Store) refresh(haveLock bool) {
	if !errors.Is(s.tryRefresh(haveLock), copies.ErrNeedsLock) {
		return
	}
	err := s.withLock(s.life, func() error {
		_ = s.tryRefresh(locked) // the error is in s.err
		return nil
	})
	if err != nil {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.err = err
	}
}

func (s *Store) tryRefresh(haveLock bool) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.err = s.catchUp(haveLock)
	return s.err
}

// Pin keeps the config as it is now, with these workflows, whatever becomes of the file.
func (s *Store) Pin(flows *workflow.Set) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.state.Workflows, s.pinned = flows, true
}

// loadConfig reads the config if it may have changed. A project that has
// become a repository needs a spare from then on.
func (s *Store) loadConfig() (err error) {
	if s.config.Fresh() {
		return nil
	}
	signs := jsonl.NoteAll(s.Workspace().GitSigns()...)
	if ws := s.Workspace().JoinGit(); ws != nil {
		s.ws.Store(ws)
		s.copies, s.source, signs = copies.New(ws), nil, nil
	}
	// The store's folder shows a change of its mode, and a log that comes out of a stash.
	s.config = slices.Concat(signs, jsonl.NoteAll(append(s.Workspace().ConfigSigns(), s.Workspace().Dir())...))
	if s.pinned {
		return nil
	}
	s.state.Config, err = s.Workspace().LoadConfig()
	if err != nil {
		s.config = nil
		return err
	}
	s.state.Workflows = workflow.Parse(workspace.ConfigFile, &s.state.Config.Workflows)
	if fault := s.state.Config.WorkflowsFault; fault != nil {
		s.state.Workflows = &workflow.Set{Fault: fault}
	}
	s.Workspace().MovePrivate()
	s.copies.Configure(s.state.Config)
	return nil
}

func (s *Store) catchUp(haveLock bool) error {
	if err := s.loadConfig(); err != nil {
		return err
	}
	if inPlace := !s.Workspace().HasStore(); inPlace != s.state.InPlace {
		s.source, s.state.InPlace = nil, inPlace
	}
	if err := s.update(haveLock); err != nil {
		return err
	}
	delta := s.state.Settle(event.At(s.now()))
	if s.loaded != s.state.Index && s.loaded != nil {
		delta = s.state.Since(s.loaded)
	}
	if s.loaded != nil && s.flows != s.state.Workflows {
		delta.Changed = s.withOtherWorkflow(delta.Changed)
	}
	s.loaded, s.flows = s.state.Index, s.state.Workflows
	s.publish(delta)
	s.scheduleCheck()
	return s.assess()
}

// update brings the index in line with the files, from the top if they were rewritten.
func (s *Store) update(haveLock bool) error {
	for range 20 {
		if !s.state.InPlace {
			if err := s.copies.Gather(haveLock); err != nil {
				return err
			}
		}
		if l, ok := s.source.(*logs); ok && l.moved() {
			s.source = nil
		}
		if s.source == nil {
			if s.state.Index != nil || s.state.brief {
				defer memory.Burst()()
			}
			if err := s.restart(); err != nil {
				return err
			}
		}
		l, own := s.source.(*logs)
		switch err := s.source.Update(s.state.Index); {
		case errors.Is(err, jsonl.ErrRewritten):
			s.source = nil
		case err != nil || !own || l.seenBy(s.copies):
			return err
		}
	}
	return errors.New("the logs keep being replaced while they are read")
}

// restart gives the store a source and an index: from the cache, or else ones that have read nothing.
func (s *Store) restart() error {
	var source Source = newLogs(s.Workspace())
	if s.state.InPlace && s.InPlace != nil {
		source = s.InPlace(s.Workspace())
	}
	if s.resume(source) {
		return nil
	}
	size := source.Size()
	if s.state.Index == nil {
		memory.Expect(min(size, maxExpected))
	}
	s.source, s.state.Index = source, index.New(size)
	if l, own := source.(*logs); own && s.cache.before != nil {
		return s.loadAsBefore(l)
	}
	return nil
}

// Gather brings into the logs every line that only a spare or a linked worktree
// has. Read does so too; this is for callers that go on to read the files themselves.
func (s *Store) Gather(ctx context.Context) error {
	if err := s.gather(unlocked); !errors.Is(err, copies.ErrNeedsLock) {
		return err
	}
	return s.withLock(ctx, func() error { return s.gather(locked) })
}

func (s *Store) gather(haveLock bool) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if err := s.loadConfig(); err != nil || !s.Workspace().HasStore() {
		return err
	}
	return s.copies.Gather(haveLock)
}
