package cli

import (
	"context"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/crumbs-tracker/crumbs/internal/beans"
	"github.com/crumbs-tracker/crumbs/internal/importer"
	"github.com/crumbs-tracker/crumbs/internal/plan"
	"github.com/crumbs-tracker/crumbs/internal/workspace"
	"github.com/crumbs-tracker/crumbs/pkg/crumb"
)

// foreignCommands are the importers for formats other than beads.
func foreignCommands() []command {
	return []command{
		row[importBeansCmd]("import-beans", "Bring in a beans project, or what changed in it.", "cr import-beans --dry-run\ncr import-beans ../other/.beans"),
		row[importPlanCmd]("import-plan", "Make epics, features and tasks from a Line Cook menu plan.", "cr import-plan docs/planning/menu-plan.yaml"),
	}
}

type importBeansCmd struct {
	Folder string `arg:"" optional:"" name:"dir" help:"A beans folder, or one that holds .beans; the default is the project's own."`
	importFlags
}

func (c *importBeansCmd) run(ctx context.Context, a *app) error {
	return a.runImport(ctx, c.importFlags, func(ws *workspace.Workspace) (importer.Converter, error) {
		dir := c.Folder
		if dir == "" {
			dir = fromHere(filepath.Join(ws.Tree, beans.FolderName))
		}
		folder, err := beans.Read(dir)
		if err != nil {
			return nil, err
		}
		if others := folder.Others; len(others) > 0 {
			if len(others) > 10 {
				others = append(others[:10:10], "…")
			}
			a.warn(crumb.Warning{Message: folder.Dir + ": no bean is in " + strings.Join(others, ", ")})
		}
		return importer.ConverterFunc(func(project importer.Project) (*importer.Source, error) { return folder.Convert(project), nil }), nil
	})
}

// fromHere shortens a path that is below the current folder.
func fromHere(path string) string {
	here, _ := os.Getwd() // without it, the path stays as it is
	if rel, err := filepath.Rel(here, path); err == nil && filepath.IsLocal(rel) {
		return rel
	}
	return path
}

type importPlanCmd struct {
	File string `arg:"" help:"A Line Cook menu plan, or - for standard input."`
	importFlags
}

func (c *importPlanCmd) run(ctx context.Context, a *app) error {
	menu, err := plan.Read(c.File)
	if err != nil {
		return err
	}
	var conversion *plan.Conversion
	err = a.runImport(ctx, c.importFlags, func(*workspace.Workspace) (importer.Converter, error) {
		return importer.ConverterFunc(func(project importer.Project) (_ *importer.Source, err error) {
			if conversion, err = menu.Convert(project, time.Now()); err != nil {
				return nil, err
			}
			return conversion.Source, nil
		}), nil
	})
	if err != nil {
		return err
	}
	for _, warning := range conversion.Warnings {
		a.warn(warning)
	}
	if !a.JSON {
		for _, root := range conversion.Roots {
			a.out.Line("%s  %s", root.ID, root.Title)
		}
	}
	return nil
}
