package gitsync

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/crumbs-tracker/crumbs/pkg/crumb"
)

// fetch returns the branch as others see it now, which is no commit if it is not there.
func (c *clone) fetch(ctx context.Context) (*snapshot, error) {
	if c.remote == "" {
		return c.at(c.sharedRef())
	}
	c.say("Fetching %s from %s", c.branch, c.remote)
	_, err := c.git.run(ctx, nil, "fetch", c.git.verbosity(), "--no-write-fetch-head", "--no-tags", "--no-prune", "--no-recurse-submodules",
		"--no-auto-gc", "--no-write-commit-graph", "--no-filter", "--refmap=", "--", c.remote, c.refspec())
	switch {
	case err == nil:
		return c.at(c.sharedRef())
	case IsMissingRef(err):
		return c.snapshot("")
	}
	return nil, crumb.Errorf(crumb.Failure, "cannot fetch %s from %s:\n%v", c.branch, c.remote, err).
		WithHint("nothing is lost: run cr sync again when %s can be reached", c.remote)
}

// IsMissingRef reports whether a fetch failed only because the remote lacks the ref.
func IsMissingRef(err error) bool {
	return err != nil && strings.Contains(strings.ToLower(err.Error()), "couldn't find remote ref")
}

// push makes commit the tip for everyone, unless someone else has moved the branch on from tip.
func (c *clone) push(ctx context.Context, commit, tip string, rewrite bool) error {
	if c.remote == "" {
		_, err := c.git.run(ctx, nil, "update-ref", "--no-deref", "-m", "cr sync", c.localRef(), commit, tip)
		if err != nil {
			return fmt.Errorf("cannot move the branch %s:\n%w", c.branch, err)
		}
		return nil
	}
	options, refspecs := []string{"--no-force"}, []string{commit + ":" + c.localRef()}
	if rewrite {
		options[0], _ = Move{c.localRef(), tip, commit}.Args()
	}
	if c.along != nil {
		lease, refspec := c.along.Args()
		options, refspecs = append(options, "--atomic", lease), append(refspecs, refspec)
	}
	c.say("Pushing to %s", c.remote)
	// The fetch setting has git move the tracking ref, in a single-branch clone too.
	// Large files are never new versions of each other, so a search for deltas among them is wasted.
	setting := "remote." + c.remote
	_, err := c.git.run(ctx, nil, slices.Concat([]string{
		"-c", setting + ".fetch=" + c.refspec(), "-c", setting + ".mirror=false", "-c", "core.bigFileThreshold=512k", "-c", "pack.compression=1",
		"push", c.git.verbosity(), "--no-follow-tags", "--recurse-submodules=no",
	}, options, []string{"--", c.remote}, refspecs)...)
	return err
}

// dropRef deletes a ref, and its reflog, if it is still at commit.
func (c *clone) dropRef(ctx context.Context, ref, commit string) error {
	if _, err := c.git.run(ctx, nil, "update-ref", "--no-deref", "-d", ref, commit); err != nil {
		return fmt.Errorf("cannot remove %s:\n%w", ref, err)
	}
	return nil
}
