package gitsync

import (
	"cmp"
	"context"
	"strings"

	"github.com/crumbs-tracker/crumbs/internal/store"
	"github.com/crumbs-tracker/crumbs/internal/workspace"
)

// Backlog is what a sync would do. Its numbers count events.
type Backlog struct {
	Route
	Unreceived int `json:"unreceived"`
	Unsent     int `json:"unsent"`
}

// Status fetches the branch and compares it with the logs, which it leaves as they are.
func Status(ctx context.Context, st *store.Store, options Options) (backlog Backlog, err error) {
	result, err := inTurn(ctx, st, options, func(c *clone) error {
		tip, err := c.fetch(ctx)
		if err != nil {
			return err
		}
		if !c.ws.HasStore() && tip.commit == "" {
			return c.noStore()
		}
		backlog, err = c.backlog(ctx, tip)
		return err
	})
	backlog.Route = result.Route
	return backlog, err
}

func (c *clone) backlog(ctx context.Context, tip *snapshot) (Backlog, error) {
	if err := cmp.Or(c.gather(ctx), c.useMark(loadMark(c.ws))); err != nil {
		return Backlog{}, err
	}
	d, err := c.compareWhole(ctx, tip)
	return Backlog{Unreceived: count(d.incoming), Unsent: count(d.outgoing)}, err
}

// uncommitted lists the files of an in-tree store that differ from HEAD.
func uncommitted(ctx context.Context, ws *workspace.Workspace) ([]string, error) {
	out, err := newGit(ws.Root, nil).run(ctx, nil, "status", "--porcelain", "-z", "--no-renames", "--untracked-files=all", "--", workspace.StoreName)
	files := []string{}
	for entry := range strings.FieldsFuncSeq(out, isNUL) {
		files = append(files, entry[len("XY "):])
	}
	return files, err
}

func isNUL(r rune) bool { return r == 0 }
