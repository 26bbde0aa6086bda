package store

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"
	"time"

	"github.com/gofrs/flock"

	"github.com/crumbs-tracker/crumbs/internal/event"
	"github.com/crumbs-tracker/crumbs/internal/jsonl"
	"github.com/crumbs-tracker/crumbs/internal/workspace"
	"github.com/crumbs-tracker/crumbs/pkg/crumb"
)

// lockPatience is far longer than any write, so it runs out only if the holder is stopped.
const lockPatience = 2 * time.Minute

// withLock calls do with every other writer kept out, in this process and in others.
//
// The locks are on folders, because git clean can delete a lock file while it
// is held. The git directory outlives even the store's own folder, which is
// locked as well for writers that opened the store before git init ran.
func (s *Store) withLock(ctx context.Context, do func() error) error {
	select {
	case s.writing <- struct{}{}:
		defer func() { <-s.writing }()
	case <-ctx.Done():
		return ctx.Err()
	}
	ws := s.Workspace()
	for _, dir := range []string{ws.GitDir, ws.Dir()} {
		if dir == "" {
			continue
		}
		// O_NONBLOCK means nothing to flock, and saves the four calls with which Go would set it and take it back.
		l := flock.New(dir, flock.SetFlag(os.O_RDONLY|syscall.O_NONBLOCK))
		if err := acquire(ctx, l); err == nil {
			defer l.Close()
		} else if !errors.Is(err, fs.ErrNotExist) {
			return fmt.Errorf("cannot lock %s: %w", dir, err)
		}
	}
	l, err := lockOtherHosts(ctx, ws)
	if err != nil {
		return err
	} else if l != nil {
		defer l.Close()
	}
	return do()
}

// lockOtherHosts keeps out the writers on other hosts of a network file system,
// where a lock on a folder holds for one host only. That takes a file that is
// open for writing. It returns nil if none can be, and the folders' locks are enough.
func lockOtherHosts(ctx context.Context, ws *workspace.Workspace) (*flock.Flock, error) {
	l := flock.New(filepath.Join(ws.Private(), "write.lock"), flock.SetFlag(os.O_CREATE|os.O_RDWR), flock.SetPermissions(0o666))
	err := acquire(ctx, l)
	if errors.Is(err, fs.ErrNotExist) {
		if !ws.HasStore() {
			return nil, nil
		}
		if err = ws.MakePrivate(); err == nil {
			err = acquire(ctx, l)
		}
	}
	_, unopened := errors.AsType[*fs.PathError](err)
	switch remote := onNFS(ws.Root); {
	case err == nil && remote:
		// NFS answers stat from a cache, and asks the server when a file is opened.
		for log := range event.LogCount {
			jsonl.Writable(ws.Log(log))
		}
	case unopened && !remote:
		return nil, nil
	case err != nil && remote:
		return nil, crumb.Errorf(crumb.Failure, "cannot lock %s, and on NFS nothing else keeps out the writers on other hosts: %v", l.Path(), err).
			WithHint("have that file made writable and the mount's locking turned on, or work in a clone on a local disk")
	case err != nil:
		return nil, fmt.Errorf("cannot lock %s: %w", l.Path(), err)
	}
	return l, nil
}

// acquire waits in the kernel, which hands the lock over at once where polling would not.
func acquire(ctx context.Context, l *flock.Flock) error {
	if ok, err := l.TryLock(); ok || err != nil {
		return err
	}
	ctx, cancel := context.WithTimeoutCause(ctx, lockPatience,
		crumb.Errorf(crumb.Failure, "another process has held it for %v", lockPatience).WithHint("look for a stopped cr or crumbsd"))
	defer cancel()
	got := make(chan error)
	go func() {
		select {
		case got <- l.Lock():
		case <-ctx.Done():
			_ = l.Close() // nobody is waiting for it any more
		}
	}()
	select {
	case err := <-got:
		return err
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}
