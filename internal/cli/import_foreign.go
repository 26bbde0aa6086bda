package cli

import (
	"context"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/crumbs-tracker/crumbs/internal/foreign/beans"
	"github.com/crumbs-tracker/crumbs/internal/foreign/merge"
	"github.com/crumbs-tracker/crumbs/internal/foreign/plan"
	"github.com/crumbs-tracker/crumbs/internal/workspace"
	"github.com/crumbs-tracker/crumbs/pkg/crumb"
)

type importBeansCmd struct {
	Folder string `arg:"" optional:"" name:"dir" help:"A beans folder, or one that holds .beans; the default is the project's own."`
	importFlags
}

func (c *importBeansCmd) run(ctx context.Context, a *app) error {
	return a.runImport(ctx, c.importFlags, func(ws *workspace.Workspace) (merge.Converter, error) {
		dir := c.Folder
		if dir == "" {
			here, _ := os.Getwd() // without it, the path stays as it is
			dir = merge.Shorten(here, filepath.Join(ws.Tree, beans.FolderName))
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
		return merge.ConverterFunc(func(project merge.Project) (*merge.Source, error) { return folder.Convert(project), nil }), nil
	})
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
	err = a.runImport(ctx, c.importFlags, func(*workspace.Workspace) (merge.Converter, error) {
		return merge.ConverterFunc(func(project merge.Project) (_ *merge.Source, err error) {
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
