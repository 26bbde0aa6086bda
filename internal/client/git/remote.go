package git

import (
	"context"
	"slices"
	"strings"
)

// Move takes a branch on a remote from one commit to another. From is "" for one that must not be there yet.
type Move struct {
	Branch, From, To string
	// FastForward lets the branch be anywhere that leads to To, in place of From.
	FastForward bool
}

// Tracking is the ref at which a clone keeps a remote's branch.
func Tracking(remote, branch string) string { return "refs/remotes/" + remote + "/" + branch }

func refspec(remote, branch string) string {
	return "+refs/heads/" + branch + ":" + Tracking(remote, branch)
}

// Fetch moves a branch's tracking ref and no other. It reports false, and moves none, if the remote lacks the branch.
func (g *Program) Fetch(ctx context.Context, remote, branch string, options ...string) (found bool, err error) {
	_, err = g.Run(ctx, nil, slices.Concat([]string{
		"fetch", g.verbosity(), "--no-write-fetch-head", "--no-tags", "--no-prune", "--no-recurse-submodules", "--no-auto-gc", "--no-write-commit-graph", "--refmap=",
	}, options, []string{"--", remote, refspec(remote, branch)})...)
	if err != nil && strings.Contains(strings.ToLower(err.Error()), "couldn't find remote ref") {
		return false, nil
	}
	return err == nil, err
}

// Push makes all of the moves or none, and sends nothing else.
func (g *Program) Push(ctx context.Context, remote string, moves ...Move) error {
	g = g.With("remote." + remote + ".mirror=false")
	options, refspecs := []string{"push", g.verbosity(), "--no-follow-tags", "--recurse-submodules=no"}, []string{"--", remote}
	if len(moves) > 1 {
		options = append(options, "--atomic")
	}
	for _, m := range moves {
		ref := "refs/heads/" + m.Branch
		if !m.FastForward {
			options = append(options, "--force-with-lease="+ref+":"+m.From)
		}
		refspecs = append(refspecs, m.To+":"+ref)
		// This has git move the tracking ref, in a single-branch clone too.
		g = g.With("remote." + remote + ".fetch=" + refspec(remote, m.Branch))
	}
	_, err := g.Run(ctx, nil, append(options, refspecs...)...)
	return err
}

// IsLocked reports whether a push failed because another was moving the ref.
func IsLocked(err error) bool { return strings.Contains(err.Error(), "cannot lock ref") }

// IsRejected reports whether the remote has answered a push, and would say no again.
func IsRejected(err error) bool {
	text := err.Error()
	return (strings.Contains(text, "[remote rejected]") || strings.Contains(text, "does not support --atomic")) && !IsLocked(err)
}

// verbosity is the flag for a fetch or a push.
func (g *Program) verbosity() string {
	if g.progress != nil {
		return "--progress"
	}
	return "--quiet"
}
