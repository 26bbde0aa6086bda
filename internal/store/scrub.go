package store

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"

	"github.com/crumbs-tracker/crumbs/internal/codec"
	"github.com/crumbs-tracker/crumbs/internal/erase"
	"github.com/crumbs-tracker/crumbs/internal/event"
	"github.com/crumbs-tracker/crumbs/internal/jsonl"
	"github.com/crumbs-tracker/crumbs/internal/union"
	"github.com/crumbs-tracker/crumbs/pkg/crumb"
)

// Erasures reads the erasures that the logs hold. It does not load the index.
func (s *Store) Erasures() (*erase.Set, error) {
	return union.Erasures(s.Workspace().SteadyLog(event.Issues))
}

// Unscrubbed returns the logs that still hold erased text.
func (s *Store) Unscrubbed() (logs []event.Log, err error) {
	erasures, err := s.Erasures()
	if err != nil || erasures.Empty() {
		return nil, err
	}
	for log := range event.LogCount {
		if data, _ := os.ReadFile(s.Workspace().SteadyLog(log)); erasures.Scrub(log, data) { // a log may be missing
			logs = append(logs, log)
		}
	}
	return logs, nil
}

// SideFiles returns the files, logs aside, in which this machine keeps text of the tracker's.
func (s *Store) SideFiles() []string {
	paths := []string{s.side.Path, s.Workspace().Socket().LogPath()}
	for _, folder := range append(s.Outputs().folders, s.RunFiles().transcripts()) {
		entries, _ := os.ReadDir(folder) // most clones have none
		for _, entry := range entries {
			if entry.Type().IsRegular() {
				paths = append(paths, filepath.Join(folder, entry.Name()))
			}
		}
	}
	return paths
}

// Scrub overwrites erased text in every file of this machine that has it. What
// is not an event, such as a damaged line, loses the given pieces of text too.
func (s *Store) Scrub(ctx context.Context, pieces ...string) error {
	return s.withLock(ctx, func() error {
		// A cache has hashes that could confirm a guess. If it cannot be removed, it has no text but that of a source of imports.
		defer s.Workspace().RemoveCache() //nolint:errcheck // as above
		if err := s.scrub(pieces); err != nil {
			return crumb.Errorf(crumb.Failure, "the erasure is recorded, but a file may still have the text: %v", err).
				WithHint("make that file and its folder writable, and erase the text again")
		}
		return nil
	})
}

func (s *Store) scrub(pieces []string) error {
	erasures, err := s.Erasures()
	if err != nil {
		return err
	}
	var errs []error
	for log := range event.LogCount {
		data, _ := os.ReadFile(s.Workspace().SteadyLog(log)) // overwriting it reports the error
		for _, line := range (jsonl.Block{Data: data}).Lines() {
			exposed, whole := erasures.Exposed(log, codec.Shared(line))
			pieces = append(pieces, exposed...)
			if whole != "" {
				errs = append(errs, s.dropPrinted(log, line, whole))
			}
		}
	}
	var spellings []string
	for _, piece := range slices.Compact(slices.Sorted(slices.Values(pieces))) {
		spellings = append(spellings, erase.Spellings(piece)...)
	}
	blot := func(text []byte) {
		for at := range erase.Matches(string(text), spellings) {
			erase.Blot(text[at[0]:at[1]])
		}
	}
	// The logs go last: until then, a scrub that follows a crash can still tell from them what to look for.
	for _, path := range s.SideFiles() {
		errs = append(errs, jsonl.Overwrite(path, func(content []byte) {
			for log := range event.LogCount {
				erasures.Scrub(log, content)
			}
			blot(content)
		}))
	}
	for log := range event.LogCount {
		for _, path := range s.Workspace().LogCopies(log) {
			errs = append(errs, jsonl.Overwrite(path, func(content []byte) {
				erasures.Scrub(log, content)
				for _, line := range (jsonl.Block{Data: content}).Lines() {
					if erase.Mentions(codec.Shared(line), spellings) && codec.Check(line) != nil {
						blot(line)
					}
				}
			}))
		}
	}
	return errors.Join(errs...)
}

// dropPrinted deletes what commands and agents printed for a line whose issue is erased whole.
func (s *Store) dropPrinted(log event.Log, line []byte, id string) error {
	var h event.Head
	_ = new(event.Decoder).Decode(log, codec.Shared(line), &h) // it names its issue as far as it can
	return errors.Join(s.Outputs().Drop(id), s.Outputs().Drop(event.PhasePrefix+id), s.RunFiles().DropTranscript(h.Issue.UID))
}
