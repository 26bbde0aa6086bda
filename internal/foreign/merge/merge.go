// Package merge brings events that were converted from another format into a store.
//
// An import can be run again at any time. It adds only what changed in its
// source, keeps edits made in Crumbs, and depends on no clock, so clones that
// import the same files write the same lines. It never changes the source.
package merge

import (
	"context"
	"fmt"
	"strings"

	"github.com/crumbs-tracker/crumbs/internal/event"
	"github.com/crumbs-tracker/crumbs/internal/index"
	"github.com/crumbs-tracker/crumbs/internal/store"
	"github.com/crumbs-tracker/crumbs/internal/workspace"
	"github.com/crumbs-tracker/crumbs/pkg/crumb"
)

// Source is all that another tracker holds now, as events.
type Source struct {
	// Format is what the issues' uids were hashed with, such as "beads".
	Format string
	// Path is the file or folder that was read, as the report should name it.
	Path string
	// Batches hold one import line for each issue, with its edges, comments and
	// phase records. Import and edge lines leave their ids to event.Batch.Add:
	// that is how a later import tells them from edits made in Crumbs.
	Batches []event.Batch
	// NotIssues counts the well-formed records that are not issues.
	NotIssues int
	// Problems say what could not be converted, each starting with its file.
	Problems []string
	// Latest is the user's word that this is no old copy, for the records whose times cannot tell.
	Latest bool
}

// Counts are numbers of records.
type Counts struct {
	Issues       int `json:"issues"`
	Dependencies int `json:"dependencies"`
	Comments     int `json:"comments"`
	PhaseRecords int `json:"phase_records"`
}

// Report says what an import did, or in a dry run what it would do.
type Report struct {
	Format string `json:"format"`
	Source string `json:"source"`
	Store  string `json:"store"`
	Prefix string `json:"prefix"`
	DryRun bool   `json:"dry_run"`
	// Created is whether the import started the store.
	Created bool `json:"created"`
	// Found is what the source holds, and Added is what the store lacked.
	Found               Counts `json:"found"`
	Added               Counts `json:"added"`
	UpdatedIssues       int    `json:"updated_issues"`
	RemovedDependencies int    `json:"removed_dependencies"`
	// Outdated are the ids of the issues of which the store has a later version than the source.
	Outdated []string `json:"outdated"`
	// Undecided are those that differ at the same time, and look like an old copy. Source.Latest takes them.
	Undecided []string `json:"undecided"`
	NotIssues int      `json:"not_issues"`
	// FreedHierarchy says why the import set "hierarchy: free", if it did.
	FreedHierarchy *string  `json:"freed_hierarchy"`
	Problems       []string `json:"problems"`
}

// Options say how to import.
type Options struct {
	DryRun bool
	// Config is that of a new store. With no prefix, the source's ids give one.
	Config workspace.Config
}

// Converter makes a source. Some formats do not say which of the project's issues each record is.
type Converter interface {
	Convert(Project) (*Source, error)
}

// ConverterFunc is a function as a Converter.
type ConverterFunc func(Project) (*Source, error)

// Convert calls f.
func (f ConverterFunc) Convert(project Project) (*Source, error) { return f(project) }

func planFor(ix *index.Index, src *Source) (*plan, error) {
	records := readRecords(src)
	if len(records.all) == 0 && len(src.Problems) > 0 {
		return nil, crumb.Errorf(crumb.Failure, "no issue in %s can be read:\n%s", src.Path, strings.Join(src.Problems[:min(len(src.Problems), 5)], "\n")).
			WithHint("check that it is in the %s format; nothing was imported", src.Format)
	}
	return newPlan(ix, src, records), nil
}

// Run imports what convert makes, and starts the store if there is none.
// It converts under the write lock, so that no other writer takes an id that the converter chose.
func Run(ctx context.Context, st *store.Store, convert Converter, options Options) (*Report, error) {
	ws := st.Workspace()
	if !ws.HasStore() {
		src, err := Preview(st, convert)
		if err != nil {
			return nil, err
		}
		p, err := planFor(index.New(0), src)
		if err != nil {
			return nil, err
		}
		config := options.Config
		if config.Prefix == "" {
			config.Prefix = commonPrefix(p.records.all, ws.DefaultConfig().Prefix)
		}
		p.adapt(&config)
		p.Store, p.DryRun, p.Created = ws.Dir(), options.DryRun, true
		if options.DryRun {
			return &p.Report, nil
		}
		if created, err := create(ws, config, p.lines()); created || err != nil {
			return &p.Report, err
		}
	}
	var p *plan
	prepare := func(state *store.State) (event.Batch, error) {
		src, err := convert.Convert(Project{state.Index, state.Config.Prefix})
		if err == nil {
			p, err = planFor(state.Index, src)
		}
		if err != nil {
			return event.Batch{}, err
		}
		p.Store, p.DryRun = ws.Dir(), options.DryRun
		config := state.Config
		p.adapt(&config)
		return p.lines(), nil
	}
	var err error
	if options.DryRun {
		err = st.Read(func(state *store.State) error {
			_, err := prepare(state)
			return err
		})
	} else {
		err = st.Append(ctx, prepare, nil)
	}
	if err != nil {
		return nil, err
	}
	// The setting follows the lines, so that an import which is refused has changed nothing.
	if p.FreedHierarchy != nil && !options.DryRun {
		if err := freeHierarchy(ws); err != nil {
			p.Problems = append(p.Problems, fmt.Sprintf("%s: set hierarchy: free by hand, because %s and the file cannot be changed (%v)", ws.ConfigPath(), *p.FreedHierarchy, err))
			p.FreedHierarchy = nil
		}
	}
	return &p.Report, nil
}

// Pending returns the uid of an issue that importing the source would change, or "".
func Pending(ix *index.Index, src *Source) string {
	if taken := newPlan(ix, src, readRecords(src)).taken; len(taken) > 0 {
		return taken[0].Issue.UID
	}
	return ""
}

// commonPrefix returns the prefix that most ids have.
func commonPrefix(records []*record, fallback string) string {
	counts := map[string]int{}
	best := ""
	for _, r := range records {
		root, _, _ := strings.Cut(r.Issue.ID, ".")
		if i := strings.LastIndexByte(root, '-'); i > 0 {
			if counts[root[:i]]++; counts[root[:i]] > counts[best] {
				best = root[:i]
			}
		}
	}
	if workspace.CheckID("prefix", best) != nil {
		return fallback
	}
	return best
}
