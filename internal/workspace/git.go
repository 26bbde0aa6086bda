package workspace

import (
	"os"
	"path/filepath"
	"strings"
)

// repository is the git work tree around a folder. It is zero outside git.
type repository struct {
	top    string
	common string
	// main is the top of the worktree whose store the others use. For a bare
	// repository it is the git directory itself.
	main string
}

func findRepository(dir string) repository {
	for ; ; dir = filepath.Dir(dir) {
		dotGit := filepath.Join(dir, ".git")
		if info, err := os.Stat(dotGit); err == nil && info.IsDir() {
			return repository{top: dir, common: dotGit, main: dir}
		} else if err == nil {
			return linkedRepository(dir, dotGit)
		}
		if dir == filepath.Dir(dir) {
			return repository{}
		}
	}
}

// linkedRepository reads a .git file, as a linked worktree or a submodule has.
func linkedRepository(top, dotGit string) repository {
	gitDir := readPath(dotGit, "gitdir:")
	common := readPath(filepath.Join(gitDir, "commondir"), "")
	if gitDir == "" || common == "" {
		return repository{top: top, common: gitDir, main: top}
	}
	switch main := readPath(mainNote(common), ""); {
	case main != "" && readPath(filepath.Join(main, ".git"), "gitdir:") == common:
		return repository{top: top, common: common, main: main}
	case filepath.Base(common) == ".git":
		return repository{top: top, common: common, main: filepath.Dir(common)}
	default:
		return repository{top: top, common: common, main: common}
	}
}

// mainNote is the file that names the main worktree of a git directory that is
// kept apart from it, as a submodule's is. Git does not always record the way back.
func mainNote(common string) string { return filepath.Join(common, "crumbs", "main") }

// noteMain lets linked worktrees find this store. With one of their own, two logs would contend for one spare.
func (w *Workspace) noteMain() error {
	top := strings.TrimSuffix(w.Root, w.sub)
	if readPath(filepath.Join(top, ".git"), "gitdir:") != w.GitDir {
		return nil
	}
	return keep(mainNote(w.GitDir), []byte(top+"\n"))
}

// readPath returns the existing path that a one-line file names, or "".
func readPath(file, prefix string) string {
	data, err := os.ReadFile(file)
	path, ok := strings.CutPrefix(string(data), prefix)
	if err != nil || !ok {
		return ""
	}
	if path = strings.TrimSpace(path); !filepath.IsAbs(path) {
		path = filepath.Join(filepath.Dir(file), path)
	}
	path, _ = filepath.EvalSymlinks(path)
	return path
}

// shared returns the workspace for dir that all worktrees have in common.
func (r repository) shared(dir string) *Workspace {
	if r.top == "" {
		return &Workspace{Root: dir, Tree: dir}
	}
	sub := strings.TrimPrefix(dir, r.top)
	return &Workspace{Root: filepath.Join(r.main, sub), Tree: dir, GitDir: r.common, sub: sub}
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
		paths = append(paths, filepath.Join(dir, ".git"))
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
	own := *w
	own.Root = own.Tree
	return &own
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
func (w *Workspace) WorktreeList() string { return filepath.Join(w.GitDir, "worktrees") }

// WorktreeStores returns the path that the store's folder has in each linked worktree.
func (w *Workspace) WorktreeStores() (dirs []string) {
	entries, _ := os.ReadDir(w.WorktreeList()) // most clones have none
	for _, entry := range entries {
		dotGit := readPath(filepath.Join(w.WorktreeList(), entry.Name(), "gitdir"), "")
		if dotGit != "" && findRepository(filepath.Join(filepath.Dir(dotGit), w.sub)).common == w.GitDir {
			dirs = append(dirs, filepath.Join(filepath.Dir(dotGit), w.sub, StoreName))
		}
	}
	return dirs
}
