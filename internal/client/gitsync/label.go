package gitsync

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/crumbs-tracker/crumbs/internal/codec"
	"github.com/crumbs-tracker/crumbs/internal/event"
	"github.com/crumbs-tracker/crumbs/pkg/crumb"
)

// labelFile is the file at the top of the branch that says whose it is.
const labelFile = "tracker.json"

// label tells one tracker from another. Two people may each start the same
// tracker in their own clone, and so under two ids; then the rest decides.
type label struct {
	Tracker string `json:"tracker"`
	Prefix  string `json:"prefix"`
	// Folder is the tracker's within its repository, and Code that repository's first commit.
	Folder string `json:"folder"`
	Code   string `json:"code"`
}

// firstCommit returns "" where there is none, or the clone is too shallow to know it.
func (c *clone) firstCommit(ctx context.Context) string {
	if exists(filepath.Join(c.ws.GitDir, "shallow")) {
		return ""
	}
	commit, _ := c.git.Run(ctx, nil, "rev-list", "--first-parent", "--max-parents=0", "HEAD", "--")
	return strings.TrimSpace(commit)
}

// writeLabel adds the label to a commit whose base lacks it, or has it out of date.
func (c *clone) writeLabel(ctx context.Context, stream *bytes.Buffer, base *snapshot) {
	l := base.label
	if l.Tracker == "" {
		l = label{Tracker: cmp.Or(c.config.Tracker, c.last.Tracker, event.RandomID()), Code: c.firstCommit(ctx)}
	}
	if l.Prefix == "" || exists(c.ws.ConfigPath()) {
		l.Prefix, l.Folder = c.config.Prefix, c.ws.Folder()
	}
	if l != base.label {
		data, _ := codec.Marshal(&l) // strings always encode
		fmt.Fprintf(stream, "M 100644 inline %s\ndata %d\n%s\n", labelFile, len(data)+1, data)
	}
}

// isOurs reports whether the commit that was compared holds this tracker, or none.
func (c *clone) isOurs(ctx context.Context, d *difference) bool {
	l, configured := d.label, exists(c.ws.ConfigPath()) || c.ws.HasSpare()
	switch {
	case d.commit == "" || d.code:
		return true
	case c.discarded(l.Tracker) && !c.discarded(c.config.Tracker):
		return false
	case d.related:
		return true
	case l.Tracker == "":
		// Nothing on this branch says whose it is but its ids. A clone that has yet to get its issues has none to compare.
		return bytes.Contains(d.incoming[event.Issues], []byte(`"id":"`+c.config.Prefix+"-")) ||
			c.config.Tracker == "" && c.ws.Folder() == "" && (Empty(c.ws) || exists(unseededPath(c.ws)))
	case l.Tracker == c.config.Tracker || l.Tracker == c.last.Tracker:
		return true
	case l.Folder != c.ws.Folder() || configured && l.Prefix != c.config.Prefix:
		return false
	}
	code := c.firstCommit(ctx)
	return l.Code == "" || code == "" || code == l.Code
}

func (c *clone) refuseOther(s *snapshot) error {
	where, whose := c.branch, ""
	if c.remote != "" {
		where += " of " + c.remote
	}
	if l := s.label; l.Tracker != "" {
		whose = fmt.Sprintf(" (tracker: %.40s, with the prefix %.40s, in the folder %.100s/)", l.Tracker, l.Prefix, "."+l.Folder)
	}
	return crumb.Errorf(crumb.Refused, "cannot sync: the branch %s holds another tracker%s", where, whose).
		WithHint("give this one a sync_branch of its own in %s or, if they are the same, that one's tracker and prefix", c.ws.ConfigPath())
}
