package workspace

import (
	"path/filepath"
	"strconv"
	"strings"
	"time"
)

// These ask git about another tool's file, which may be in another repository than the project.

// around returns the work tree that holds a file, or nil, and the file's path without its symlinks.
func around(path string) (*Workspace, string) {
	path = resolve(path)
	if r := findRepository(filepath.Dir(path)); path != "" && r.top != "" {
		return &Workspace{Tree: r.top, ownGitDir: r.own}, path
	}
	return nil, path
}

// Committed returns a time by which a file was committed, unless it has been written since git last looked at it.
func Committed(path string) (time.Time, bool) {
	w, path := around(path)
	if w == nil {
		return time.Time{}, false
	}
	var out []byte
	// For a file that git does not track, the log would walk all of history.
	for _, command := range []string{"diff-index --quiet HEAD", "ls-files --error-unmatch", "log -1 --no-show-signature --no-follow --format=%ct"} {
		var err error
		out, err = w.git("", append(strings.Fields(command), "--", ":(literal)"+path)...)
		if err != nil {
			return time.Time{}, false
		}
	}
	second, err := strconv.ParseInt(strings.TrimSpace(string(out)), 10, 64)
	return time.Unix(second+1, 0), err == nil
}

// Ignored reports whether git is told to keep a file or a folder out of commits.
func Ignored(path string) bool {
	w, path := around(path)
	if w == nil {
		return false
	}
	_, err := w.git("", "check-ignore", "--quiet", "--", path)
	return err == nil
}
