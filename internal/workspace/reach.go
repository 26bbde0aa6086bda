package workspace

import (
	"path/filepath"
	"strings"

	"github.com/crumbs-tracker/crumbs/internal/event"
	"github.com/crumbs-tracker/crumbs/pkg/crumb"
)

// checkReach refuses a project whose logs are somewhere that cannot be reached
// from here. Served, it would look empty, and its first write would start a second tracker.
func (r repository) checkReach(w *Workspace) error {
	if err := r.checkOwner(w.Tree); err != nil || w.Root != w.Tree {
		return err
	}
	switch {
	case r.cutOff && w.isInTree() && isFile(w.OwnLog(event.Issues)):
		return nil
	case r.cutOff:
		return r.cutOffError(w.sub, "cannot be reached")
	case isFile(w.OwnLog(event.Issues)) || !isFile(w.ConfigPath()) || isFile(w.SpareLog(event.Issues)):
		return nil
	}
	if err := r.checkNoneElsewhere(w.Root); err != nil {
		return err
	}
	if w.GitDir != "" && !w.isStrayCopy() {
		return nil // a fresh clone, which gets its logs from the sync branch
	}
	if config, _ := w.LoadConfig(); w.GitDir == "" && config.Tracker == "" { // it may have been written by hand, for cr init to use
		return crumb.Errorf(crumb.NoProject, "%s has a config.yaml but no issues", w.Dir()).
			WithHint("if it was copied from a clone, work there; to start a tracker with it, run: cr init")
	}
	return crumb.Errorf(crumb.Failure, "%s has a tracker's config.yaml but not its issues, which are in the clone that it was copied from", w.Dir()).
		WithHint("work in a clone, or name one with: cr -C DIR; to start another tracker here, remove %s and run: cr init", w.ConfigPath())
}

// isStrayCopy reports whether config.yaml was made for a tracker elsewhere, and did not come here by way of git.
func (w *Workspace) isStrayCopy() bool {
	if config, _ := w.LoadConfig(); w.sub == "" && config.Tracker == "" { // the store reports a bad config
		return false
	}
	tracked, err := w.git("", "ls-files", "--", ":(literal)"+w.gitPath(configName))
	return err == nil && len(tracked) == 0
}

// checkOwner refuses a worktree whose .git names a path that another repository has since taken.
// One that was only moved or copied is still served, as git serves it.
func (r repository) checkOwner(dir string) error {
	if r.cutOff || r.own == r.common {
		return nil
	}
	dotGit, back := filepath.Join(r.top, ".git"), namedPath(filepath.Join(r.own, "gitdir"), "")
	if back == dotGit || resolve(back) == dotGit {
		return nil
	}
	// The store reports a bad config.
	w := r.shared(dir)
	shared, _ := (&Workspace{Root: w.Root, Tree: w.Root, GitDir: w.GitDir, sub: w.sub}).LoadConfig()
	own, _ := (&Workspace{Root: dir, Tree: dir}).LoadConfig()
	ours := !exists(back)
	if own.Tracker != "" && shared.Tracker != "" {
		ours = own.Tracker == shared.Tracker
	}
	if ours {
		return nil
	}
	return r.cutOffError(w.sub, "now belongs to "+filepath.Dir(back))
}

func (r repository) cutOffError(sub, why string) error {
	main := filepath.Dir(filepath.Dir(r.own))
	if filepath.Base(main) == ".git" {
		main = filepath.Dir(main)
	}
	return crumb.Errorf(crumb.Failure, "the worktree %s is cut off from its tracker in %s: its git directory %s %s",
		r.top, filepath.Join(main, sub, StoreName), r.own, why).
		WithHint("give this process access to %s; if that clone was moved, run in it: git worktree repair %s", main, r.top)
}

// checkNoneElsewhere is for a folder with no logs. It fails if that is a second checkout of a project that may have them.
func (r repository) checkNoneElsewhere(start string) error {
	if r.cutOff {
		return r.cutOffError("", "cannot be reached")
	}
	if err := r.checkOwner(r.top); err != nil {
		return err
	}
	for top := range r.upFrom(start) {
		// In all but the first workspace of a jj repository, .jj/repo is a file that names the first one's.
		repo := namedPath(filepath.Join(top, ".jj", "repo"), "")
		if repo == "" {
			continue
		}
		for dir := range (repository{top: top}).upFrom(start) {
			first := filepath.Join(filepath.Dir(filepath.Dir(repo)), strings.TrimPrefix(dir, top))
			if isDir(filepath.Join(first, StoreName)) || isFile(filepath.Join(dir, StoreName, configName)) {
				return crumb.Errorf(crumb.Failure, "%s is a jj workspace, and its tracker is in %s", top, filepath.Join(first, StoreName)).
					WithHint("reach it with: cr -C %s", first)
			}
		}
	}
	return nil
}
