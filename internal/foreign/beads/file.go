package beads

import (
	"fmt"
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

// Empty reports whether the file holds no record.
func (f *File) Empty() bool { return len(f.issues)+len(f.found.Memories) == 0 }

// SelfContained implements foreign.SelfContained: beads bring their own ids.
func (*File) SelfContained() {}

// Convert returns all the file's events. Its records get the uids that they have in the project.
func (f *File) Convert(project foreign.Project) (*foreign.Source, error) {
	for _, e := range f.issues {
		e.parse()
	}
	out := f.convert(f.issues, f.identify(project.Index))
	src := &foreign.Source{
		Format: Format, Program: "bd", Path: f.Path, Batches: out.Batches, Memories: out.Memories, NotIssues: out.NotIssues, Latest: f.Latest, Peer: peer{},
	}
	slices.SortStableFunc(out.Damage, func(a, b jsonl.Damage) int { return a.Number - b.Number })
	for _, d := range out.Damage {
		src.Problems = append(src.Problems, store.Damage{File: f.Path, Damage: d}.String())
		if !d.Served {
			src.LeftOut++
		}
	}
	for _, number := range out.Conflicts {
		src.Problems = append(src.Problems, fmt.Sprintf("%s:%d: has git's conflict markers; both sides were read", f.Path, number))
	}
	for _, e := range f.issues {
		switch first := f.byID[e.id][0]; {
		case e != first:
			src.Problems = append(src.Problems, fmt.Sprintf("%s:%d: the id %s is used twice: line %d is another issue, so this one is %[3]s-%.4[5]s and that one %[3]s-%.4[6]s",
				f.Path, e.number, e.id, first.number, e.uid, first.uid))
		case e.repeated:
			src.Repeated = append(src.Repeated, e.id)
		}
	}
	if out.RetryError != nil && !f.Empty() {
		src.Problems = append(src.Problems, store.Damage{File: f.retryPath, Damage: jsonl.Damage{Cause: out.RetryError}}.String())
	}
	return src, nil
}
