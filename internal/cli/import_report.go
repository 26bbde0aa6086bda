package cli

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/crumbs-tracker/crumbs/internal/foreign/merge"
	"github.com/crumbs-tracker/crumbs/pkg/crumb"
)

func amount(n int, one, many string) string {
	if n == 1 {
		return "1 " + one
	}
	return fmt.Sprintf("%d %s", n, many)
}

func listCounts(c merge.Counts) string {
	amounts := slices.DeleteFunc([]string{
		amount(c.Issues, "issue", "issues"), amount(c.Dependencies, "dependency", "dependencies"),
		amount(c.Comments, "comment", "comments"), amount(c.PhaseRecords, "phase record", "phase records"),
	}, func(amount string) bool { return amount[0] == '0' })
	return cmp.Or(strings.Join(amounts, ", "), "no issues")
}

// someIDs lists the first few.
func someIDs(ids []string) string {
	count := amount(len(ids), "issue", "issues")
	if len(ids) > 5 {
		ids = append(ids[:5:5], "…")
	}
	return count + " (" + strings.Join(ids, ", ") + ")"
}

func (a *app) drawImport(r *merge.Report) {
	for _, problem := range r.Problems {
		a.warn(crumb.Warning{Message: problem})
	}
	did := func(past, verb, object string) {
		if r.DryRun {
			past = "Would " + verb
		}
		if a.out.Terminal {
			a.out.Done(past, object)
		} else {
			a.out.Line("%s %s", past, object)
		}
	}
	if r.Created {
		did("Started", "start", "a tracker in "+r.Store)
	}
	a.out.Line("Read %s: %s", r.Source, listCounts(r.Found))
	if r.Added != (merge.Counts{}) {
		did("Added", "add", listCounts(r.Added))
	} else if r.UpdatedIssues+r.RemovedDependencies == 0 {
		a.out.Line("Nothing new to import")
	}
	if r.UpdatedIssues > 0 {
		did("Updated", "update", amount(r.UpdatedIssues, "issue", "issues"))
	}
	if r.RemovedDependencies > 0 {
		did("Removed", "remove", amount(r.RemovedDependencies, "dependency", "dependencies"))
	}
	if len(r.Outdated) > 0 {
		a.out.Line("Kept %s that the source has an earlier version of", someIDs(r.Outdated))
	}
	if len(r.Undecided) > 0 {
		a.out.Line("Kept %s that the source seems to have an old copy of; if it is not one, add --latest", someIDs(r.Undecided))
	}
	if r.NotIssues > 0 {
		a.out.Line("Left out %s", amount(r.NotIssues, "record that is not an issue", "records that are not issues"))
	}
	if r.FreedHierarchy != nil {
		did("Set", "set", "hierarchy: free in config.yaml, because "+*r.FreedHierarchy)
	}
	if len(r.Problems) > 0 {
		a.out.Line("Could not convert everything: %s, named on standard error", amount(len(r.Problems), "problem", "problems"))
	}
	if r.Created && !r.DryRun {
		a.out.Note("Next: cr ready")
	}
}
