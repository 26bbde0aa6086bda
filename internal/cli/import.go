package cli

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"

	"github.com/crumbs-tracker/crumbs/internal/cli/render"
	"github.com/crumbs-tracker/crumbs/internal/client"
	"github.com/crumbs-tracker/crumbs/internal/foreign/beads"
	"github.com/crumbs-tracker/crumbs/internal/foreign/merge"
	"github.com/crumbs-tracker/crumbs/internal/memory"
	"github.com/crumbs-tracker/crumbs/internal/service"
	"github.com/crumbs-tracker/crumbs/internal/workspace"
	"github.com/crumbs-tracker/crumbs/pkg/crumb"
)

// importFlags are the flags of every importer.
type importFlags struct {
	DryRun bool `help:"Say what would be imported, and write nothing."`
}

// reader reads another tracker's files. The project need not have a store yet.
type reader func(*workspace.Workspace) (merge.Converter, error)

// runImport is the whole of an importer but for its reader.
func (a *app) runImport(ctx context.Context, flags importFlags, read reader) (err error) {
	if a.ws, err = workspace.FindOrNew(a.Dir); err != nil {
		return err
	}
	options := merge.Options{DryRun: flags.DryRun, Config: a.ws.DefaultConfig()}
	options.Config.Prefix = ""
	report, err := a.importFrom(ctx, options, func(ws *workspace.Workspace) (merge.Converter, error) {
		convert, err := read(ws)
		if err == nil && !flags.DryRun {
			err = a.keepBeadsInSight(ctx, options, convert)
		}
		return convert, err
	})
	if err != nil {
		return err
	}
	return a.print(report, func() { a.drawImport(report) })
}

// keepBeadsInSight imports the project's own beads before a store made for another source would hide them.
func (a *app) keepBeadsInSight(ctx context.Context, options merge.Options, convert merge.Converter) error {
	// A beads folder that has only a database shows no issues, so there are none to hide.
	files, _ := beads.Locate(a.ws.Root)
	if a.ws.HasStore() || files.Issues == "" {
		return nil
	}
	st := service.OpenStore(a.ws)
	defer st.Close()
	if file, ok := convert.(*merge.Beads); ok {
		if file.Empty() || file.Path == merge.Shorten(a.ws.Root, files.Issues) {
			return nil
		}
	} else if src, err := merge.Preview(st, convert); err != nil || len(src.Batches) == 0 {
		return err
	}
	own, err := readBeads(a.ws, files)
	if err != nil || own.Empty() {
		return err
	}
	report, err := merge.Run(ctx, st, own, options)
	if err == nil {
		a.warn(crumb.Warning{Message: fmt.Sprintf("imported %s from %s first, as a new store would hide them", amount(report.Added.Issues, "issue", "issues"), report.Source)})
		for _, problem := range report.Problems {
			a.warn(crumb.Warning{Message: problem})
		}
	}
	return err
}

func (a *app) importFrom(ctx context.Context, options merge.Options, read reader) (*merge.Report, error) {
	conn, err := client.Open(a.ws, client.Options{NoDaemon: true})
	if err != nil {
		return nil, err
	}
	convert, err := read(a.ws)
	if err != nil {
		return nil, err
	}
	defer busy("Importing")()
	return merge.Run(ctx, conn.Store(), convert, options)
}

// busy names a step on the terminal until it is done.
func busy(step string) (done func()) {
	activity := render.NewActivity(os.Stderr)
	activity.Show(step)
	return func() { activity.Show("") }
}

type importBeadsCmd struct {
	File string `arg:"" optional:"" help:"A beads JSONL file, or - for standard input; the default is the project's own."`
	importFlags
	Latest bool `help:"The source is no old copy: take its labels and edges where its times cannot tell."`
}

func (c *importBeadsCmd) run(ctx context.Context, a *app) error {
	return a.runImport(ctx, c.importFlags, c.read)
}

func (c *importBeadsCmd) read(ws *workspace.Workspace) (merge.Converter, error) {
	files, err := beads.Locate(ws.Root)
	if c.File != "" {
		files, err = beads.At(c.File)
	}
	switch {
	case c.File != "" && errors.Is(err, fs.ErrNotExist):
		return nil, crumb.Errorf(crumb.Invalid, "there is no file %s", c.File).WithHint("write one with: bd export -o FILE")
	case c.File == "" && crumb.IsKind(err, crumb.NoProject):
		return nil, crumb.AsError(err).WithHint("name the file to import: cr import-beads FILE")
	case err != nil:
		return nil, err
	}
	src, err := readBeads(ws, files)
	if err != nil {
		return nil, err
	}
	src.Latest = c.Latest
	return src, nil
}

func readBeads(ws *workspace.Workspace, files beads.Source) (*merge.Beads, error) {
	defer busy("Reading")()
	if info, err := os.Stat(files.Issues); err == nil {
		memory.Expect(info.Size())
	}
	return merge.ReadBeads(files, ws.Root)
}

// ownBeads reads the project's own beads file.
func ownBeads(ws *workspace.Workspace) (merge.Converter, error) {
	return new(importBeadsCmd).read(ws)
}
