package merge

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/gofrs/flock"

	"github.com/crumbs-tracker/crumbs/internal/event"
	"github.com/crumbs-tracker/crumbs/internal/jsonl"
	"github.com/crumbs-tracker/crumbs/internal/workspace"
)

// create starts a store that holds the lines, unless another process just has.
//
// A store hides what the project read in place from the moment that it exists. So
// it is filled under another name, and appears whole or not at all.
func create(ws *workspace.Workspace, config workspace.Config, lines event.Batch) (created bool, err error) {
	defer func() {
		if err != nil {
			err = fmt.Errorf("cannot start a tracker in %s: %w", ws.Root, err)
		}
	}()
	if config.Storage == workspace.InTree {
		ws.Root = ws.Tree
	}
	if err := os.MkdirAll(ws.Root, 0o777); err != nil {
		return false, err
	}
	lock := flock.New(ws.Root, flock.SetFlag(os.O_RDONLY))
	if err := lock.Lock(); err != nil {
		return false, err
	}
	defer lock.Close()
	if ws.HasStore() {
		return false, nil
	}
	config.Tracker = event.RandomID()
	// On NFS the lock does not reach other hosts. Each has a folder of its own, and the rename picks one.
	host, _ := os.Hostname()
	dir := filepath.Join(ws.Root, workspace.StoreName+".new-"+event.HashEventID(host))
	staged := &workspace.Workspace{Root: dir, Tree: dir}
	defer os.RemoveAll(dir)
	// A crash may have left an earlier one.
	if err := errors.Join(os.RemoveAll(dir), os.MkdirAll(staged.Dir(), 0o777)); err != nil {
		return false, err
	}
	if ws.Tree == ws.Root { // if not, the config belongs in the caller's worktree, to be committed there
		if err := staged.SaveConfig(config); err != nil {
			return false, err
		}
		if _, err := staged.AddRules(config.Storage); err != nil {
			return false, err
		}
	}
	for log := range event.LogCount {
		if err := jsonl.Append(staged.Log(log), lines[log]); err != nil {
			return false, err
		}
	}
	if err := os.Rename(staged.Dir(), ws.Dir()); errors.Is(err, os.ErrExist) && ws.HasStore() {
		return false, nil
	} else if err != nil {
		return false, err
	}
	if err := errors.Join(jsonl.SyncDir(ws.Root), lock.Unlock()); err != nil {
		return true, err
	}
	return true, ws.Create(config) // adds the spare, and what belongs in the git directory
}
