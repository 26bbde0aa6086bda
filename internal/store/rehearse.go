package store

import (
	"context"
	"slices"

	"github.com/crumbs-tracker/crumbs/internal/event"
	"github.com/crumbs-tracker/crumbs/internal/index"
	"github.com/crumbs-tracker/crumbs/internal/jsonl"
	"github.com/crumbs-tracker/crumbs/internal/memory"
)

// Rehearse is Write on an index of its own, which is then thrown away. That costs
// a load of the logs, and gives the very answer that the write would.
func (s *Store) Rehearse(_ context.Context, actor, _ string, draft func(*Tx) error, answer func(*Outcome) error) error {
	var state State
	if err := s.Read(func(now *State) error { state = *now; return nil }); err != nil {
		return err
	} else if state.InPlace {
		return errInPlace()
	}
	defer memory.Burst()()
	source := newLogs(s.Workspace())
	state.Index, state.Writing, state.lock = index.New(source.Size()), true, nil // it is in nobody's way
	if err := source.Update(state.Index); err != nil {
		return err
	}
	state.Settle(event.At(state.Now))
	tx := NewTx(&state, actor, "")
	if err := draft(tx); err != nil {
		return err
	}
	batch, err := tx.Encode()
	if err != nil {
		return err
	}
	for log := range event.LogCount {
		source.loader.Load(log, slices.Values([]jsonl.Block{{Data: batch[log]}}), state.Index)
	}
	outcome := Outcome{State: &state, Delta: state.Settle(event.At(state.Now)), DryRun: true}
	outcome.Written, err = tx.written()
	if err != nil {
		return err
	}
	return answer(&outcome)
}
