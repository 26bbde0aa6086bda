package gitsync

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/crumbs-tracker/crumbs/internal/client/git"
	"github.com/crumbs-tracker/crumbs/internal/erase"
	"github.com/crumbs-tracker/crumbs/internal/event"
	"github.com/crumbs-tracker/crumbs/internal/store"
	"github.com/crumbs-tracker/crumbs/internal/workspace"
	"github.com/crumbs-tracker/crumbs/pkg/crumb"
	"github.com/crumbs-tracker/crumbs/pkg/rpc"
)

// clone is one command's dealings with the repository.
type clone struct {
	along    *git.Move
	store    *store.Store
	ws       *workspace.Workspace
	config   workspace.Config
	git      *git.Program
	objects  *git.Objects
	settings git.Settings
	progress func(string)

	branch string
	// remote is "" if the repository has none.
	remote  string
	address address
	// last is where the clone synced before. moved is set if that is not where it
	// syncs now, and confirmed if the user has named the remote.
	last             destination
	moved, confirmed bool
	// usual is whether the branch has the default name, which no code branch would have.
	usual bool
	// name and email are the committer's.
	name, email string

	mark      mark
	erasures  *erase.Set
	snapshots map[string]*snapshot
	blobs     map[string][]byte
	// erasing is set once the sync has come upon an erasure that may have the branch rewritten.
	erasing bool
	warned  map[string]bool
	result  Result
}

// openClone asks git only what is on this machine. The caller chooses the remote, and closes the clone.
func openClone(ctx context.Context, st *store.Store, config workspace.Config, options Options) (*clone, error) {
	ws := st.Workspace()
	if err := cmp.Or(checkName(ws, "sync_branch", config.SyncBranch), checkName(ws, "remote", config.Remote)); err != nil {
		return nil, err
	}
	c := &clone{
		store: st, ws: ws, config: config, git: git.New(ws.Tree, options.Progress), progress: options.Progress, erasures: new(erase.Set),
		snapshots: map[string]*snapshot{}, blobs: map[string][]byte{}, warned: map[string]bool{},
		branch: config.SyncBranch, usual: config.SyncBranch == ws.DefaultConfig().SyncBranch, confirmed: options.Remote != "",
	}
	objects, err := c.git.Objects(ctx)
	if err != nil {
		return nil, err
	}
	c.objects = objects
	c.settings, err = c.git.ReadSettings(ctx)
	if err != nil {
		c.close()
		return nil, err
	}
	plain, setting := strings.NewReplacer("<", "", ">", "", "\n", " ").Replace, c.settings.Value
	c.name = plain(cmp.Or(os.Getenv("GIT_COMMITTER_NAME"), setting("committer.name"), setting("user.name"), options.Actor, "cr"))
	c.email = plain(cmp.Or(os.Getenv("GIT_COMMITTER_EMAIL"), setting("committer.email"), setting("user.email"), os.Getenv("EMAIL"), "cr@localhost"))
	return c, nil
}

func (c *clone) close() { _ = c.objects.Close() } // whatever was read from it has been checked

// checkName keeps a name from config.yaml, which comes with the code, from
// meaning an option, an address, a pattern or a revision to git.
func checkName(ws *workspace.Workspace, key, name string) error {
	for word := range strings.SplitSeq(name, "/") {
		if workspace.CheckID(key, word) != nil || strings.Contains(word, "..") || strings.HasSuffix(word, ".") || strings.HasSuffix(word, ".lock") || name == "HEAD" {
			return crumb.Errorf(crumb.Failure, "%s/config.yaml: %s %.60q is not a plain git name, made of letters, digits, '.', '_', '-' and '/'", workspace.StoreName, key, name).
				WithHint("correct %s", ws.ConfigPath())
		}
	}
	return nil
}

func (c *clone) localRef() string { return "refs/heads/" + c.branch }

// sharedRef is where this clone keeps the branch as others see it.
func (c *clone) sharedRef() string {
	if c.remote == "" {
		return c.localRef()
	}
	return git.Tracking(c.remote, c.branch)
}

// at returns the snapshot that a ref points at now. It refuses a branch of code.
func (c *clone) at(ref string) (*snapshot, error) {
	commit, err := c.objects.Commit(ref)
	if err != nil {
		return nil, err
	}
	s, err := c.snapshot(commit)
	// Code that someone forced onto a remote branch which is known to be ours does not stop the healing.
	if err == nil && s.code && (ref == c.localRef() || !c.usual && c.moved) {
		return nil, c.refuse("holds code")
	}
	return s, err
}

// known returns the copies of the branch that this clone has already, the shared one last.
func (c *clone) known() (copies []*snapshot, err error) {
	for _, ref := range []string{c.localRef(), c.sharedRef()} {
		s, err := c.at(ref)
		if err != nil {
			return nil, err
		}
		if s.commit != "" {
			copies = append(copies, s)
		}
	}
	return slices.Compact(copies), nil
}

func (c *clone) refuse(why string) error {
	return crumb.Errorf(crumb.Refused, "cannot sync on the branch %s: it %s", c.branch, why).
		WithHint("the logs need a branch of their own, which is never checked out: see sync_branch in %s", c.ws.ConfigPath())
}

// checkNotInUse refuses a branch that some worktree is on, as moving it would move that HEAD.
func (c *clone) checkNotInUse(ctx context.Context) error {
	list, err := c.git.Run(ctx, nil, "worktree", "list", "--porcelain")
	if err == nil && strings.Contains(list, "\nbranch "+c.localRef()+"\n") {
		return c.refuse("is checked out")
	}
	return err
}

// useMark makes comparisons start from the last mark, if it still applies.
func (c *clone) useMark(m mark) (err error) {
	if m.Commit != "" {
		m.Commit, err = c.objects.Commit(m.Commit)
	}
	if m.Commit != "" {
		c.mark = m
	}
	if err == nil && c.mark.Commit != "" && *c.mark.Erasures {
		c.erasures, err = c.store.Erasures()
	}
	return err
}

// warn says each thing once, however many tries the sync takes.
func (c *clone) warn(ctx context.Context, warnings ...crumb.Warning) {
	for _, w := range warnings {
		if !c.warned[w.Message] {
			c.warned[w.Message] = true
			rpc.Warn(ctx, w)
		}
	}
}

// passOnWarnings has the store say what it has restored or cannot read. That loads the index.
func (c *clone) passOnWarnings(ctx context.Context) error {
	return c.store.Read(func(state *store.State) error {
		c.warn(ctx, state.Warnings...)
		return nil
	})
}

// gather brings the logs up to date with their other copies in this clone.
func (c *clone) gather(ctx context.Context) error {
	if c.ws.HasSpare() && !exists(c.ws.Log(event.Issues)) {
		return c.passOnWarnings(ctx)
	}
	return c.store.Gather(ctx)
}

func (c *clone) say(format string, args ...any) {
	if c.progress != nil {
		c.progress(fmt.Sprintf(format, args...))
	}
}
