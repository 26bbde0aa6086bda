package runner

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/crumbs-tracker/crumbs/internal/codec"
)

// unsaved is all that it takes to save a worktree's files. It is kept in the worktree's git directory, for the run after a crash.
type unsaved struct {
	UID     string `json:"uid"`
	Message string `json:"message"`
	// Base is the commit on which the work stands, and BaseTree its tree.
	Base     string `json:"base"`
	BaseTree string `json:"base_tree"`
	// Before is the tree that was checked out, and SetUp what --setup made of it.
	Before string `json:"before"`
	SetUp  string `json:"set_up"`
	// Submodules has the git status of each after --setup, by path.
	Submodules map[string]string `json:"submodules,omitempty"`
}

func (w *worktree) setUnsaved(d *unsaved) error {
	if w.unsaved == nil && d == nil {
		return nil
	}
	path := filepath.Join(w.gitDir, unsavedName)
	w.unsaved = d
	if d == nil {
		return os.RemoveAll(path)
	}
	data, err := codec.Marshal(d)
	return cmp.Or(err, writeWhole(path, data))
}

// begin notes that the files, which are those of some work and of --setup, are about to be worked on.
func (w *worktree) begin(ctx context.Context, uid, message string, from work, isSetUp bool) error {
	d := &unsaved{UID: uid, Message: message, Base: from.base.id, BaseTree: from.base.tree, Before: from.tree, SetUp: from.tree}
	if !isSetUp {
		return w.setUnsaved(d)
	}
	tree, skipped, err := w.snapshot(ctx)
	if err == nil && skipped != "" {
		err = fmt.Errorf("git must either ignore what --setup makes, or be able to add it:\n%s", skipped)
	}
	if err == nil {
		_, err = w.git(ctx, "reset", "--quiet")
	}
	if err != nil {
		return err
	}
	d.SetUp, d.Submodules = tree, w.submoduleStatus(ctx)
	return w.setUnsaved(d)
}

// snapshot returns the tree of all the files that git does not ignore, whatever was committed
// or staged. skipped has git's words for those that it could not add, which must not cost the rest.
func (w *worktree) snapshot(ctx context.Context) (tree, skipped string, err error) {
	if _, err := w.git(ctx, "add", "--all", "--ignore-errors"); err != nil && strings.Contains(err.Error(), "fatal:") {
		return "", "", err
	} else if err != nil {
		skipped = err.Error()
	}
	tree, err = w.git(ctx, "write-tree")
	return tree, skipped, err
}

// save commits the files, and points the ref at it. The failure tells of what it could not take as it was.
func (w *worktree) save(ctx context.Context) (saved work, failed *failure, err error) {
	d := w.unsaved
	w.leftOut = nil
	if err := w.repair(); err != nil {
		return saved, nil, err
	}
	saved.base = commit{d.Base, d.BaseTree}
	tree, failed, err := w.snapshotWork(ctx)
	if err == nil && d.SetUp != d.Before {
		tree, err = w.withoutSetup(ctx, tree)
	}
	if err == nil {
		tree, err = w.backOnBase(ctx, tree, saved.base)
	}
	if err == nil {
		saved.commit, err = w.commit(ctx, tree, d.Message, false, saved.base)
	}
	if err == nil && saved.isEmpty() {
		w.drop(ctx, d.UID)
	} else if err == nil {
		err = w.keep(ctx, d.UID, saved)
	}
	if err == nil {
		err = w.setUnsaved(nil)
	}
	return saved, failed, err
}

// backOnBase deals with an agent that has switched to a branch that lacks the base. Its files, taken as they are, would undo what has landed.
func (w *worktree) backOnBase(ctx context.Context, tree string, base commit) (string, error) {
	if !w.hasMoved() {
		return tree, nil
	}
	shared, _ := w.git(ctx, "merge-base", base.id, "HEAD") // it fails if the two have nothing in common
	if shared == "" || shared == base.id {
		return tree, nil
	}
	earlier, err := w.commit(ctx, w.unsaved.Before, "The work before", false, base)
	later, laterErr := w.commit(ctx, tree, "The work", false, commit{id: shared})
	if err = cmp.Or(err, laterErr); err != nil {
		return "", err
	}
	tree, _, err = w.merge(ctx, earlier, later) // inspect finds the markers
	return tree, err
}
