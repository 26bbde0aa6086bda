package gitsync

import (
	"context"
	"sync"

	"github.com/crumbs-tracker/crumbs/internal/client/git"
	"github.com/crumbs-tracker/crumbs/internal/event"
	"github.com/crumbs-tracker/crumbs/internal/store"
	"github.com/crumbs-tracker/crumbs/internal/union"
	"github.com/crumbs-tracker/crumbs/internal/workspace"
)

// prepareInTree readies logs that travel with the code for a commit, and returns the files to commit.
func prepareInTree(ctx context.Context, st *store.Store) ([]string, error) {
	ws := st.Workspace()
	committed := sync.OnceValue(func() *union.Set {
		data, _ := git.New(ws.Root, nil).Run(ctx, nil, "cat-file", "blob", "HEAD:./"+workspace.StoreName+"/"+event.Issues.File()) // it may have no commit yet
		return union.Of(event.Issues, nil, []byte(data))
	})
	if _, err := st.Bind(ctx, func(line string) bool { return committed().Has(line) }); err != nil {
		return nil, err
	}
	// A merge keeps both sides' lines, and so brings erased text back into the files.
	if erasures, err := st.Erasures(); err != nil {
		return nil, err
	} else if !erasures.Empty() {
		if err := st.Scrub(ctx); err != nil {
			return nil, err
		}
	}
	return uncommitted(ctx, ws)
}

// uncommitted lists the files of an in-tree store that differ from HEAD.
func uncommitted(ctx context.Context, ws *workspace.Workspace) ([]string, error) {
	out, err := git.New(ws.Root, nil).Run(ctx, nil, "status", "--porcelain", "-z", "--no-renames", "--untracked-files=all", "--", workspace.StoreName)
	files := []string{}
	for entry := range git.Fields(out) {
		files = append(files, entry[len("XY "):])
	}
	return files, err
}
