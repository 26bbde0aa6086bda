package store

import (
	"context"
	"errors"
	"fmt"
	"os"
	"sync/atomic"

	"golang.org/x/sys/unix"

	"github.com/crumbs-tracker/crumbs/internal/codec"
	"github.com/crumbs-tracker/crumbs/internal/event"
	"github.com/crumbs-tracker/crumbs/internal/jsonl"
	"github.com/crumbs-tracker/crumbs/internal/workspace"
	"github.com/crumbs-tracker/crumbs/pkg/crumb"
)

// errNeedsLock says that catching up means appending, which only a holder of the writers' lock may do.
var errNeedsLock = errors.New("lines must be brought in from a copy of the logs")

// copies looks after the other places in a clone that can hold lines of the
// logs: their spares in the git directory, and linked worktrees.
type copies struct {
	ws *workspace.Workspace
	// active is false outside git and for an in-tree store, which have no copies.
	active bool
	paths  [event.LogCount]struct{ log, spare string }
	// settled is each pair as it was when the log last had all of its spare's lines.
	settled [event.LogCount]pair
	worktrees
	// notice tells the next caller that lines were restored.
	notice atomic.Pointer[crumb.Warning]
}

// pair is the inodes of a log and its spare, 0 for one that is missing.
type pair struct{ log, spare uint64 }

func newCopies(ws *workspace.Workspace) *copies {
	c := &copies{ws: ws}
	for log := range event.LogCount {
		c.paths[log].log, c.paths[log].spare = ws.Log(log), ws.SpareLog(log)
	}
	return c
}

func (c *copies) configure(config workspace.Config) {
	if c.active = c.ws.GitDir != "" && config.Storage == workspace.OnBranch; c.active && c.ws.HasSpare() {
		_ = c.ws.KeepConfig() // there may be none to keep, or nowhere to keep it
	}
}

// fresh needs no look at the spares: a log that parts from its spare is not fresh itself.
func (c *copies) fresh() bool { return !c.active || c.sentries == nil || c.sentries.Fresh() }

func (c *copies) pair(log event.Log) pair {
	// Whoever reads the file reports an error.
	own, _ := jsonl.Stat(c.paths[log].log)
	spare, _ := jsonl.Stat(c.paths[log].spare)
	return pair{own.Inode, spare.Inode}
}

// halfGone reports whether a log has newly lost its spare, or a spare its log.
func (c *copies) halfGone() bool {
	for log := range event.LogCount {
		if p := c.pair(log); p != c.settled[log] && (p.log == 0) != (p.spare == 0) {
			return true
		}
	}
	return false
}

// agreeWith reports whether the files just read are those that gather saw. If
// git removed one in between, the index lacks its lines and must not be served.
func (c *copies) agreeWith(src source) bool {
	if l, ok := src.(*logs); ok && c.active {
		for log, tail := range l.tails {
			if tail.Stamp().Inode != c.settled[log].log {
				return false
			}
		}
	}
	return true
}

// safest is the path to append to. By way of its spare, a log cannot be cleaned away in mid-write.
func (c *copies) safest(log event.Log) string {
	if p := c.settled[log]; c.active && p.log != 0 && p.log == p.spare && jsonl.Writable(c.paths[log].spare) {
		return c.paths[log].spare
	}
	return c.paths[log].log
}

// gather brings in every line that only a copy has.
func (c *copies) gather(as standing) error {
	if !c.active {
		return nil
	}
	if as == locked {
		if err := os.MkdirAll(c.ws.Dir(), 0o777); err != nil {
			return err
		}
	}
	for log := range event.LogCount {
		p := c.pair(log)
		if p.log != p.spare && p != c.settled[log] && (p.spare != 0 || unix.Access(c.ws.GitDir, unix.W_OK) == nil) {
			if as == unlocked {
				return errNeedsLock
			}
			if err := c.reunite(log, p); err != nil {
				return fmt.Errorf("cannot restore %s from its spare: %w", logName(log), err)
			}
			if p = c.pair(log); p.log == 0 || p.log != p.spare && p.log != c.settled[log].log {
				p = pair{log: ^uint64(0)} // cleaned away again: this agrees with no file, so there is another round
			}
		}
		c.settled[log] = p
	}
	return c.gatherWorktrees(as)
}

// reunite gives the log the lines that only its spare has, and makes the two one file again.
func (c *copies) reunite(log event.Log, p pair) error {
	path, spare := c.paths[log].log, c.paths[log].spare
	if info, err := os.Stat(spare); err == nil && p.log == 0 && os.Link(spare, path) == nil {
		c.announce(info.Size() > 0)
		return nil
	}
	// Not its damaged lines: the log may be a new file because someone mended them.
	var (
		decoder event.Decoder
		head    event.Head
	)
	keep := func(line []byte) bool {
		return p.log == 0 || codec.CheckLimits(line) == nil && decoder.Decode(log, codec.Shared(line), &head) == nil
	}
	var lines []byte
	if p.log != 0 && p.spare != 0 {
		err := jsonl.EachLine(spare, func(line []byte) {
			if keep(line) {
				lines = append(append(lines, line...), '\n')
			}
		})
		if err == nil {
			lines, err = missingFrom(path, lines)
		}
		if err == nil && lines != nil {
			err = c.noteReturned(lines)
		}
		if err != nil {
			return err
		}
	}
	restored, err := absorbFile(spare, path, keep)
	if errors.Is(err, os.ErrNotExist) {
		return nil // the folder was cleaned away again
	} else if err != nil {
		return err
	}
	c.announce(restored)
	if lines != nil {
		c.notice.Store(&crumb.Warning{
			Message: "lines that were taken out of " + logName(log) + " were restored from the spare",
			Hint:    "to remove text for good, use: cr erase",
		})
	}
	// Where the git directory is read-only or on another file system, the store goes on without a spare.
	if c.settled[log] = c.pair(log); c.ws.LinkSpare(log) == nil {
		_, _ = c.ws.KeepConfig(), c.ws.Exclude()
	}
	return nil
}

func (c *copies) announce(restored bool) {
	if restored {
		c.notice.Store(&crumb.Warning{Message: "the logs in .crumbs were deleted or replaced, so their lines were restored from the spare in the git directory"})
	}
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
