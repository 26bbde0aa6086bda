package cli

import (
	"cmp"
	"context"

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
	return crumb.Errorf(crumb.Failure, "%s could not be read, and the rest %s", render.Count(r.LeftOut, "record"), rest).
		WithHint("correct what the report names, and import again")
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

func (a *app) drawImport(r *merge.Report) {
	for _, problem := range r.Problems {
		a.warn(crumb.Warning{Message: problem})
	}
	a.out.Imported(r)
}
