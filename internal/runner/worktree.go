package runner

import (
	"cmp"
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/crumbs-tracker/crumbs/internal/client"
	"github.com/crumbs-tracker/crumbs/internal/codec"
	"github.com/crumbs-tracker/crumbs/internal/event"
)

const (
	// resultName is the file in which an agent reports.
	resultName  = ".crumbs-result.json"
	unsavedName = "crumbs-unsaved.json"
)

// worktree is a worker's checkout. It is used again for each issue, so that what git ignores, such as build caches, stays.
type worktree struct {
	*repo
	number      int
	dir, gitDir string
	// forChecks is the worker's other worktree, in which no agent works. A file that an
	// agent has made and git ignores is in no commit, so no check or gate may see it.
	forChecks *worktree
	// at is the commit that was last checked out.
	at commit
	// unsaved is set while the files hold work that no commit does.
	unsaved *unsaved
	// leftOut are the files that --setup made and the agent edited, which the last save passed over.
	leftOut []string
}

// worktreeHome is outside the project, where tools would find the worktrees' files, and outside .git, which sandboxes protect.
func (r *repo) worktreeHome() string {
	state := os.Getenv("XDG_STATE_HOME")
	if !filepath.IsAbs(state) {
		home, _ := os.UserHomeDir()
		state = filepath.Join(cmp.Or(home, os.TempDir()), ".local", "state")
	}
	return filepath.Join(state, "crumbs", "worktrees")
}

// worktreeGitDir is the git directory of a worker's worktree, which git names after the worktree's folder.
func (r *repo) worktreeGitDir(name string) string {
	return filepath.Join(r.ws.WorktreeList(), client.WorktreePrefix+event.HashEventID(r.files.Dir)[:8]+"-"+name)
}

// addWorktree returns one that can be removed, also if it fails.
func (r *repo) addWorktree(ctx context.Context, number int, suffix string, at commit) (*worktree, error) {
	w := &worktree{repo: r, number: number, gitDir: r.worktreeGitDir(strconv.Itoa(number) + suffix)}
	w.dir = filepath.Join(r.worktreeHome(), filepath.Base(w.gitDir))
	err := cmp.Or(os.MkdirAll(r.worktreeHome(), 0o700), w.remove())
	if err == nil {
		_, err = r.git(ctx, "-c", "core.sparseCheckout=false", "worktree", "add", "--quiet", "--detach", "--no-checkout", w.dir, at.id)
	}
	return w, err
}

// leftWorktrees returns those of an earlier run.
func (r *repo) leftWorktrees() (left []*worktree) {
	gitDirs, _ := filepath.Glob(globQuote(r.worktreeGitDir("")) + "*")
	for _, gitDir := range gitDirs {
		w := &worktree{repo: r, gitDir: gitDir, dir: filepath.Join(r.worktreeHome(), filepath.Base(gitDir))}
		link, _ := os.ReadFile(filepath.Join(gitDir, "gitdir")) // it may be half made
		if dir := filepath.Dir(strings.TrimSpace(string(link))); filepath.IsAbs(dir) && filepath.Base(dir) == filepath.Base(gitDir) {
			w.dir = dir
		}
		data, _ := os.ReadFile(filepath.Join(gitDir, unsavedName))
		if _, err := os.Stat(w.dir); err != nil || codec.Unmarshal(data, &w.unsaved) != nil {
			w.unsaved = nil
		}
		left = append(left, w)
	}
	return left
}

// remove takes the git directory first, so that no crash leaves one whose files are half gone.
func (w *worktree) remove() error {
	if err := os.RemoveAll(w.gitDir); err != nil {
		return err
	}
	if os.RemoveAll(w.dir) == nil {
		return nil
	}
	w.makeWritable()
	return os.RemoveAll(w.dir)
}

// makeWritable opens up the read-only folders that some build tools leave.
func (w *worktree) makeWritable() {
	_ = filepath.WalkDir(w.dir, func(path string, entry fs.DirEntry, _ error) error {
		if entry != nil && entry.IsDir() {
			_ = os.Chmod(path, 0o700) // what needed it fails, and says so
		}
		return nil
	})
}

// home is the project's folder in the worktree.
func (w *worktree) home() string { return w.dir + w.ws.Folder() }

func (w *worktree) result() string { return filepath.Join(w.home(), resultName) }

// gitIn overrides the user's settings, by which a new worktree would take after a sparse checkout.
func (w *worktree) gitIn(ctx context.Context, dir, stdin string, args ...string) (string, error) {
	return w.repo.gitIn(ctx, dir, stdin, slices.Concat([]string{"-c", "core.sparseCheckout=false", "-c", "index.version=2", "-c", "submodule.recurse=false"}, args)...)
}

func (w *worktree) git(ctx context.Context, args ...string) (string, error) {
	return w.gitIn(ctx, w.dir, "", args...)
}

// hasMoved reports whether HEAD may have left the commit that was checked out. It costs no process.
func (w *worktree) hasMoved() bool {
	head, _ := os.ReadFile(filepath.Join(w.gitDir, "HEAD"))
	return string(head) != w.at.id+"\n"
}

// unhide drops an index in which an agent may have hidden files from git, as a sparse checkout does: no
// checkout would put those right. Git takes an index from version 2 to version 3 only to hold such marks.
func (w *worktree) unhide() error {
	index, err := os.Open(filepath.Join(w.gitDir, "index"))
	if err != nil {
		return nil // there is none at first
	}
	defer index.Close()
	var header [8]byte
	if _, err := io.ReadFull(index, header[:]); err == nil && header[7] != 3 {
		return nil
	}
	return cmp.Or(os.Remove(index.Name()), os.RemoveAll(filepath.Join(w.gitDir, "info", "sparse-checkout")))
}

// repair undoes what an agent may have done to the worktree's link, and what one that was killed has left.
func (w *worktree) repair() error {
	errs := []error{os.MkdirAll(w.dir, 0o777)}
	for _, name := range []string{"index.lock", "HEAD.lock", "rebase-merge", "rebase-apply", "sequencer", client.AssignmentFile} {
		errs = append(errs, os.RemoveAll(filepath.Join(w.gitDir, name)))
	}
	link, want := filepath.Join(w.dir, ".git"), "gitdir: "+w.gitDir+"\n"
	if now, _ := os.ReadFile(link); string(now) != want {
		errs = append(errs, os.RemoveAll(link), os.WriteFile(link, []byte(want), 0o666))
	}
	return errors.Join(append(errs, os.RemoveAll(w.result()))...)
}

// reset leaves the files of a commit, and nothing else but what git ignores.
func (w *worktree) reset(ctx context.Context, to commit) error {
	if err := w.setUnsaved(nil); err != nil {
		return err
	}
	w.at = to
	err := w.checkOut(ctx, to)
	if err != nil {
		w.makeWritable()
		err = w.checkOut(ctx, to)
	}
	if err == nil {
		err = w.updateSubmodules(ctx, w.dir, w.ws.GitDir)
	}
	return cmp.Or(err, os.MkdirAll(w.home(), 0o777))
}

func (w *worktree) checkOut(ctx context.Context, to commit) error {
	err := cmp.Or(w.repair(), w.unhide())
	if err == nil {
		_, err = w.git(ctx, "checkout", "--quiet", "--force", "--detach", to.id)
	}
	if err == nil {
		_, err = w.git(ctx, "clean", "-ffdq")
	}
	return err
}
