package runner

import (
	"context"
	"slices"
	"strings"
)

// The modes of a path that is not there, and of a submodule.
const (
	noMode        = "000000"
	submoduleMode = "160000"
)

// change is a path that differs between two trees.
type change struct{ oldMode, newMode, oldID, newID, path string }

func (r *repo) changes(ctx context.Context, from, to string) (changes []change, err error) {
	out, err := r.git(ctx, "diff-tree", "-r", "-z", "--no-renames", "--ignore-submodules=none", from, to)
	for pair := range slices.Chunk(strings.Split(out, "\x00"), 2) {
		if f := strings.Fields(strings.TrimPrefix(pair[0], ":")); len(pair) == 2 && len(f) >= 4 {
			changes = append(changes, change{f[0], f[1], f[2], f[3], pair[1]})
		}
	}
	return changes, err
}
