package gitsync

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/google/renameio/v2"

	"github.com/crumbs-tracker/crumbs/internal/codec"
	"github.com/crumbs-tracker/crumbs/pkg/crumb"
)

// destination is where a clone syncs. config.yaml follows the code's branches
// and git's remotes can be pointed anywhere, so a clone remembers its own, and
// its issues go nowhere else until its user says so.
type destination struct {
	Remote  string  `json:"remote"`
	Address address `json:"address"`
	Branch  string  `json:"branch"`
	// Configured is the remote that config.yaml named when this one was chosen.
	Configured string `json:"configured"`
	// Tracker is the id that the branch goes by.
	Tracker string `json:"tracker"`
	// Commit is one that the branch had there. It stands in for the address
	// until a sync has seen one: git does not say where a tracking ref was fetched from.
	Commit string `json:"commit,omitempty"`
}

func (d destination) String() string {
	if d.Commit != "" {
		return d.Remote + "/" + d.Branch
	}
	return d.Remote + "/" + d.Branch + " (" + d.Address.String() + ")"
}

func (c *clone) destinationPath() string { return filepath.Join(c.ws.Private(), "destination") }

// chooseRemote sets c.remote, which stays "" if the repository has none. asked is the one that the user named, if any.
func (c *clone) chooseRemote(ctx context.Context, asked string) (err error) {
	remotes := c.settings.Names("remote", "url")
	c.last, err = c.lastDestination(ctx, remotes)
	if err != nil {
		return err
	}
	wanted := cmp.Or(asked, c.config.Remote)
	if asked == "" && wanted == c.last.Configured {
		wanted = c.remoteAt(ctx, c.last, remotes)
	}
	switch {
	case slices.Contains(remotes, wanted): // git would take any other name for a path or an address
		c.remote = wanted
	case asked != "" || len(remotes) > 1:
		return crumb.Errorf(crumb.Refused, "there is no git remote named %.60q; this clone has %s", wanted, cmp.Or(strings.Join(remotes, ", "), "none")).
			WithHint("choose where the issues go with: cr sync --remote NAME")
	case len(remotes) == 1 && c.last == (destination{}) && readMark(c.ws).unrecorded(): // that sync passed over this remote
		return crumb.Errorf(crumb.Refused, "this clone's issues have stayed local, since it has no git remote named %.60q", wanted).
			WithHint("nothing was sent; to send them to %s, run: cr sync --remote %[1]s", remotes[0])
	case len(remotes) == 1:
		c.remote = remotes[0]
	}
	now := "this clone has no remote"
	if c.remote != "" {
		c.address, err = c.addressOf(ctx, c.remote)
		if err != nil {
			return err
		}
		now = "its settings lead to " + c.destination().String()
	}
	c.moved = !c.last.Address.same(c.address) || c.last.Branch != c.branch
	if c.last.Commit != "" {
		c.moved = c.last.Branch != c.branch || c.remote == "" || c.remote != c.last.Remote && slices.Contains(remotes, c.last.Remote)
	}
	if c.moved && c.last.Remote != "" && asked == "" {
		return crumb.Errorf(crumb.Refused, "this clone syncs with %s, but now %s", c.last, now).
			WithHint("nothing was sent; correct %s or git's remotes, or move the issues on purpose with: cr sync --remote NAME", c.ws.ConfigPath())
	}
	return nil
}

// remoteAt returns the name that the destination's remote has now, which git remote rename may have changed.
func (c *clone) remoteAt(ctx context.Context, d destination, remotes []string) string {
	if slices.Contains(remotes, d.Remote) {
		return d.Remote
	}
	for _, remote := range remotes {
		if at, err := c.addressOf(ctx, remote); err == nil && at.same(d.Address) {
			return remote
		}
	}
	return d.Remote
}

func (c *clone) destination() destination {
	return destination{Remote: c.remote, Address: c.address, Branch: c.branch}
}

// lastDestination returns the zero destination for a clone that has never synced with a remote.
func (c *clone) lastDestination(ctx context.Context, remotes []string) (d destination, err error) {
	data, err := os.ReadFile(c.destinationPath())
	if err == nil && codec.Unmarshal(data, &d) != nil {
		return d, crumb.Errorf(crumb.Failure, "%s is damaged", c.destinationPath()).WithHint("remove it, and run: cr sync --remote NAME")
	}
	if !errors.Is(err, fs.ErrNotExist) {
		return d, err
	}
	m := readMark(c.ws)
	commit := m.Commit
	if commit == "" {
		return d, nil
	}
	// With no record, the refs still show where the last sync went, unless they have been pruned.
	refs, _ := c.git.Run(ctx, nil, "for-each-ref", "--format=%(refname)", "--contains", commit, "refs/heads/", "refs/remotes/")
	if refs == "" && len(remotes) > 0 && m.unrecorded() {
		return destination{Commit: commit}, nil
	}
	for _, ref := range strings.Fields(refs) {
		for _, remote := range remotes {
			if branch, ok := strings.CutPrefix(ref, "refs/remotes/"+remote+"/"); ok && branch != "HEAD" && (d.Remote == "" || remote == c.config.Remote && branch == c.branch) {
				d = destination{Remote: remote, Branch: branch, Configured: remote, Commit: commit}
			}
		}
	}
	return d, nil
}

// noteSource records that a clone which has yet to sync takes its issues from the tracking ref, at s.
func (c *clone) noteSource(s *snapshot) error {
	if c.last != (destination{}) {
		return nil
	}
	return c.record(destination{Remote: c.remote, Branch: c.branch, Configured: c.config.Remote, Tracker: s.label.Tracker, Commit: s.commit})
}

// checkSource refuses a first sync with a remote that shows no sign of being where the issues came from.
func (c *clone) checkSource(ctx context.Context, tip *snapshot) error {
	if c.last.Commit == "" || c.last.Commit == tip.commit || c.confirmed {
		return nil
	}
	if _, lacks := c.git.Run(ctx, nil, "merge-base", "--is-ancestor", "--", c.last.Commit, tip.commit); lacks == nil {
		return nil
	}
	// The branch may have been rewritten or deleted since. The reflog has the address as it was given to git clone.
	entries, _ := c.git.Run(ctx, nil, "log", "--walk-reflogs", "--all", "--no-show-signature", "--format=%gs")
	for entry := range strings.Lines(entries) {
		if url, ok := strings.CutPrefix(strings.TrimSpace(entry), "clone: from "); ok && parseAddress(url).same(parseAddress(c.settings.Value("remote."+c.remote+".url"))) {
			return nil
		}
	}
	return crumb.Errorf(crumb.Refused, "%s lacks what this clone last saw of the branch, so the issues may have come from another place", c.destination()).
		WithHint("nothing was sent; correct git's remotes, or send the issues there with: cr sync --remote %s", c.remote)
}

// remember records the destination, before anything is sent there.
func (c *clone) remember(tip *snapshot) error {
	d := c.destination()
	d.Configured, d.Tracker = c.last.Configured, cmp.Or(tip.label.Tracker, c.last.Tracker)
	if c.moved || c.confirmed {
		d.Configured = c.config.Remote
	}
	return c.record(d)
}

func (c *clone) record(d destination) error {
	if c.remote == "" || d == c.last {
		return nil
	}
	data, _ := codec.Marshal(&d) // strings always encode
	if err := c.ws.MakePrivate(); err != nil {
		return err
	}
	c.last = d
	return renameio.WriteFile(c.destinationPath(), data, 0o666, renameio.WithTempDir(c.ws.Private()))
}

// checkNotFirstBranch refuses to give a remote its first branch, which a host would take for the default.
func (c *clone) checkNotFirstBranch(ctx context.Context, tip *snapshot) error {
	if tip.commit != "" || c.remote == "" || c.confirmed || !c.moved {
		return nil
	}
	heads, err := c.git.Run(ctx, nil, "ls-remote", "--heads", "--", c.remote)
	if err == nil && heads == "" {
		return crumb.Errorf(crumb.Refused, "%s has no branch yet, and a host would make %s its default", c.remote, c.branch).
			WithHint("push the code first, or confirm with: cr sync --remote %s", c.remote)
	}
	return err
}
