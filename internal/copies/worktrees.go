package store

import (
	"fmt"
	"os"
	"path/filepath"

	"github.com/zeebo/xxh3"

	"github.com/crumbs-tracker/crumbs/internal/event"
	"github.com/crumbs-tracker/crumbs/internal/jsonl"
)

// worktrees is what is known of the linked worktrees. A program that runs in
// one may append to .crumbs there, not knowing that the store is elsewhere.
type worktrees struct {
	// sentries watch git's list of worktrees, each one's .crumbs, and the logs in those.
	sentries jsonl.Sentries
	folders  []string
}

func (c *copies) gatherWorktrees(as standing) error {
	if c.sentries.Fresh() {
		return nil
	}
	sentries := jsonl.NoteAll(c.ws.WorktreeList())
	stores, signs := c.ws.Worktrees()
	sentries = append(sentries, jsonl.NoteAll(append(signs, stores...)...)...)
	for _, dir := range stores {
		for log := range event.LogCount {
			sentry := jsonl.Sentry{Path: filepath.Join(dir, log.File())}
			stamp, err := sentry.Note()
			if err != nil || !stamp.Exists() || stamp.Inode == c.served(log) {
				continue
			}
			if err := c.absorbWorktree(sentry.Path, log, as); err != nil {
				return err
			}
			sentries = append(sentries, sentry)
		}
	}
	c.worktrees = worktrees{sentries, append(stores, c.ws.WorktreeList())}
	return nil
}

// absorbWorktree brings in the lines of a worktree's own log. A receipt in the
// git directory spares each later command the comparison with the whole log.
func (c *copies) absorbWorktree(path string, log event.Log, as standing) error {
	content, err := os.ReadFile(path)
	if err != nil || len(content) == 0 {
		return nil //nolint:nilerr // the worktree is being removed
	}
	receipt := filepath.Join(c.ws.Private(), "absorbed", event.HashEventID(path))
	proof := fmt.Sprintln(c.served(log), xxh3.Hash(content))
	if kept, _ := os.ReadFile(receipt); string(kept) == proof {
		return nil
	}
	if as == unlocked {
		return errNeedsLock
	}
	// Damaged lines too, so that they are reported.
	if _, err := absorbFile(path, c.safest(log), func([]byte) bool { return true }); err != nil {
		return fmt.Errorf("cannot take in the lines of %s: %w", path, err)
	}
	if os.MkdirAll(filepath.Dir(receipt), 0o777) == nil {
		_ = os.WriteFile(receipt, []byte(proof), 0o666) // without it, the comparison is made again
	}
	return nil
}
