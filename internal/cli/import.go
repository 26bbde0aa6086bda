package cli

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/crumbs-tracker/crumbs/internal/cli/render"
	"github.com/crumbs-tracker/crumbs/internal/client"
	"github.com/crumbs-tracker/crumbs/internal/foreign/merge"
	"github.com/crumbs-tracker/crumbs/pkg/crumb"
)

// importFlags are the flags of every importer.
type importFlags struct {
	DryRun bool `help:"Say what would be imported, and write nothing."`
}

func (f importFlags) bringIn(ctx context.Context, a *app, options client.ImportOptions) error {
	options.DryRun = f.DryRun
	result, err := a.client().Import(a.showProgress(ctx), options)
	err = a.answer(result.Report, err, func() {
		a.drawImport(result.Report)
		for _, root := range result.Roots {
			a.out.Line("%s  %s", root.ID, root.Title)
		}
	})
	return cmp.Or(err, incomplete(result.Report))
}

// incomplete is the error of an import that left records out, so that a script does not go on to remove the source.
func incomplete(r *merge.Report) error {
	if r == nil || r.LeftOut == 0 {
		return nil
	}
	rest := "came in"
	if r.DryRun {
		rest = "would come in"
	}
	return crumb.Errorf(crumb.Failure, "%s could not be read, and the rest %s", amount(r.LeftOut, "record", "records"), rest).
		WithHint("mend what the report names, and import again")
}

type importBeadsCmd struct {
	File string `arg:"" optional:"" help:"A beads JSONL file, or - for standard input; the default is the project's own."`
	importFlags
	Latest bool `help:"The source is no old copy: take its labels and edges where its times cannot tell."`
}

func (c *importBeadsCmd) run(ctx context.Context, a *app) error {
	return c.bringIn(ctx, a, client.ImportOptions{Format: client.Beads, Path: c.File, Latest: c.Latest})
}

type importBeansCmd struct {
	Folder string `arg:"" optional:"" name:"dir" help:"A beans folder, or one that holds .beans; the default is the project's own."`
	importFlags
}

func (c *importBeansCmd) run(ctx context.Context, a *app) error {
	return c.bringIn(ctx, a, client.ImportOptions{Format: client.Beans, Path: c.Folder})
}

type importPlanCmd struct {
	File string `arg:"" help:"A Line Cook menu plan, or - for standard input."`
	importFlags
}

func (c *importPlanCmd) run(ctx context.Context, a *app) error {
	return c.bringIn(ctx, a, client.ImportOptions{Format: client.Plan, Path: c.File})
}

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
		amount(c.Memories, "memory", "memories"), amount(c.OtherRecords, "other record", "other records"),
	}, func(amount string) bool { return amount[0] == '0' })
	return cmp.Or(strings.Join(amounts, ", "), "no issues")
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
	} else if !r.Changes() {
		a.out.Line("Nothing new to import")
	}
	if r.UpdatedIssues > 0 {
		did("Updated", "update", amount(r.UpdatedIssues, "issue", "issues"))
	}
	if r.RemovedDependencies > 0 {
		did("Removed", "remove", amount(r.RemovedDependencies, "dependency", "dependencies"))
	}
	if len(r.Repeated) > 0 {
		a.out.Line("Read the latest copy of %s that came twice or more", render.SomeIDs(r.Repeated))
	}
	if len(r.Outdated) > 0 {
		a.out.Line("Kept %s that the source has an earlier version of", render.SomeIDs(r.Outdated))
	}
	if len(r.Undecided) > 0 {
		a.out.Line("Kept %s that the source seems to have an old copy of; if it is not one, add --latest", render.SomeIDs(r.Undecided))
	}
	if r.NotIssues > 0 {
		a.out.Line("Passed over %s", amount(r.NotIssues, "file or header that is no record", "files or headers that are no records"))
	}
	if r.FreedHierarchy != nil {
		did("Set", "set", "hierarchy: free in config.yaml, because "+*r.FreedHierarchy)
	}
	if len(r.Problems) > 0 {
		a.out.Line("Met %s, named on standard error", amount(len(r.Problems), "problem", "problems"))
	}
	if len(r.Instructions) > 0 {
		a.out.Line("Agents are still told to run %s in %s; have them run cr, starting with: cr prime", r.Program, strings.Join(r.Instructions, ", "))
	}
	if r.Created && !r.DryRun {
		a.out.Note("Next: cr ready")
	}
}
