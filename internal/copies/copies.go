package store

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"sync/atomic"

	"golang.org/x/sys/unix"

	"github.com/crumbs-tracker/crumbs/internal/event"
	"github.com/crumbs-tracker/crumbs/internal/jsonl"
	"github.com/crumbs-tracker/crumbs/internal/workspace"
	"github.com/crumbs-tracker/crumbs/pkg/crumb"
)

// errNeedsLock says that catching up means appending, which only a holder of the writers' lock may do.
var errNeedsLock = errors.New("lines must be brought in from a copy of the logs")

// copies looks after the other places in a clone that can hold lines of the
// logs: their spares, and linked worktrees.
type copies struct {
	ws *workspace.Workspace
	// active is false for an in-tree store, which has no copies.
	active bool
	paths  [event.LogCount]places
	// settled is each pair as it was when the log last had all of its spare's lines.
	settled [event.LogCount]pair
	// stashes watch git's stashes while a spare stands in for a log.
	stashes jsonl.Sentries
	worktrees
	// notice tells the next caller that lines were restored.
	notice atomic.Pointer[crumb.Warning]
}

// places are the paths of a log and of its spares, in the order of SpareDirs.
type places struct {
	log    string
	spares []string
}

// pair is the inodes of a log and its newest spare, 0 for one that is missing.
type pair struct {
	log, spare uint64
	// at is the spare's index in places.
	at int
}

func newCopies(ws *workspace.Workspace) *copies {
	c, dirs := &copies{ws: ws}, ws.SpareDirs()
	for log := range event.LogCount {
		c.paths[log].log = ws.OwnLog(log)
		for _, dir := range dirs {
			c.paths[log].spares = append(c.paths[log].spares, filepath.Join(dir, log.File()))
		}
	}
	return c
}

func (c *copies) inGit() bool { return c.ws.GitDir != "" }

func (c *copies) configure(config workspace.Config) {
	c.ws.MovePrivate()
	c.active = config.Storage == workspace.OnBranch
	if c.active && slices.ContainsFunc(c.ws.SpareDirs(), exists) {
		_ = c.ws.KeepConfig() // there may be none to keep, or nowhere to keep it
	}
	if c.active && c.inGit() {
		_ = c.ws.GuardSpare() // there may be none, or it may be another user's
	}
}

func exists(path string) bool {
	stamp, _ := jsonl.Stat(path)
	return stamp.Exists()
}

// fresh needs no look at the spares: a log that parts from its spare is not fresh itself.
func (c *copies) fresh() bool {
	return !c.active || (c.sentries == nil || c.sentries.Fresh()) && (c.stashes == nil || c.stashes.Fresh())
}

func (c *copies) pair(log event.Log) pair {
	// Whoever reads the file reports an error.
	own, _ := jsonl.Stat(c.paths[log].log)
	p := pair{log: own.Inode}
	for at, path := range c.paths[log].spares {
		if spare, _ := jsonl.Stat(path); spare.Exists() {
			p.spare, p.at = spare.Inode, at
		}
		if p.log != 0 && p.log == p.spare {
			break
		}
	}
	return p
}

// inFlux reports whether a log has newly parted from its spare, which git or rm may be in the middle of.
func (c *copies) inFlux() bool {
	for log := range event.LogCount {
		if p := c.pair(log); p != c.settled[log] && ((p.log == 0) != (p.spare == 0) || c.ws.Detoured(log)) {
			return true
		}
	}
	return false
}

// served is the inode of the file that is to be read as the log.
func (c *copies) served(log event.Log) uint64 {
	if c.ws.Detoured(log) {
		return c.settled[log].spare
	}
	return c.settled[log].log
}

// agreeWith reports whether the files just read are those that gather saw. If
// git removed one in between, the index lacks its lines and must not be served.
func (c *copies) agreeWith(src Source) bool {
	if l, ok := src.(*logs); ok && c.active && c.inGit() {
		for log, tail := range l.tails {
			if tail.Stamp().Inode != c.served(event.Log(log)) {
				return false
			}
		}
	}
	return true
}

// safest is the path to append to. By way of its spare, a log cannot be cleaned away in mid-write.
func (c *copies) safest(log event.Log) string {
	p := c.settled[log]
	if spare := c.paths[log].spares[p.at]; c.active && c.inGit() && p.log != 0 && p.log == p.spare && jsonl.Writable(spare) {
		return spare
	}
	return c.ws.Log(log)
}

// needsWork reports whether a pair has lines to bring back, or can get a better spare.
func (c *copies) needsWork(log event.Log, p pair) bool {
	writable := func(dir string) bool { return unix.Access(dir, unix.W_OK) == nil }
	switch {
	case c.ws.Detoured(log):
		return p != c.settled[log] || !c.stashes.Fresh()
	case p == c.settled[log]:
		return false
	case p.log == p.spare:
		return p.at > 0 && writable(c.ws.GitDir)
	case !c.inGit():
		return p.log != 0 && writable(c.ws.Dir())
	default:
		return p.spare != 0 || writable(c.ws.GitDir) || writable(c.ws.Dir())
	}
}

// gather brings in every line that only a copy has.
func (c *copies) gather(as standing) error {
	if !c.active {
		return nil
	}
	if as == locked && c.inGit() {
		if err := c.ws.MakeDir(); err != nil && !c.ws.HasSpare() {
			return err
		}
	}
	var stashes jsonl.Sentries
	for log := range event.LogCount {
		p := c.pair(log)
		if c.needsWork(log, p) {
			if as == unlocked {
				return errNeedsLock
			}
			if stashes == nil {
				stashes = jsonl.NoteAll(c.ws.StashSigns()...)
			}
			var err error
			if p, err = c.reunite(log, p); err != nil {
				return fmt.Errorf("cannot restore %s from its spare: %w", c.paths[log].log, err)
			}
		}
		c.settled[log] = p
	}
	if !c.detoured() {
		c.stashes = nil
	} else if stashes != nil {
		c.stashes = stashes
	}
	if !c.inGit() {
		return nil
	}
	return c.gatherWorktrees(as)
}

func (c *copies) detoured() bool {
	for log := range event.LogCount {
		if c.ws.Detoured(log) {
			return true
		}
	}
	return false
}

func (c *copies) takeNotice() []crumb.Warning {
	if notice := c.notice.Swap(nil); notice != nil {
		return []crumb.Warning{*notice}
	}
	return nil
}

// Gather brings into the logs every line that only a spare or a linked worktree
// has. Read does so too; this is for callers that go on to read the files themselves.
func (s *Store) Gather(ctx context.Context) error {
	if err := s.gatherCopies(unlocked); !errors.Is(err, errNeedsLock) {
		return err
	}
	unlock, err := s.lock(ctx)
	if err != nil {
		return err
	}
	defer unlock()
	return s.gatherCopies(locked)
}

func (s *Store) gatherCopies(as standing) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if err := s.loadConfig(); err != nil || !s.Workspace().HasStore() {
		return err
	}
	return s.copies.gather(as)
}
