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
	switch {
	case gitDir == "" || common == "":
		return repository{top: top, common: gitDir, main: top}
	case filepath.Base(common) == ".git":
		return repository{top: top, common: common, main: filepath.Dir(common)}
	default:
		return repository{top: top, common: common, main: common}
	}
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
	return &Workspace{Root: filepath.Join(r.main, strings.TrimPrefix(dir, r.top)), Tree: dir, GitDir: r.common}
}

// project returns the project whose folder in this worktree is dir, or nil.
func (r repository) project(dir string) *Workspace {
	own := &Workspace{Root: dir, Tree: dir, GitDir: r.common}
	if r.main != r.top {
		if config, err := own.LoadConfig(); err == nil && config.Storage == InTree {
			return own
		}
		if shared := r.shared(dir); shared.Exists() {
			return shared
		}
	}
	if own.Exists() {
		return own
	}
	return nil
}
