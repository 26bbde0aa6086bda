// Package foreign is what the formats of other tools and merge know of each other.
//
// A format yields a Source: all that its files say now, as events. It decides which
// issue each record is, and nothing else about the store. merge works out what the
// store lacks of a Source, and knows no format.
package foreign

import (
	"fmt"
	"iter"
	"path/filepath"

	"github.com/crumbs-tracker/crumbs/internal/codec"
	"github.com/crumbs-tracker/crumbs/internal/event"
	"github.com/crumbs-tracker/crumbs/internal/index"
	"github.com/crumbs-tracker/crumbs/internal/jsonl"
	"github.com/crumbs-tracker/crumbs/pkg/crumb"
)

// Source is all that another tracker holds now, as events.
type Source struct {
	// Format names the format in the report.
	Format string
	// Path is the file or folder that was read, as the report should name it.
	Path string
	// Batches hold one import line for each issue, with its edges, comments and
	// phase records. Import and edge lines leave their ids to event.Batch.Add:
	// that is how a later import tells them from edits made in Crumbs.
	Batches []event.Batch
	// Memories are the notes for the whole project, and any other records to carry. Like import lines, they have no id and no time.
	Memories []*event.MemoryEvent
	// NotIssues counts what is sound, but is no record.
	NotIssues int
	// LeftOut counts the records that could not be converted. Problems name them.
	LeftOut int
	// Repeated are the ids of the issues that came in several copies, of which the latest counts.
	Repeated []string
	// Program is the tracker's command.
	Program string
	// Problems say what could not be converted, each starting with its file.
	Problems []string
	// Latest is set if a record that differs from its last import, at the same time, is the later of the two.
	Latest bool
	// Peer is nil unless Crumbs exports to the tracker.
	Peer Peer
}

// Peer is a tracker that Crumbs exports to, so that a record may be an issue on its way back.
// Each method takes the issue that the store has, and the record as its import line.
type Peer interface {
	// Began reports whether the issue began as one of the tracker's records.
	Began(n *index.Node) bool
	// Exported returns the line after which the record left in an export, unless an import has come since.
	Exported(n *index.Node, record *event.Line) *event.Line
	// Echoes reports whether the record says nothing that the store did not: it is an export with no mark of one.
	Echoes(n *index.Node, record *event.Line) bool
	// Baselines returns what goes in before the record, or that it is an export which the tracker has not changed.
	Baselines(n *index.Node, record *event.Line) (baselines []Baseline, untouched bool)
}

// Baseline is an import line that says what a Peer was given, or a mutation that keeps one from changing the issue. It belongs straight after an order.
type Baseline struct {
	*event.IssueEvent
	After event.Time
}

// Project is what a converter may know of the project that it converts for.
type Project struct {
	*index.Index
	// Prefix starts new ids.
	Prefix string
}

// Converter makes a source. Some formats do not say which of the project's issues each record is.
type Converter interface {
	Convert(Project) (*Source, error)
}

// SelfContained is a Converter that needs nothing of the issues which a project reads in place.
type SelfContained interface {
	Converter
	SelfContained()
}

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

// Heads yields each line of the batches, with why it cannot be read. It uses one Head again and again.
func Heads(batches []event.Batch) iter.Seq2[*event.Head, error] {
	return func(yield func(*event.Head, error) bool) {
		decoder, h := new(event.Decoder), new(event.Head)
		for _, batch := range batches {
			for log := range event.LogCount {
				for _, raw := range (jsonl.Block{Data: batch[log]}).Lines() {
					err := decoder.Decode(log, codec.Shared(raw), h)
					if err != nil {
						err = fmt.Errorf("%w: %.120s", err, raw)
					}
					if !yield(h, err) {
						return
					}
				}
			}
		}
	}
}

// Load puts the source's lines in an index, for a converter to see what they would mean.
func (s *Source) Load(ix *index.Index) error {
	for h, err := range Heads(s.Batches) {
		if err != nil {
			return fmt.Errorf("a line %w", err)
		}
		ix.Add(h)
	}
	ix.Settle(0)
	return nil
}

// Shorten names a path from dir, if it is under it.
func Shorten(dir, path string) string {
	if rel, err := filepath.Rel(dir, path); err == nil && filepath.IsLocal(rel) {
		return rel
	}
	return path
}
