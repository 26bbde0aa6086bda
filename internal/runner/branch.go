package runner

import (
	"context"
	"errors"
	"path/filepath"
	"strings"
	"sync"

	"github.com/crumbs-tracker/crumbs/internal/client/git"
	"github.com/crumbs-tracker/crumbs/pkg/crumb"
)

// errMoved says that the branch is no longer where a commit for it was made.
var errMoved = errors.New("the branch has moved")

// heldError says why the branch cannot move just now.
type heldError string

func (e heldError) Error() string { return string(e) }

// branch is where work lands. With a remote, the branch there is the true one, and the local one follows it.
type branch struct {
	*repo
	name, ref string
	// remote is set with --sync.
	remote string
	// start is what the user has checked out: a ref, or a commit.
	start string

	// mu is held while the branch is moved.
	mu sync.Mutex
	// takenIn is the last commit of the source that has been dealt with.
	takenIn string
}

func openBranch(ctx context.Context, r *repo, name, syncBranch string) (*branch, error) {
	b := &branch{repo: r, name: name, ref: "refs/heads/" + name}
	if _, err := r.git(ctx, "check-ref-format", b.ref); err != nil || strings.HasPrefix(name, "-") || name == "HEAD" || name == syncBranch {
		return nil, crumb.Errorf(crumb.Invalid, "work cannot land on a branch named %q", name)
	}
	out, err := r.gitIn(ctx, r.ws.Tree, "", "rev-parse", "HEAD", "--symbolic-full-name", "HEAD", "--")
	if err != nil {
		return nil, crumb.Errorf(crumb.Refused, "cannot run: the current branch has no commit to start from").WithHint("make one with git commit")
	}
	names := strings.Fields(out)
	b.start = names[1]
	if b.start == "HEAD" {
		b.start = names[0]
	}
	return b, nil
}

// tip returns no commit if the branch is not there yet. It asks no remote.
func (b *branch) tip(ctx context.Context) (commit, error) {
	if b.remote != "" {
		return b.resolve(ctx, b.tracking())
	}
	return b.resolve(ctx, b.ref)
}

// move takes the branch from one commit to another, or returns errMoved or a heldError.
// With a remote it calls push, which is to make the move there, or else pushes it alone.
func (b *branch) move(ctx context.Context, from, to commit, push func(*git.Move) error) error {
	if b.remote != "" {
		return b.moveRemote(ctx, from, to, push)
	}
	return b.moveLocal(ctx, from, to)
}

func (b *branch) moveLocal(ctx context.Context, from, to commit) error {
	out, err := b.git(ctx, "for-each-ref", "--format=%(refname) %(objectname) %(worktreepath)", b.ref)
	if err != nil {
		return err
	}
	at, checkout := "", ""
	if fields := strings.SplitN(out, " ", 3); fields[0] == b.ref {
		at, checkout = fields[1], fields[2]
	}
	switch {
	case at != from.id:
		return errMoved
	case b.isBeingRebased():
		return heldError(b.name + " is in a rebase")
	case strings.HasPrefix(filepath.Base(checkout), filepath.Base(b.worktreeGitDir(""))):
		err = b.takeFrom(ctx, filepath.Join(b.ws.WorktreeList(), filepath.Base(checkout)))
		if err == nil {
			return b.moveLocal(ctx, from, to)
		}
	case checkout != "":
		err = b.fastForward(ctx, checkout, to)
	default:
		_, err = b.git(ctx, "update-ref", "--create-reflog", "-m", "cr run", b.ref, to.id, from.id)
	}
	if err == nil {
		return nil
	}
	if now, _ := b.resolve(ctx, b.ref); now.id == to.id {
		return nil
	} else if now.id != from.id {
		return errMoved
	}
	return err
}

// isAheadOfUser reports whether the branch has work that the user's has not.
func (b *branch) isAheadOfUser(ctx context.Context) bool {
	ahead, _ := b.log(ctx, "--ignore-missing", "-1", b.ref, "^"+b.start) // it only decides on a hint
	return len(ahead) > 0
}
