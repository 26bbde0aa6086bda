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
	"github.com/crumbs-tracker/crumbs/internal/foreign"
	"github.com/crumbs-tracker/crumbs/internal/index"
	"github.com/crumbs-tracker/crumbs/internal/store"
	"github.com/crumbs-tracker/crumbs/internal/workspace"
	"github.com/crumbs-tracker/crumbs/pkg/crumb"
)

// Counts are numbers of records.
type Counts struct {
	Issues       int `json:"issues"`
	Dependencies int `json:"dependencies"`
	Comments     int `json:"comments"`
	PhaseRecords int `json:"phase_records"`
	Memories     int `json:"memories,omitempty"`
	// OtherRecords are neither issues nor memories. They are carried for the export.
	OtherRecords int `json:"other_records,omitempty"`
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
	// Repeated are those that the source has several copies of.
	Repeated  []string `json:"repeated"`
	NotIssues int      `json:"not_issues"`
	// LeftOut counts the records that could not be converted, which Problems name.
	LeftOut int `json:"left_out"`
	// FreedHierarchy says why the import set "hierarchy: free", if it did.
	FreedHierarchy *string  `json:"freed_hierarchy"`
	Problems       []string `json:"problems"`
	// Instructions are the places, as FILE:LINE, that still tell agents to run Program. Only a first import looks.
	Instructions []string `json:"instructions"`
	Program      string   `json:"-"`
}

// Changes reports whether the import adds any line.
func (r *Report) Changes() bool {
	return r.Added != Counts{} || r.UpdatedIssues+r.RemovedDependencies > 0
}

// Options say how to import.
type Options struct {
	DryRun bool
	// Config is that of a new store. With no prefix, the source's ids give one.
	Config workspace.Config
}

func projectOf(state *store.State) foreign.Project {
	return foreign.Project{Index: state.Index, Prefix: state.Config.Prefix}
}

// Preview converts for a project that may have no store yet, and locks nothing.
func Preview(st *store.Store, convert foreign.Converter) (src *foreign.Source, err error) {
	ws, ran := st.Workspace(), false
	if _, alone := convert.(foreign.SelfContained); !alone || ws.HasStore() {
		err = st.Read(func(state *store.State) (err error) {
			ran = true
			project := projectOf(state)
			if state.InPlace {
				project.Prefix = commonPrefix(index.Take(state.Select(index.Query{}, false), 100), project.Prefix)
			}
			src, err = convert.Convert(project)
			return err
		})
	}
	if !ran && !ws.HasStore() {
		return convert.Convert(foreign.Project{Index: index.New(0), Prefix: ws.DefaultConfig().Prefix})
	}
	return src, err
}

func prepare(ix *index.Index, src *foreign.Source) (*draft, error) {
	records := readRecords(src)
	if len(records.all)+len(src.Memories) == 0 && len(src.Problems) > 0 {
		return nil, crumb.Errorf(crumb.Failure, "no issue in %s can be read:\n%s", src.Path, strings.Join(src.Problems[:min(len(src.Problems), 5)], "\n")).
			WithHint("check that it is in the %s format; nothing was imported", src.Format)
	}
	d := newDraft(ix, src, records)
	return d, d.err
}

// Compare reports how a source differs from the project's issues, even from those that it reads in place.
func Compare(st *store.Store, convert foreign.Converter) (report *Report, err error) {
	err = st.Read(func(state *store.State) error {
		d, err := draftFor(state, convert)
		if err != nil {
			return err
		}
		report = &d.Report
		return d.err
	})
	return report, err
}

func draftFor(state *store.State, convert foreign.Converter) (*draft, error) {
	src, err := convert.Convert(projectOf(state))
	if err != nil {
		return nil, err
	}
	return newDraft(state.Index, src, readRecords(src)), nil
}

// Run imports what convert makes, and starts the store if there is none.
// It converts under the write lock, so that no other writer takes an id that the converter chose.
func Run(ctx context.Context, st *store.Store, convert foreign.Converter, options Options) (*Report, error) {
	ws := st.Workspace()
	if !ws.HasStore() {
		src, err := Preview(st, convert)
		if err != nil {
			return nil, err
		}
		d, err := prepare(index.New(0), src)
		if err != nil {
			return nil, err
		}
		config := options.Config
		if config.Prefix == "" {
			config.Prefix = commonPrefix(d.records.all, ws.DefaultConfig().Prefix)
		}
		d.adapt(&config)
		d.Store, d.DryRun, d.Created = ws.Dir(), options.DryRun, true
		if options.DryRun {
			return &d.Report, nil
		}
		if created, err := create(ws, config, d.lines()); created || err != nil {
			return &d.Report, err
		}
	}
	var d *draft
	lines := func(state *store.State) (event.Batch, error) {
		src, err := convert.Convert(projectOf(state))
		if err == nil {
			d, err = prepare(state.Index, src)
		}
		if err != nil {
			return event.Batch{}, err
		}
		d.Store, d.DryRun = ws.Dir(), options.DryRun
		d.adapt(new(state.Config))
		return d.lines(), nil
	}
	var err error
	if options.DryRun {
		err = st.Read(func(state *store.State) error {
			_, err := lines(state)
			return err
		})
	} else {
		err = st.Append(ctx, lines, nil)
	}
	if err != nil {
		return nil, err
	}
	// The setting follows the lines, so that an import which is refused has changed nothing.
	if d.FreedHierarchy != nil && !options.DryRun {
		if err := freeHierarchy(ws); err != nil {
			d.Problems = append(d.Problems, fmt.Sprintf("%s: set hierarchy: free by hand, because %s and the file cannot be changed (%v)", ws.ConfigPath(), *d.FreedHierarchy, err))
			d.FreedHierarchy = nil
		}
	}
	return &d.Report, nil
}

// commonPrefix returns the prefix that most ids have.
func commonPrefix[T interface{ Ref() event.Ref }](issues []T, fallback string) string {
	counts := map[string]int{}
	best := ""
	for _, issue := range issues {
		root, _, _ := strings.Cut(issue.Ref().ID, ".")
		if i := strings.LastIndexByte(root, '-'); i > 0 {
			counts[root[:i]]++
			if counts[root[:i]] > counts[best] {
				best = root[:i]
			}
		}
	}
	if workspace.CheckID("prefix", best) != nil {
		return fallback
	}
	return best
}
