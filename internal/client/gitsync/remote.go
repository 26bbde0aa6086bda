package gitsync

import (
	"context"
	"fmt"

	"github.com/crumbs-tracker/crumbs/internal/client/git"
	"github.com/crumbs-tracker/crumbs/pkg/crumb"
)

// fetch returns the branch as others see it now, which is no commit if it is not there.
func (c *clone) fetch(ctx context.Context) (*snapshot, error) {
	if c.remote == "" {
		return c.at(c.sharedRef())
	}
	c.say("Fetching %s from %s", c.branch, c.remote)
	found, err := c.git.Fetch(ctx, c.remote, c.branch, "--no-filter")
	switch {
	case found:
		return c.at(c.sharedRef())
	case err == nil:
		return c.snapshot("")
	}
	return nil, crumb.Errorf(crumb.Failure, "cannot fetch %s from %s:\n%v", c.branch, c.remote, err).
		WithHint("nothing is lost: run cr sync again when %s can be reached", c.remote)
}

// push makes commit the tip for everyone, unless someone else has moved the branch on from tip.
func (c *clone) push(ctx context.Context, commit, tip string, rewrite bool) error {
	if c.remote == "" {
		_, err := c.git.Run(ctx, nil, "update-ref", "--no-deref", "-m", "cr sync", c.localRef(), commit, tip)
		if err != nil {
			return fmt.Errorf("cannot move the branch %s:\n%w", c.branch, err)
		}
		return nil
	}
	moves := []git.Move{{Branch: c.branch, From: tip, To: commit, FastForward: !rewrite}}
	if c.along != nil {
		moves = append(moves, *c.along)
	}
	c.say("Pushing to %s", c.remote)
	// Large files are never new versions of each other, so a search for deltas among them is wasted.
	return c.git.With("core.bigFileThreshold=512k", "pack.compression=1").Push(ctx, c.remote, moves...)
}

// dropRef deletes a ref, and its reflog, if it is still at commit.
func (c *clone) dropRef(ctx context.Context, ref, commit string) error {
	if _, err := c.git.Run(ctx, nil, "update-ref", "--no-deref", "-d", ref, commit); err != nil {
		return fmt.Errorf("cannot remove %s:\n%w", ref, err)
	}
	return nil
}
