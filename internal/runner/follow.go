package runner

import (
	"cmp"
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/crumbs-tracker/crumbs/internal/codec"
	"github.com/crumbs-tracker/crumbs/pkg/crumb"
)

// takeIn returns the commit from which new work starts. It makes the branch if need be, and has the default one follow the user's.
func (b *branch) takeIn(ctx context.Context) (commit, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	for {
		tip, err := b.current(ctx)
		if err != nil || tip.id != "" && (b.name != DefaultBranch || b.start == b.ref) {
			return tip, err
		}
		next, source, err := b.follow(ctx, tip)
		if err == nil && next != tip {
			err = b.move(ctx, tip, next, nil)
		}
		if _, isHeld := errors.AsType[heldError](err); isHeld && tip.id != "" {
			return tip, nil // someone is working on it, and the next issue tries again
		} else if err == nil {
			b.takenIn = source.id
		}
		if !errors.Is(err, errMoved) {
			return next, err
		}
	}
}

// follow returns what the branch should be, given the newest commit of its source. That is the branch
// from which it started, until all of it is in the one that the user has checked out now.
func (b *branch) follow(ctx context.Context, tip commit) (next, source commit, err error) {
	path := filepath.Join(b.files.Dir, "source")
	saved, _ := os.ReadFile(path) // there is none at first
	name := cmp.Or(string(saved), b.start)
	source, err = b.resolve(ctx, name)
	if err != nil || tip.id != "" && source.id != "" && source.id == b.takenIn {
		return tip, source, err
	}
	if name != b.start && b.takenIn == "" {
		start, err := b.resolve(ctx, b.start)
		if err != nil {
			return tip, source, err
		}
		if tip.id == "" || source.id == "" || !strings.HasPrefix(name, "refs/") || b.contains(ctx, start, tip) || b.contains(ctx, source, tip) {
			name, source = b.start, start
		}
	}
	if name != string(saved) && b.name == DefaultBranch {
		err = writeWhole(path, []byte(name))
	}
	if err != nil || tip.id == "" || source.id == "" {
		return cmp.Or(tip, source), source, err
	}
	next, err = b.combine(ctx, tip, source, b.name, strings.TrimPrefix(name, "refs/heads/"))
	return next, source, err
}

// combine returns a commit that has all of the tip and of the source: the source itself if it can.
func (b *branch) combine(ctx context.Context, tip, source commit, tipName, sourceName string) (commit, error) {
	if b.isAncestor(ctx, source, tip) {
		return tip, nil
	}
	if b.contains(ctx, source, tip) {
		return source, nil
	}
	tree, conflicts, err := b.merge(ctx, tip, source)
	if err != nil {
		return tip, err
	}
	if conflicts != "" {
		return tip, crumb.Errorf(crumb.Refused, "%s and %s conflict:\n%s", sourceName, tipName, conflicts).
			WithHint("on %s, run git merge %s and resolve that; then the same command carries on", sourceName, codec.ShellWord(tipName))
	}
	return b.commit(ctx, tree, "Merge "+sourceName+" into "+tipName, true, tip, source)
}

func (b *branch) isAncestor(ctx context.Context, older, newer commit) bool {
	_, err := b.git(ctx, "merge-base", "--is-ancestor", older.id, newer.id)
	return err == nil
}

// maxSquashSearch bounds the commits among which a squash is looked for.
const maxSquashSearch = 200

// contains reports whether all of part has been merged into whole, squashed or not: whether
// whole has a commit that merging part would not change. Later commits may have changed it again.
func (b *branch) contains(ctx context.Context, whole, part commit) bool {
	if b.isAncestor(ctx, part, whole) {
		return true
	}
	newer, _ := b.log(ctx, "--first-parent", "-"+strconv.Itoa(maxSquashSearch), whole.id, "^"+part.id) // with none, the two are merged
	return slices.ContainsFunc(newer, func(c commit) bool {
		tree, conflicts, err := b.merge(ctx, c, part)
		return err == nil && conflicts == "" && tree == c.tree
	})
}
