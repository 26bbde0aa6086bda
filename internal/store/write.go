package store

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"syscall"

	"github.com/crumbs-tracker/crumbs/internal/event"
	"github.com/crumbs-tracker/crumbs/internal/index"
	"github.com/crumbs-tracker/crumbs/internal/jsonl"
	"github.com/crumbs-tracker/crumbs/internal/request"
	"github.com/crumbs-tracker/crumbs/pkg/crumb"
)

// Append is the one write path. With every other writer locked out, it asks
// draft for lines to add to the current state, makes them durable, and calls
// done, if that is not nil, with the new state and how it differs. A log whose
// lines are empty but not nil is made durable as it is. A write whose caller has given up is dropped.
func (s *Store) Append(ctx context.Context, draft func(*State) (event.Batch, error), done func(*State, index.Delta) error) error {
	return s.withLock(ctx, func() error { return s.append(ctx, draft, done) })
}

func (s *Store) append(ctx context.Context, draft func(*State) (event.Batch, error), done func(*State, index.Delta) error) error {
	defer s.visit(true)()
	var (
		batch event.Batch
		paths [event.LogCount]string
	)
	err := s.read(locked, func(state *State) (err error) {
		if state.InPlace {
			return errInPlace()
		}
		batch, err = draft(state)
		for log := range event.LogCount {
			if batch[log] != nil {
				paths[log] = s.copies.Safest(log)
			}
		}
		// Last of all, and under the lock: a caller that gives up after this takes the lock to learn the outcome.
		return cmp.Or(err, request.Abandoned(ctx))
	})
	if err != nil {
		return err
	}
	if s.cache.file != nil { // then no other goroutine has the source, and it is the logs
		s.cache.before = new(s.source.(*logs).ends())
	}
	var delta index.Delta
	s.collect(&delta)
	defer s.collect(nil)
	if log, err := jsonl.AppendAll(paths[:], batch[:]); err != nil {
		return s.writeError(event.Log(log), err)
	}
	if done == nil {
		return s.gather(locked) // a log that this write made needs its spare
	}
	return s.read(locked, func(state *State) error { return done(state, delta) })
}

func errInPlace() error {
	return crumb.Errorf(crumb.Refused, "this project's issues are in .beads, which Crumbs reads but never writes").
		WithHint("copy them into a store of its own with: cr import-beads")
}

func (s *Store) collect(into *index.Delta) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.pending = into
}

func (s *Store) writeError(log event.Log, err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = fmt.Errorf("%s: %w", pathErr.Op, pathErr.Err)
	}
	failure := crumb.Errorf(crumb.Failure, "cannot write %s (%v)", s.Workspace().Log(log), err)
	switch {
	case errors.Is(err, syscall.ENOSPC), errors.Is(err, syscall.EDQUOT), errors.Is(err, syscall.EFBIG):
		return failure.WithHint("free some disk space and run the command again")
	case errors.Is(err, fs.ErrPermission), errors.Is(err, syscall.EROFS):
		return failure.WithHint("have %s and its logs made writable, in a sandbox by its settings; until then, put the change in your answer for someone outside to make",
			filepath.Dir(s.Workspace().Log(log)))
	}
	return failure
}
