package client

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strings"

	"github.com/crumbs-tracker/crumbs/internal/codec"
	"github.com/crumbs-tracker/crumbs/internal/foreign"
	"github.com/crumbs-tracker/crumbs/internal/foreign/beads"
	"github.com/crumbs-tracker/crumbs/internal/foreign/beans"
	"github.com/crumbs-tracker/crumbs/internal/foreign/merge"
	"github.com/crumbs-tracker/crumbs/internal/foreign/plan"
	"github.com/crumbs-tracker/crumbs/internal/memory"
	"github.com/crumbs-tracker/crumbs/internal/workspace"
	"github.com/crumbs-tracker/crumbs/pkg/crumb"
	"github.com/crumbs-tracker/crumbs/pkg/rpc"
)

// Format is another tool's format.
type Format string

// The formats.
const (
	Beads Format = "beads"
	Beans Format = "beans"
	Plan  Format = "plan"
)

// ImportOptions say what to import.
type ImportOptions struct {
	Format Format
	// Path is a file, a beans folder, or - for standard input. "" is the project's own beads or beans.
	Path   string
	DryRun bool
	// Latest is the user's word that a beads file is no old copy.
	Latest bool
}

// ImportResult is what an import did, or in a dry run would do.
type ImportResult struct {
	*merge.Report
	// Roots are the issues at the top of a plan.
	Roots []plan.Root `json:"-"`
}

// Import brings in another tool's issues, or what has changed in them, and starts a tracker if there is none.
func (c *Client) Import(ctx context.Context, options ImportOptions) (result ImportResult, err error) {
	ws, err := c.find(workspace.FindOrNew)
	if err != nil {
		return result, err
	}
	_ = c.Seed(quietly(ctx)) // clones that import the same files write the same lines, so it can do without the branch
	var convert foreign.Converter
	switch options.Format {
	case Beads:
		convert, err = c.readBeads(ctx, options)
	case Beans:
		convert, err = c.readBeans(ctx, options.Path)
	case Plan:
		convert, err = plan.Read(options.Path, ws.Tree)
	default:
		err = crumb.OneOf("format", options.Format, []Format{Beads, Beans, Plan})
	}
	merging := merge.Options{DryRun: options.DryRun, Config: ws.DefaultConfig()}
	merging.Config.Prefix = ""
	leftOut := 0
	if err == nil && !options.DryRun {
		leftOut, err = c.keepBeadsInSight(ctx, convert, merging)
	}
	if err != nil {
		return result, err
	}
	result.Report, err = c.merge(ctx, convert, merging)
	if err != nil {
		return result, err
	}
	result.LeftOut += leftOut
	if menu, ok := convert.(*plan.Plan); ok {
		result.Roots = menu.Roots
		rpc.Warn(ctx, menu.Warnings...)
	}
	return result, err
}

func (c *Client) merge(ctx context.Context, convert foreign.Converter, options merge.Options) (*merge.Report, error) {
	if err := c.refuseWorker("import"); err != nil {
		return nil, err
	}
	say(ctx, "Importing")
	defer say(ctx, "")
	report, err := merge.Run(ctx, c.ownStore(), convert, options)
	if err == nil && report.Program != "" && report.Added.Issues > 0 && report.Added.Issues == report.Found.Issues {
		report.Instructions = foreign.Instructions(c.ws.Tree, report.Program)
	}
	return report, err
}

// keepBeadsInSight imports the project's own beads before a store made for another source would hide them.
func (c *Client) keepBeadsInSight(ctx context.Context, convert foreign.Converter, options merge.Options) (leftOut int, err error) {
	// A beads folder that has only a database shows no issues, so there are none to hide.
	files, _ := beads.Locate(c.ws.Root)
	if c.ws.HasStore() || files.Issues == "" {
		return 0, nil
	}
	if file, ok := convert.(*beads.File); ok {
		if file.Empty() || file.Path == foreign.Shorten(c.ws.Root, files.Issues) {
			return 0, nil
		}
	} else if src, err := merge.Preview(c.ownStore(), convert); err != nil || len(src.Batches) == 0 {
		return 0, err
	}
	own, err := c.readBeads(ctx, ImportOptions{})
	if err != nil || own.Empty() {
		return 0, err
	}
	report, err := c.merge(ctx, own, options)
	if err != nil {
		return 0, err
	}
	count := fmt.Sprint(report.Added.Issues, " issues")
	if report.Added.Issues == 1 {
		count = "1 issue"
	}
	rpc.Warn(ctx, crumb.Warning{Message: "imported " + count + " from " + report.Source + " first, as a new store would hide them"})
	for _, problem := range report.Problems {
		rpc.Warn(ctx, crumb.Warning{Message: problem})
	}
	return report.LeftOut, nil
}

func (c *Client) readBeads(ctx context.Context, options ImportOptions) (*beads.File, error) {
	files, err := beads.Locate(c.ws.Root)
	if options.Path != "" {
		files, err = beads.At(options.Path)
	}
	switch {
	case options.Path != "" && errors.Is(err, fs.ErrNotExist):
		return nil, crumb.Errorf(crumb.Invalid, "there is no file %s", options.Path).WithHint("write one with: bd export -o FILE")
	case options.Path == "" && crumb.IsKind(err, crumb.NoProject):
		return nil, crumb.AsError(err).WithHint("name the file to import: cr import-beads FILE")
	case err != nil:
		return nil, err
	}
	if err := checkCurrent(ctx, files, options.Path); err != nil {
		return nil, err
	}
	say(ctx, "Reading")
	defer say(ctx, "")
	// Loading a store prepares the heap itself, and a second time would touch all of it.
	if info, err := os.Stat(files.Issues); err == nil && !c.ws.HasStore() {
		memory.Expect(info.Size())
	}
	file, err := beads.Read(files, c.ws.Root)
	if err == nil {
		file.Latest = options.Latest
	}
	return file, err
}

// checkCurrent refuses a file that its database has left behind, unless the user has named that very file.
func checkCurrent(ctx context.Context, files beads.Source, named string) error {
	lag := new(beads.LagChecker).Check(files, "")
	if lag == nil {
		return nil
	}
	if info, err := os.Stat(named); lag.Sure && (err != nil || info.IsDir()) {
		here, _ := os.Getwd() // without it, the path stays as it is
		return crumb.Errorf(crumb.Refused, "%s, so nothing was imported", lag.Message).
			WithHint("%s; or take it as it is with: cr import-beads %s", lag.Hint, codec.ShellWord(foreign.Shorten(here, files.Issues)))
	}
	rpc.Warn(ctx, lag.Warning)
	return nil
}

func (c *Client) readBeans(ctx context.Context, dir string) (foreign.Converter, error) {
	if dir == "" {
		here, _ := os.Getwd() // without it, the path stays as it is
		dir = foreign.Shorten(here, beans.Locate(cmp.Or(c.options.Dir, here), c.ws.Tree))
	}
	folder, err := beans.Read(dir)
	if err != nil {
		return nil, err
	}
	if others := folder.Others; len(others) > 0 {
		if len(others) > 10 {
			others = append(others[:10:10], "…")
		}
		rpc.Warn(ctx, crumb.Warning{Message: folder.Dir + ": no bean is in " + strings.Join(others, ", ")})
	}
	return folder, nil
}
