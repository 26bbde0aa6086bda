package importer

import (
	"github.com/crumbs-tracker/crumbs/internal/event"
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
