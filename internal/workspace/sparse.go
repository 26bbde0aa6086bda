package workspace

import (
	"io/fs"
	"path/filepath"

	"github.com/crumbs-tracker/crumbs/pkg/crumb"
)

// A sparse checkout may leave .crumbs out of the work tree. Then config.yaml is read from the commit.

func (w *Workspace) isSparse() bool {
	return w.ownGitDir != "" && isFile(filepath.Join(w.ownGitDir, "info", "sparse-checkout"))
}

// ConfigLeftOut reports whether the commit has a config.yaml that a sparse checkout leaves out.
func (w *Workspace) ConfigLeftOut() bool {
	if isFile(w.ConfigPath()) || !w.isSparse() {
		return false
	}
	listed, _ := w.git("", "ls-tree", "HEAD", "--", w.gitPath(configName)) // there may be no commit yet
	return len(listed) > 0
}

// leftOutConfig returns the config.yaml that a sparse checkout leaves out, or fs.ErrNotExist.
func (w *Workspace) leftOutConfig() ([]byte, error) {
	if !w.isSparse() {
		return nil, fs.ErrNotExist
	}
	data, err := w.git("", "cat-file", "blob", "HEAD:"+w.gitPath(configName))
	switch {
	case err == nil:
		return data, nil
	case w.ConfigLeftOut():
		return nil, w.leftOutError("config.yaml, and it cannot be read from the commit (" + err.Error() + ")")
	default:
		return nil, fs.ErrNotExist
	}
}

func (w *Workspace) leftOutError(what string) error {
	return crumb.Errorf(crumb.Failure, "this sparse checkout leaves out the tracker's %s", what).
		WithHint("at the top of the work tree, run: git sparse-checkout add %s", w.gitPath(""))
}

// sparseProject returns the nearest project whose folder is not checked out, or nil.
func (r repository) sparseProject(start string) (*Workspace, error) {
	for dir := range r.upFrom(start) {
		w := r.shared(dir)
		if !w.ConfigLeftOut() {
			continue
		}
		if config, err := w.LoadConfig(); err == nil && config.Storage == InTree {
			return nil, w.leftOutError("logs")
		}
		w.sparse = true
		return w, nil
	}
	return nil, nil
}
