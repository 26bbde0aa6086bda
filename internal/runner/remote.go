package runner

import (
	"cmp"
	"context"
	"errors"
	"os"
	"path/filepath"
	"time"

	"github.com/crumbs-tracker/crumbs/internal/client/git"
	"github.com/crumbs-tracker/crumbs/pkg/crumb"
)

func (b *branch) tracking() string { return git.Tracking(b.remote, b.name) }

// overNetwork runs a git that may hang, and so ends with ctx.
func (b *branch) overNetwork(ctx context.Context, exchange func(context.Context) error) error {
	ctx, cancel := context.WithTimeout(ctx, 10*time.Minute)
	defer cancel()
	if err := exchange(ctx); err != nil {
		return crumb.Errorf(crumb.Failure, "cannot exchange %s with %s:\n%v", b.name, b.remote, err)
	}
	return nil
}

func (b *branch) fetch(ctx context.Context) (commit, error) {
	err := b.overNetwork(ctx, func(ctx context.Context) error {
		found, err := b.program.Fetch(ctx, b.remote, b.name)
		if !found && err == nil {
			_, err = b.git(ctx, "update-ref", "-d", b.tracking())
		}
		return err
	})
	if err != nil {
		return commit{}, err
	}
	return b.tip(ctx)
}

// current is tip, once the remote has been asked and has been given what only the local branch had.
func (b *branch) current(ctx context.Context) (commit, error) {
	if b.remote == "" {
		return b.tip(ctx)
	}
	for {
		before, beforeErr := b.tip(ctx)
		local, localErr := b.resolve(ctx, b.ref)
		tip, err := b.fetch(ctx)
		if err = cmp.Or(err, beforeErr, localErr); err != nil || local == tip {
			return tip, err
		}
		next := cmp.Or(tip, local)
		// What the remote once had, and has started afresh without, is not brought back.
		if isOwn := local.id != "" && tip.id != "" && !b.isAncestor(ctx, local, before); isOwn && !b.contains(ctx, tip, local) {
			next, err = b.combine(ctx, tip, local, b.remote+"/"+b.name, b.name)
		}
		if err == nil && next != tip {
			err = b.moveRemote(ctx, tip, next, nil)
		}
		if err == nil {
			_ = b.moveLocal(ctx, local, next) // if it is in use, it catches up later
		}
		if !errors.Is(err, errMoved) {
			return next, err
		}
	}
}

// uploadLarge does what Git LFS's pre-push hook would. Without it the remote would get only the pointers to large files.
func (b *branch) uploadLarge(ctx context.Context, to commit) error {
	if !b.hasLFS {
		return nil
	}
	if held, _ := os.ReadDir(filepath.Join(b.ws.GitDir, "lfs", "objects")); len(held) == 0 { // most clones have no such folder
		return nil
	}
	return b.overNetwork(ctx, func(ctx context.Context) error {
		_, err := b.program.Run(ctx, nil, "lfs", "push", b.remote, to.id)
		return err
	})
}

func (b *branch) moveRemote(ctx context.Context, from, to commit, push func(*git.Move) error) (err error) {
	if err := b.uploadLarge(ctx, to); err != nil {
		return err
	}
	move := &git.Move{Branch: b.name, From: from.id, To: to.id}
	if push != nil {
		err = push(move)
	} else {
		err = b.overNetwork(ctx, func(ctx context.Context) error { return b.program.Push(ctx, b.remote, *move) })
	}
	if err == nil {
		_, _ = b.git(ctx, "update-ref", b.tracking(), to.id) // or the next fetch does
		if local, _ := b.resolve(ctx, b.ref); local.id == "" || b.isAncestor(ctx, local, cmp.Or(from, to)) {
			_ = b.moveLocal(ctx, local, to) // if it is in use, it catches up later
		}
		return nil
	}
	// A push that won, although git said otherwise, is found out by pushing again.
	if now, fetchErr := b.fetch(ctx); fetchErr == nil && now != from && crumb.IsKind(err, crumb.Failure) && (push == nil || !b.isAncestor(ctx, to, now)) {
		return errMoved
	}
	return err
}
