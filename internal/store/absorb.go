package store

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/crumbs-tracker/crumbs/internal/codec"
	"github.com/crumbs-tracker/crumbs/internal/erase"
	"github.com/crumbs-tracker/crumbs/internal/event"
	"github.com/crumbs-tracker/crumbs/internal/jsonl"
)

// Absorb is the one way in which copies meet: under the lock, it appends the
// lines that the logs lack, and returns them. It masks what is erased in other.
func (s *Store) Absorb(ctx context.Context, other event.Batch) (added event.Batch, err error) {
	err = s.Append(ctx, func(*State) (event.Batch, error) {
		added, err = s.Missing(other)
		return added, err
	}, nil)
	if err == nil && new(erase.Set).Scan(added[event.Issues]) {
		err = s.Scrub(ctx)
	}
	return added, err
}

// Missing returns the lines of other that the logs lack, each once.
func (s *Store) Missing(other event.Batch) (missing event.Batch, err error) {
	erasures, err := s.Erasures()
	if err != nil {
		return missing, err
	}
	erasures.Scan(other[event.Issues])
	for log := range event.LogCount {
		if missing[log], err = missingUnder(erasures, log, s.Workspace().Log(log), other[log]); err != nil {
			break
		}
	}
	return missing, err
}

// Bind fixes what the lines that have no uid mean here, before they leave or
// others arrive, and reports whether there were any. See index.Bindings for shared.
func (s *Store) Bind(ctx context.Context, shared func(line string) bool) (bound bool, err error) {
	plan := func(state *State) (batch event.Batch, err error) {
		for _, binding := range state.Bindings(shared) {
			err = errors.Join(err, batch.Add(binding))
		}
		bound = !batch.Empty()
		return batch, err
	}
	// Most stores have none, and need no lock.
	err = s.Read(func(state *State) error {
		_, err := plan(state)
		return err
	})
	if err == nil && bound {
		err = s.Append(ctx, plan, nil)
	}
	return bound, err
}

// absorbFile appends to a log the whole lines of another file that it lacks and
// that keep accepts, and reports whether there were any. The caller holds the lock.
func absorbFile(from, to string, keep func(line []byte) bool) (bool, error) {
	var lines []byte
	err := jsonl.EachLine(from, func(line []byte) {
		if keep(line) {
			lines = append(append(lines, line...), '\n')
		}
	})
	if errors.Is(err, fs.ErrNotExist) {
		return false, nil
	} else if err != nil {
		return false, err
	}
	if lines, err = missingFrom(to, lines); err != nil {
		return false, err
	}
	if _, err := os.Stat(to); err == nil && lines == nil {
		return false, nil // a read-only copy of a clone must stay readable
	}
	return lines != nil, jsonl.Append(to, lines)
}

// missingFrom returns those of the lines that the log at path lacks, or nil.
func missingFrom(path string, lines []byte) ([]byte, error) {
	erasures, err := erasuresIn(filepath.Join(filepath.Dir(path), event.Issues.File()))
	if err != nil {
		return nil, err
	}
	erasures.Scan(lines)
	log := event.Deps
	for log.File() != filepath.Base(path) {
		log++
	}
	return missingUnder(erasures, log, path, lines)
}

// missingUnder takes a line for the same whether or not it has lost its erased text, and returns it without.
func missingUnder(erasures *erase.Set, log event.Log, path string, lines []byte) (missing []byte, err error) {
	erasures.Scrub(log, lines)
	wanted := map[string]struct{}{}
	for _, line := range (jsonl.Block{Data: lines}).Lines() {
		wanted[codec.Shared(line)] = struct{}{}
	}
	if len(wanted) == 0 {
		return nil, nil
	}
	err = jsonl.EachLine(path, func(line []byte) { delete(wanted, erasures.Apply(log, codec.Shared(line))) })
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	for _, line := range (jsonl.Block{Data: lines}).Lines() {
		if _, ok := wanted[codec.Shared(line)]; ok {
			delete(wanted, codec.Shared(line))
			missing = append(append(missing, line...), '\n')
		}
	}
	return missing, nil
}
