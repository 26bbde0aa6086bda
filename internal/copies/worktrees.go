package copies

import (
	"fmt"
	"os"
	"path/filepath"

	"github.com/zeebo/xxh3"

	"github.com/crumbs-tracker/crumbs/internal/event"
	"github.com/crumbs-tracker/crumbs/internal/jsonl"
)

// gatherWorktrees takes in the logs of the linked worktrees. A program that runs
// in one may append to .crumbs there, not knowing that the store is elsewhere.
func (k *Keeper) gatherWorktrees(haveLock bool) error {
	if !k.inGit() || k.worktrees.Fresh() {
		return nil
	}
	var stores, signs []string
	list := jsonl.Sentry{Path: k.ws.WorktreeList()}
	if stamp, _ := list.Note(); stamp.Exists() { // most clones have none
		stores, signs = k.ws.Worktrees()
	}
	sentries := append(jsonl.NoteAll(append(signs, stores...)...), list)
	for _, dir := range stores {
		for log := range event.LogCount {
			sentry := jsonl.Sentry{Path: filepath.Join(dir, log.File())}
			stamp, err := sentry.Note()
			if err != nil || !stamp.Exists() || stamp.Inode == k.served(log) {
				continue
			}
			if err := k.absorbWorktree(sentry.Path, log, haveLock); err != nil {
				return err
			}
			sentries = append(sentries, sentry)
		}
	}
	k.worktrees, k.folders = sentries, append([]string{list.Path}, stores...)
	return nil
}

// absorbWorktree brings in the lines of a worktree's own log. A receipt in the
// git directory saves each later command the comparison with the whole log.
func (k *Keeper) absorbWorktree(path string, log event.Log, haveLock bool) error {
	content, err := os.ReadFile(path)
	if err != nil || len(content) == 0 {
		return nil //nolint:nilerr // the worktree is being removed
	}
	receipt := filepath.Join(k.ws.Private(), "absorbed", event.HashEventID(path))
	proof := fmt.Sprintln(k.served(log), xxh3.Hash(content))
	if kept, _ := os.ReadFile(receipt); string(kept) == proof {
		return nil
	}
	if !haveLock {
		return ErrNeedsLock
	}
	// Damaged lines too, so that they are reported.
	if _, err := absorb(log, path, k.Safest(log)); err != nil {
		return fmt.Errorf("cannot take in the lines of %s: %w", path, err)
	}
	if os.MkdirAll(filepath.Dir(receipt), 0o777) == nil {
		_ = os.WriteFile(receipt, []byte(proof), 0o666) // without it, the comparison is made again
	}
	return nil
}
