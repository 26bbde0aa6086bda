package runner

import (
	"context"
	"regexp"
	"slices"
	"strings"
)

// inspect says why the work that was just saved from the worktree may not land, or returns nil.
func (w *worktree) inspect(ctx context.Context, saved work) (*failure, error) {
	if saved.isEmpty() {
		return nil, nil
	}
	// A line of equals signs is left out: it also underlines headings.
	const pattern = `(<{7,}|>{7,}|[|]{7,}) `
	// Lock files are often marked as not to be shown in a diff, and are merged as text all the same.
	patch, err := w.repo.git(ctx, "-c", "core.quotePath=false", "diff-tree", "-r", "-p", "-U0", "--text", "--find-renames", "--no-prefix", "-G^"+pattern, saved.base.tree, saved.tree)
	if err != nil {
		return nil, err
	}
	marker, path, marked := regexp.MustCompile(`^\+`+pattern), "", []string(nil)
	for line := range strings.Lines(patch) {
		if name, isHeader := strings.CutPrefix(line, "+++ "); isHeader {
			path = strings.TrimSpace(name)
		} else if marker.MatchString(line) {
			marked = append(marked, path)
		}
	}
	if len(marked) > 0 {
		return &failure{reason: "it left conflict markers", output: strings.Join(slices.Compact(marked), "\n")}, nil
	}
	return nil, nil
}
