package store

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/crumbs-tracker/crumbs/internal/event"
	"github.com/crumbs-tracker/crumbs/internal/jsonl"
	"github.com/crumbs-tracker/crumbs/internal/request"
	"github.com/crumbs-tracker/crumbs/internal/workspace"
	"github.com/crumbs-tracker/crumbs/pkg/crumb"
)

const (
	// SideFile is the file in the store's folder that holds the damaged lines that the user has been told about.
	SideFile = "damaged.txt"
	// maxWarnings is how many damaged lines every command names. Doctor names all.
	maxWarnings = 5
	// tornGrace is how long a last line may stay unfinished before it counts as damage.
	tornGrace = 2 * time.Second
)

// Damage is a line that does not count as its writer meant it to.
type Damage struct {
	// File is relative to the project.
	File string
	jsonl.Damage
	// TornAt is when the file was last written, if the line is its unfinished last.
	TornAt time.Time
	// Aside is set when the fault does not show that the issues' file is unreadable.
	Aside bool
}

func (d Damage) String() string {
	switch {
	case d.Number == 0:
		return fmt.Sprintf("%s: skipped a file that %v", d.File, d.Cause)
	case d.Served:
		return fmt.Sprintf("%s:%d: read a line that %v", d.File, d.Number, d.Cause)
	default:
		return fmt.Sprintf("%s:%d: skipped a line that %v", d.File, d.Number, d.Cause)
	}
}

// assess collects the damage and words the warnings. It fails if the issues'
// file has lines and not one could be read, which must not look like an empty project.
func (s *Store) assess() error {
	s.damage = s.source.Damage()
	for _, stray := range s.state.Strays() {
		cause := fmt.Errorf("is about %s, which no line creates with a title", stray.IssueID)
		if stray.Contested {
			cause = fmt.Errorf("has no uid, and several issues have the id %s", stray.IssueID)
		}
		s.damage = append(s.damage, Damage{
			File: workspace.LogName(stray.Kind.Log()), Aside: stray.Kind.Log() != event.Issues,
			Damage: jsonl.Damage{Number: int(stray.Number), Line: stray.Raw, Cause: cause},
		})
	}
	s.state.Warnings, s.recheckAt = s.state.Config.Warnings(), time.Time{}
	if len(s.damage) == 0 {
		return nil
	}
	s.dropAcknowledged()
	loud, now := 0, time.Now()
	for _, d := range s.damage {
		if due := d.TornAt.Add(tornGrace); due.After(now) && !d.TornAt.After(now) {
			s.recheckAt = due
			continue
		}
		if loud < maxWarnings {
			s.state.Warnings = append(s.state.Warnings, crumb.Warning{Message: d.String()})
		}
		loud++
	}
	if loud > maxWarnings {
		s.state.Warnings = append(s.state.Warnings, crumb.Warning{Message: fmt.Sprintf("and %d more", loud-maxWarnings)})
	}
	if loud > 0 {
		s.state.Warnings[len(s.state.Warnings)-1].Hint = "see all damaged lines with: cr doctor"
	}
	return s.checkReadable()
}

func (s *Store) checkReadable() error {
	if s.state.Size() > 0 {
		return nil
	}
	for range s.state.All() { // all may be deleted
		return nil
	}
	for _, d := range s.damage {
		// A file whose lines end in a bare CR is one unfinished line, but no write in progress.
		torn := !d.TornAt.IsZero() && !strings.Contains(d.Line, "}\r{")
		if !d.Aside && !torn && (s.state.InPlace || d.File == workspace.LogName(event.Issues)) {
			return crumb.Errorf(crumb.Failure, "no issue in %s can be read: line %d %v", d.File, d.Number, d.Cause).
				WithHint("it must hold one JSON object a line; see all damaged lines with: cr doctor")
		}
	}
	return nil
}

func (s *Store) dropAcknowledged() {
	_, _ = s.side.Note() // a side file that cannot be read acknowledges nothing
	data, _ := os.ReadFile(s.side.Path)
	known := map[string]bool{}
	for line := range strings.Lines(string(data)) {
		known[strings.TrimSpace(line)] = true
	}
	s.damage = slices.DeleteFunc(slices.Clone(s.damage), func(d Damage) bool { return known[strings.TrimSpace(d.Line)] })
	slices.SortStableFunc(s.damage, func(a, b Damage) int { return cmp.Or(strings.Compare(a.File, b.File), a.Number-b.Number) })
}

// warningsFresh reports whether assess would say now what it last said.
func (s *Store) warningsFresh() bool {
	return len(s.damage) == 0 || s.side.Fresh() && (s.recheckAt.IsZero() || time.Now().Before(s.recheckAt))
}

// Damage returns every damaged line that has not been set aside, and why the
// store cannot be served, if it cannot.
func (s *Store) Damage() ([]Damage, error) { return s.currentDamage(unlocked) }

func (s *Store) currentDamage(haveLock bool) ([]Damage, error) {
	s.refresh(haveLock)
	s.mu.RLock()
	defer s.mu.RUnlock()
	return s.damage, s.err
}

// SetAside copies the damaged lines to the side file, which ends the warnings
// about them. The logs stay as they are. It returns how many there were.
func (s *Store) SetAside(ctx context.Context) (count int, err error) {
	err = s.withLock(ctx, func() error {
		damage, _ := s.currentDamage(locked) // an unreadable store is what this is for
		var lines []byte
		for _, d := range damage {
			lines = append(append(lines, d.Line...), '\n')
		}
		if err := request.Abandoned(ctx); err != nil || len(lines) == 0 {
			return err
		}
		count = len(damage)
		return jsonl.Append(s.side.Path, lines)
	})
	return count, err
}
