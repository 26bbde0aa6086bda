package beads

import (
	"slices"

	"github.com/crumbs-tracker/crumbs/internal/foreign"
	"github.com/crumbs-tracker/crumbs/internal/jsonl"
	"github.com/crumbs-tracker/crumbs/internal/store"
)

// File is a beads file that has been read.
type File struct {
	// Path is the file as the report names it.
	Path string
	// Latest is the user's word that this is no old copy. bd changes labels and edges without a new time.
	Latest    bool
	retryPath string
	// issues are the lines that count, and byID has them by id, oldest issue first.
	issues []*entry
	byID   map[string][]*entry
	found  Conversion
}

// Read reads a source, to be imported. The report names files relative to root, if they are under it.
func Read(src Source, root string) (*File, error) {
	f, err := new(Converter).open(src)
	if err != nil {
		return nil, err
	}
	f.Path, f.retryPath = foreign.Shorten(root, src.Issues), foreign.Shorten(root, src.Retry)
	return f, nil
}

// Empty reports whether the file holds no issue.
func (f *File) Empty() bool { return len(f.issues) == 0 }

// SelfContained implements foreign.SelfContained: beads bring their own ids.
func (*File) SelfContained() {}

// Convert returns all the file's events. Its records get the uids that they have in the project.
func (f *File) Convert(project foreign.Project) (*foreign.Source, error) {
	for _, e := range f.issues {
		e.parse()
	}
	out := f.convert(f.issues, f.identify(project.Index))
	src := &foreign.Source{Format: Format, Path: f.Path, Batches: out.Batches, NotIssues: out.NotIssues, Latest: f.Latest, Peer: peer{}}
	slices.SortStableFunc(out.Damage, func(a, b jsonl.Damage) int { return a.Number - b.Number })
	for _, d := range out.Damage {
		src.Problems = append(src.Problems, store.Damage{File: f.Path, Damage: d}.String())
	}
	if out.RetryError != nil && !f.Empty() {
		src.Problems = append(src.Problems, store.Damage{File: f.retryPath, Damage: jsonl.Damage{Cause: out.RetryError}}.String())
	}
	return src, nil
}
