package workspace

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"iter"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
)

// worktreesName is the folder of a git directory that lists its linked worktrees.
const worktreesName = "worktrees"

// repository is the git work tree around a folder. It is zero outside git.
type repository struct {
	top    string
	common string
	// main is the top of the worktree whose store the others use. For a bare
	// repository it is the git directory itself.
	main string
	// own is this worktree's git directory.
	own string
	// cutOff is set for a linked worktree whose git directory is out of reach. Then common is "".
	cutOff bool
}

func findRepository(dir string) repository {
	for dir := range (repository{}).upFrom(dir) {
		dotGit := filepath.Join(dir, ".git")
		// Git passes over a .git folder with no HEAD. One that is closed to this user is still a repository.
		switch _, err := os.Lstat(filepath.Join(dotGit, "HEAD")); {
		case errors.Is(err, syscall.ENOTDIR) && exists(dotGit):
			return linkedRepository(dir, dotGit)
		case err == nil, errors.Is(err, fs.ErrPermission) && isDir(dotGit):
			return repository{top: dir, common: dotGit, main: dir, own: dotGit}
		}
	}
	return repository{}
}

// upFrom yields dir and the folders above it, as far as the top of the work tree.
func (r repository) upFrom(dir string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for yield(dir) && dir != r.top && dir != filepath.Dir(dir) {
			dir = filepath.Dir(dir)
		}
	}
}

// linkedRepository reads a .git file, as a linked worktree or a submodule has.
func linkedRepository(top, dotGit string) repository {
	named := namedPath(dotGit, "gitdir:")
	gitDir, common := resolve(named), ""
	if gitDir != "" {
		common = readPath(filepath.Join(gitDir, "commondir"), "")
	}
	if common == "" || !exists(filepath.Join(common, "HEAD")) {
		if filepath.Base(filepath.Dir(named)) == worktreesName {
			return repository{top: top, main: top, own: named, cutOff: true}
		}
		return repository{top: top, common: gitDir, main: top, own: gitDir}
	}
	switch main := readPath(mainNote(common), ""); {
	case main != "" && readPath(filepath.Join(main, ".git"), "gitdir:") == common:
		return repository{top: top, common: common, main: main, own: gitDir}
	case filepath.Base(common) == ".git":
		return repository{top: top, common: common, main: filepath.Dir(common), own: gitDir}
	default:
		return repository{top: top, common: common, main: common, own: gitDir}
	}
}

// mainNote is the file that names the main worktree of a git directory that is
// kept apart from it, as a submodule's is. Git does not always record the way back.
func mainNote(common string) string { return filepath.Join(common, "crumbs", mainName) }

const mainName = "main"

// noteMain lets linked worktrees find this store. With one of their own, two logs would contend for one spare.
func (w *Workspace) noteMain() error {
	top := strings.TrimSuffix(w.Root, w.sub)
	if dotGit := filepath.Join(top, ".git"); w.GitDir == "" || w.GitDir == dotGit || readPath(dotGit, "gitdir:") != w.GitDir {
		return nil
	}
	return keep(mainNote(w.GitDir), []byte(top+"\n"), 0o666)
}

// readPath returns the existing path that a one-line file names, or "".
func readPath(file, prefix string) string { return resolve(namedPath(file, prefix)) }

// namedPath returns the path that a one-line file names, whether or not it exists, or "".
func namedPath(file, prefix string) string {
	data, err := os.ReadFile(file)
	path, ok := strings.CutPrefix(strings.TrimSpace(string(data)), prefix)
	if err != nil || !ok {
		return ""
	}
	path = strings.TrimSpace(path)
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(filepath.Dir(file), path)
}

// resolve returns a path without its symlinks, or "" if there is nothing there.
func resolve(path string) string {
	if path == "" {
		return ""
	}
	path, _ = filepath.EvalSymlinks(path)
	return path
}

// git asks git what its files do not tell. It is for rare states only.
func (w *Workspace) git(stdin string, args ...string) ([]byte, error) {
	var stderr bytes.Buffer
	top := strings.TrimSuffix(w.Tree, w.sub)
	cmd := exec.Command("git", append([]string{"--git-dir", w.ownGitDir, "--work-tree", top}, args...)...)
	cmd.Dir, cmd.Stdin, cmd.Stderr = top, strings.NewReader(stdin), &stderr
	// A hook may have been given another index.
	cmd.Env = append(os.Environ(), "GIT_INDEX_FILE="+filepath.Join(w.ownGitDir, "index"), "GIT_TERMINAL_PROMPT=0")
	out, err := cmd.Output()
	if err != nil {
		return nil, fmt.Errorf("git %s: %w: %s", args[0], err, bytes.TrimSpace(stderr.Bytes()))
	}
	return out, nil
}

// gitPath is git's name for a file in the store's folder.
func (w *Workspace) gitPath(name string) string {
	return strings.TrimPrefix(filepath.Join(w.sub, StoreName, name), "/")
}

// shared returns the workspace for dir that all worktrees have in common.
func (r repository) shared(dir string) *Workspace {
	if r.top == "" {
		return &Workspace{Root: dir, Tree: dir}
	}
	sub := strings.TrimPrefix(dir, r.top)
	return &Workspace{Root: filepath.Join(r.main, sub), Tree: dir, GitDir: r.common, sub: sub, ownGitDir: r.own}
}

// project returns the project whose folder in this worktree is dir, or nil.
func (r repository) project(dir string) *Workspace {
	w := r.shared(dir)
	if w.Root == dir {
		if w.Exists() {
			return w
		}
		return nil
	}
	if w.Exists() && !w.isInTree() {
		return w
	}
	if own := w.Own(); isDir(own.Dir()) || isDir(filepath.Join(dir, BeadsName)) {
		return own
	}
	return nil
}

// GitSigns are the paths at which git init would show, for a project outside git.
func (w *Workspace) GitSigns() (paths []string) {
	for dir, below := w.Root, ""; w.GitDir == "" && dir != below; dir, below = filepath.Dir(dir), dir {
		paths = append(paths, filepath.Join(dir, ".git"), filepath.Join(dir, ".git", "HEAD"))
	}
	return paths
}

// JoinGit returns the same project in the repository that has since been made around it, or nil.
func (w *Workspace) JoinGit() *Workspace {
	if w.GitDir != "" {
		return nil
	}
	if joined := findRepository(w.Root).shared(w.Root); joined.GitDir != "" && joined.Root == w.Root {
		return joined
	}
	return nil
}

// Own is the workspace whose store is in the caller's own worktree, as an in-tree store is.
func (w *Workspace) Own() *Workspace {
	return &Workspace{Root: w.Tree, Tree: w.Tree, GitDir: w.GitDir, sub: w.sub, ownGitDir: w.ownGitDir}
}

// isInTree reports whether the store follows the worktree, going by the caller's own config if it has one.
func (w *Workspace) isInTree() bool {
	for _, dir := range []string{w.Tree, w.Root} {
		data, err := os.ReadFile(filepath.Join(dir, StoreName, configName))
		if err != nil {
			continue
		}
		// Nearly every config can be ruled out without the cost of parsing it.
		if !strings.Contains(strings.ToLower(strings.ReplaceAll(string(data), "\x00", "")), string(InTree)) {
			return false
		}
		config, err := (&Workspace{Root: dir, Tree: dir}).LoadConfig()
		return err == nil && config.Storage == InTree
	}
	return false
}

// WorktreeList is the folder in which git lists the linked worktrees.
func (w *Workspace) WorktreeList() string { return filepath.Join(w.GitDir, worktreesName) }

// Worktrees returns the path that the store's folder has in each linked worktree, and the files that
// would change if a worktree that git lists, and that does not point back to this repository, came to do so.
// Git goes on listing a folder that was removed, whatever is put there next.
func (w *Workspace) Worktrees() (stores, signs []string) {
	if w.GitDir == "" {
		return nil, nil
	}
	entries, _ := os.ReadDir(w.WorktreeList()) // most clones have none
	for _, entry := range entries {
		listed := filepath.Join(w.WorktreeList(), entry.Name())
		dotGit := namedPath(filepath.Join(listed, "gitdir"), "")
		top := resolve(filepath.Dir(dotGit))
		if dotGit != "" && top != "" && w.pointsBack(top, listed) {
			stores = append(stores, filepath.Join(top, w.sub, StoreName))
		} else {
			signs = append(signs, listed, filepath.Join(listed, "gitdir"), dotGit)
		}
	}
	return stores, signs
}

// pointsBack reports whether the project's folder under top is in the worktree that git lists in the given folder.
func (w *Workspace) pointsBack(top, listed string) bool {
	named := namedPath(filepath.Join(top, ".git"), "gitdir:")
	if named == "" || named != listed && resolve(named) != resolve(listed) {
		return false
	}
	return w.sub == "" || findRepository(filepath.Join(top, w.sub)).top == top
}
