package merge

import (
	"fmt"

	"github.com/crumbs-tracker/crumbs/internal/codec"
	"github.com/crumbs-tracker/crumbs/internal/event"
	"github.com/crumbs-tracker/crumbs/internal/index"
	"github.com/crumbs-tracker/crumbs/internal/jsonl"
	"github.com/crumbs-tracker/crumbs/pkg/crumb"
)

// Add puts an import line into the source, with an edge to each issue that
// blocks it, or else nothing. The edges' time must be the same in every run: a
// later one would bring back an edge that was removed in Crumbs.
func (s *Source) Add(issue *event.IssueEvent, blockers []event.Ref, edgesAt event.Time) error {
	const batchSize = 256 << 10 // batches are read back side by side
	if len(s.Batches) == 0 || len(s.Batches[len(s.Batches)-1][event.Issues]) > batchSize {
		s.Batches = append(s.Batches, event.Batch{})
	}
	batch, seen := s.Batches[len(s.Batches)-1], make(map[event.Ref]bool, len(blockers))
	for _, to := range blockers {
		if seen[to] {
			continue
		}
		edge := event.NewEdgeEvent(event.Ref{ID: issue.ID, UID: issue.UID}, to, crumb.Blocks)
		seen[to], edge.CreatedAt, edge.Actor = true, edgesAt, issue.Actor
		if err := batch.Add(edge); err != nil {
			return err
		}
	}
	if err := batch.Add(issue); err != nil {
		return err
	}
	s.Batches[len(s.Batches)-1] = batch
	return nil
}

// Load puts the source's lines in an index, for a converter to see what they would mean.
func (s *Source) Load(ix *index.Index) error {
	var (
		decoder event.Decoder
		h       event.Head
	)
	for _, batch := range s.Batches {
		for log := range event.LogCount {
			for _, raw := range (jsonl.Block{Data: batch[log]}).Lines() {
				if err := decoder.Decode(log, codec.Shared(raw), &h); err != nil {
					return fmt.Errorf("a line %w", err)
				}
				ix.Add(&h)
			}
		}
	}
	ix.Settle(0)
	return nil
}
