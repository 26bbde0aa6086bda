package store

import (
	"context"
	"errors"

	"github.com/crumbs-tracker/crumbs/internal/erase"
	"github.com/crumbs-tracker/crumbs/internal/event"
	"github.com/crumbs-tracker/crumbs/internal/union"
)

// Absorb is the one way in which copies meet: under the lock, it appends the
// lines that the logs lack, and returns them. It masks what is erased in other.
func (s *Store) Absorb(ctx context.Context, other event.Batch) (added event.Batch, err error) {
	err = s.Append(ctx, func(*State) (event.Batch, error) {
		erasures, err := s.Erasures()
		erasures.Scan(other[event.Issues])
		for log := event.Log(0); log < event.LogCount && err == nil; log++ {
			added[log], err = union.Missing(log, erasures, s.Workspace().SteadyLog(log), other[log])
		}
		return added, err
	}, nil)
	if err == nil && new(erase.Set).Scan(added[event.Issues]) {
		err = s.Scrub(ctx)
	}
	return added, err
}

// Bind fixes what the lines that have no uid mean here, before they leave or
// others arrive, and reports whether there were any. See index.Bindings for shared.
func (s *Store) Bind(ctx context.Context, shared func(line string) bool) (bound bool, err error) {
	draft := func(state *State) (batch event.Batch, err error) {
		for _, binding := range state.Bindings(shared) {
			err = errors.Join(err, batch.Add(binding))
		}
		bound = !batch.Empty()
		return batch, err
	}
	// Most stores have none, and need no lock.
	err = s.Read(func(state *State) error {
		_, err := draft(state)
		return err
	})
	if err == nil && bound {
		err = s.Append(ctx, draft, nil)
	}
	return bound, err
}
