package runner

import (
	"cmp"
	"context"
	"path/filepath"
	"strings"
)

// withoutSetup takes out the files that --setup made, and its changes to others, unless the agent has changed the same lines.
func (w *worktree) withoutSetup(ctx context.Context, tree string) (string, error) {
	d := w.unsaved
	made, err := w.changes(ctx, d.Before, d.SetUp)
	edited, editedErr := w.changes(ctx, d.SetUp, tree)
	if err = cmp.Or(err, editedErr); err != nil {
		return "", err
	}
	edits := map[string]change{}
	for _, c := range edited {
		edits[c.path] = c
	}
	var entries strings.Builder
	for _, c := range made {
		mode, id := c.oldMode, c.oldID
		if edit, isEdited := edits[c.path]; isEdited && c.oldMode != noMode {
			mode, id = edit.newMode, cmp.Or(w.mergeFile(ctx, c.oldID, c.newID, edit.newID), edit.newID)
		} else if isEdited && edit.newMode != noMode {
			w.leftOut = append(w.leftOut, c.path)
		}
		entries.WriteString(mode + " " + id + "\t" + c.path + "\x00")
	}
	if _, err := w.gitIn(ctx, w.dir, entries.String(), "update-index", "-z", "--index-info"); err != nil {
		return "", err
	}
	return w.git(ctx, "write-tree")
}

// mergeFile returns the blob of three merged, or "" if they conflict or are not all text files.
func (w *worktree) mergeFile(ctx context.Context, ours, base, theirs string) string {
	var paths []string
	for _, blob := range []string{ours, base, theirs} {
		name, err := w.gitIn(ctx, w.gitDir, "", "--git-dir=.", "unpack-file", blob)
		if err != nil {
			return ""
		}
		paths = append(paths, filepath.Join(w.gitDir, name)) // it goes with the worktree
	}
	if _, err := w.git(ctx, "merge-file", "--quiet", paths[0], paths[1], paths[2]); err != nil {
		return ""
	}
	id, _ := w.git(ctx, "hash-object", "-w", "--no-filters", paths[0])
	return id
}
