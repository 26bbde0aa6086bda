// Package plan reads a Line Cook menu plan and converts it to events.
//
// A plan is YAML: phases (or epics) hold features, which hold tasks. A tier may
// be skipped. It is checked whole, and a plan with any fault gives no event.
//
// Keys at the top of the file are kept in the description of each epic. No spec
// file is written. An epic gets an id like any root's, and the rest EPIC.N.M.
// A plan has no times, so times of creation are made up to follow its order,
// which is then the order of cr ready within each priority.
//
// When an edited plan is imported again, its items keep their ids and artifact
// paths though they be reordered, moved or retitled (see match.go). An item that
// has left the plan is reported, and its issue is left as it is.
package plan

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/crumbs-tracker/crumbs/internal/codec"
	"github.com/crumbs-tracker/crumbs/internal/foreign"
	"github.com/crumbs-tracker/crumbs/internal/foreign/yamldoc"
	"github.com/crumbs-tracker/crumbs/pkg/crumb"
)

// maxItems keeps a few aliases from standing for millions of issues.
const maxItems = 200_000

// Plan is a plan that has no fault.
type Plan struct {
	// Roots and Warnings are set by Convert. Warnings are the plan's own, and those that show beside the store.
	Roots    []Root
	Warnings []crumb.Warning

	// path is as it was typed, and file as it is in every clone, or "" for standard input.
	path, file string
	top        string
	now        func() time.Time
	// items are in the plan's order, so each comes after its parent.
	items  []*item
	faults []*yamldoc.Error
	// warnings name what is allowed but may not be what was meant.
	warnings []crumb.Warning
}

// Read reads and checks the plan in a file, or on standard input for "-". Its
// error names every fault by line. top is that of the project's work tree.
func Read(path, top string) (*Plan, error) {
	load, file := yamldoc.Load, lastingName(path, top)
	if path == "-" {
		path, load = "stdin", func(string) ([]byte, error) { return yamldoc.Text(os.Stdin) }
	}
	data, err := load(path)
	if err != nil {
		return nil, crumb.Errorf(crumb.Invalid, "%s", yamldoc.Describe(path, err))
	}
	p, err := parse(path, data)
	if err == nil {
		p.file, p.top = file, top
	}
	return p, err
}

// lastingName names a file from the top of the work tree, or if it is elsewhere by its last part. A pipe has no name.
func lastingName(path, top string) string {
	full, _ := filepath.Abs(path) // what cannot be named is taken for a pipe
	full, _ = filepath.EvalSymlinks(full)
	if info, err := os.Stat(full); err != nil || !info.Mode().IsRegular() || strings.HasPrefix(path, "/dev/") {
		return ""
	}
	if name := foreign.Shorten(top, full); name != full {
		return name
	}
	return filepath.Base(full)
}

func parse(path string, data []byte) (*Plan, error) {
	p := &Plan{path: path, now: time.Now}
	doc, err := yamldoc.Parse(data)
	if err != nil {
		return nil, refusal(yamldoc.Describe(path, err))
	}
	top := new(item)
	preamble := slices.DeleteFunc(slices.Clone(doc.Fields), func(f yamldoc.Field) bool { return p.addChildren(top, f) || f.Value.Kind == yamldoc.Null })
	if len(p.items) == 0 && len(p.faults) == 0 {
		p.fault(0, "is not a menu plan: it has no list of phases or epics")
	}
	for _, f := range preamble {
		p.checkSpelling(f)
	}
	if about := asProse(preamble); len(about)*len(top.children) > codec.MaxBytes {
		p.fault(preamble[0].Line, "the keys at the top are too long to keep in each of %d epics", len(top.children))
	} else if about != "" {
		for _, root := range top.children {
			root.describe("From the plan:\n" + about)
		}
	}
	if len(p.items) > maxItems {
		return nil, refusal(path + ": has more than the limit of 200,000 epics, features and tasks")
	}
	p.check()
	if len(p.faults) > 0 {
		return nil, p.refusal()
	}
	return p, nil
}
