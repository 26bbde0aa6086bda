package render

import (
	"cmp"
	"slices"
	"strings"

	"github.com/crumbs-tracker/crumbs/internal/foreign/merge"
)

func listCounts(c merge.Counts) string {
	amounts := slices.DeleteFunc([]string{
		Count(c.Issues, "issue"), Count(c.Dependencies, "dependency"),
		Count(c.Comments, "comment"), Count(c.PhaseRecords, "phase record"),
		Count(c.Memories, "memory"), Count(c.OtherRecords, "other record"),
	}, func(amount string) bool { return amount[0] == '0' })
	return cmp.Or(strings.Join(amounts, ", "), "no issues")
}

// Imported prints what an import did, or would do.
func (p *Printer) Imported(r *merge.Report) {
	did := func(past, verb, object string) {
		if r.DryRun {
			past = "Would " + verb
		}
		if p.Terminal {
			p.Done(past, object)
		} else {
			p.Line("%s %s", past, object)
		}
	}
	if r.Created {
		did("Started", "start", "a tracker in "+r.Store)
	}
	p.Line("Read %s: %s", r.Source, listCounts(r.Found))
	if r.Added != (merge.Counts{}) {
		did("Added", "add", listCounts(r.Added))
	} else if !r.Changes() {
		p.Line("Nothing new to import")
	}
	if r.UpdatedIssues > 0 {
		did("Updated", "update", Count(r.UpdatedIssues, "issue"))
	}
	if r.RemovedDependencies > 0 {
		did("Removed", "remove", Count(r.RemovedDependencies, "dependency"))
	}
	if len(r.Repeated) > 0 {
		p.Line("Read the latest copy of %s that came twice or more", SomeIDs(r.Repeated))
	}
	if len(r.Outdated) > 0 {
		p.Line("Kept %s that the source has an earlier version of", SomeIDs(r.Outdated))
	}
	if len(r.Undecided) > 0 {
		p.Line("Kept %s that the source seems to have an old copy of; if it is not one, add --latest", SomeIDs(r.Undecided))
	}
	if r.NotIssues > 0 {
		p.Line("Passed over %s", plural(r.NotIssues, "file or header that is no record", "files or headers that are no records"))
	}
	if r.FreedHierarchy != nil {
		did("Set", "set", "hierarchy: free in config.yaml, because "+*r.FreedHierarchy)
	}
	if len(r.Problems) > 0 {
		p.Line("Met %s, named on standard error", Count(len(r.Problems), "problem"))
	}
	if len(r.Instructions) > 0 {
		p.Line("Agents are still told to run %s in %s; have them run cr, starting with: cr prime", r.Program, strings.Join(r.Instructions, ", "))
	}
	if r.Created && !r.DryRun {
		p.Note("Next: cr ready")
	}
}
