// Package copies looks after the other places in a clone that can hold lines of
// the logs: their spares, and the logs of linked worktrees.
//
// After Gather, the logs have every line that a copy has, and each is its own
// spare where that can be. The package knows nothing of the index.
package copies

import (
	"errors"
	"fmt"
	"slices"
	"sync/atomic"

	"golang.org/x/sys/unix"

	"github.com/crumbs-tracker/crumbs/internal/event"
	"github.com/crumbs-tracker/crumbs/internal/jsonl"
	"github.com/crumbs-tracker/crumbs/internal/workspace"
	"github.com/crumbs-tracker/crumbs/pkg/crumb"
)

// ErrNeedsLock says that gathering means appending, which only a holder of the writers' lock may do.
var ErrNeedsLock = errors.New("lines must be brought in from a copy of the logs")

// Keeper keeps one workspace's copies. Configure and Gather must run alone, and the rest may run side by side.
type Keeper struct {
	ws *workspace.Workspace
	// active is false for an in-tree store, which has no copies.
	active bool
	// gathered is each pair as it was when the log last had all of its spare's lines.
	gathered [event.LogCount]pair
	// stashes watch git's stashes while a spare stands in for a log.
	stashes jsonl.Sentries
	// worktrees watch git's list of worktrees, each one's .crumbs, and the logs in those. folders has all but the logs.
	worktrees jsonl.Sentries
	folders   []string
	// kept is the config file as it was when its spare was last brought up to date.
	kept jsonl.Stamp
	// notice tells the next caller that lines were restored.
	notice atomic.Pointer[crumb.Warning]
}

// pair is the inodes of a log and its newest spare, 0 for one that is missing, and that spare's path.
type pair struct {
	log, spare uint64
	path       string
}

// New returns the workspace's keeper, which does nothing until it is configured.
func New(ws *workspace.Workspace) *Keeper { return &Keeper{ws: ws} }

func (k *Keeper) inGit() bool { return k.ws.GitDir != "" }

// Configure follows a config that was just read.
func (k *Keeper) Configure(config workspace.Config) {
	k.active = config.Storage == workspace.OnBranch
	// A spare that has gone while the config is the same is not put back: that would make the rm -r that took it fail.
	stamp, _ := jsonl.Stat(k.ws.ConfigPath())
	if k.active && stamp != k.kept && slices.ContainsFunc(k.ws.SpareDirs(), exists) {
		k.kept = stamp
		_ = k.ws.KeepConfig() // there may be none to keep, or nowhere to keep it
	}
	if k.active && k.inGit() {
		_ = k.ws.GuardSpare() // there may be none, or it may be another user's
	}
}

// inode is 0 for a file that cannot be looked at: whoever reads it reports the error.
func inode(path string) uint64 {
	stamp, _ := jsonl.Stat(path)
	return stamp.Inode
}

func exists(path string) bool { return inode(path) != 0 }

// Fresh reports whether there is surely nothing to gather, if the logs are as they were: one that parts from its spare changes itself.
func (k *Keeper) Fresh() bool {
	return !k.active || (k.worktrees == nil || k.worktrees.Fresh()) && (k.stashes == nil || k.stashes.Fresh())
}

// Folders are those to watch, beside the store's own.
func (k *Keeper) Folders() []string {
	if !k.active || !k.inGit() {
		return nil
	}
	// Writers append by way of the spare, and only the folder of the link that was opened hears of it.
	return append(k.ws.SpareDirs(), k.folders...)
}

func (k *Keeper) pair(log event.Log) pair {
	p := pair{log: inode(k.ws.OwnLog(log))}
	for _, path := range k.ws.Spares(log) {
		if spare := inode(path); spare != 0 {
			p.spare, p.path = spare, path
		}
		if p.log != 0 && p.log == p.spare {
			break
		}
	}
	return p
}

// InFlux reports whether gathering would add or remove files where git or rm may be at work:
// a log has newly parted from its spare, or the spare is to leave the store's folder after git init.
func (k *Keeper) InFlux() bool {
	for log := range event.LogCount {
		p := k.pair(log)
		if p != k.gathered[log] && (p.log == 0 || p.spare == 0 || k.ws.Detoured(log) || p.log == p.spare && k.needsWork(log, p)) {
			return true
		}
	}
	return false
}

// served is the inode of the file that is to be read as the log.
func (k *Keeper) served(log event.Log) uint64 {
	if k.ws.Detoured(log) {
		return k.gathered[log].spare
	}
	return k.gathered[log].log
}

// Saw reports whether a file that was read as the log is the one that Gather left.
// If git removed it in between, its lines were not read.
func (k *Keeper) Saw(log event.Log, read jsonl.Stamp) bool {
	return !k.active || !k.inGit() || read.Inode == k.served(log)
}

// Safest is the path to append to. By way of its spare, a log cannot be cleaned away in mid-write.
func (k *Keeper) Safest(log event.Log) string {
	if p := k.gathered[log]; k.active && k.inGit() && p.log != 0 && p.log == p.spare && jsonl.Writable(p.path) {
		return p.path
	}
	return k.ws.Log(log)
}

// needsWork reports whether a pair has lines to bring back, or can get a better spare.
func (k *Keeper) needsWork(log event.Log, p pair) bool {
	writable := func(dir string) bool { return unix.Access(dir, unix.W_OK) == nil }
	switch {
	case k.ws.Detoured(log):
		return p != k.gathered[log] || !k.stashes.Fresh()
	case p == k.gathered[log]:
		return false
	case p.log == p.spare:
		return p.spare != 0 && p.path != k.ws.Spares(log)[0] && writable(k.ws.GitDir)
	case !k.inGit():
		return p.log != 0 && writable(k.ws.Dir())
	default:
		return p.spare != 0 || writable(k.ws.GitDir) || writable(k.ws.Dir())
	}
}

// Gather brings in every line that only a copy has. If that takes the writers' lock and the caller lacks it, it returns ErrNeedsLock.
func (k *Keeper) Gather(haveLock bool) (err error) {
	if !k.active {
		return nil
	}
	var stashes jsonl.Sentries
	detoured := false
	for log := range event.LogCount {
		p := k.pair(log)
		if p.log == 0 && haveLock && k.inGit() {
			if err := k.ws.MakeDir(); err != nil && !k.ws.HasSpare() {
				return err
			}
		}
		if k.needsWork(log, p) {
			if !haveLock {
				return ErrNeedsLock
			}
			if stashes == nil {
				stashes = jsonl.NoteAll(k.ws.StashSigns()...)
			}
			p, err = k.reunite(log, p)
			if err != nil {
				return fmt.Errorf("cannot restore %s from its spare: %w", k.ws.OwnLog(log), err)
			}
		}
		k.gathered[log], detoured = p, detoured || k.ws.Detoured(log)
	}
	if !detoured {
		k.stashes = nil
	} else if stashes != nil {
		k.stashes = stashes
	}
	return k.gatherWorktrees(haveLock)
}

// Notice returns, once, the warning that lines were restored, or nil.
func (k *Keeper) Notice() *crumb.Warning {
	if k.notice.Load() == nil { // readers on several cores must not all write to it
		return nil
	}
	return k.notice.Swap(nil)
}
