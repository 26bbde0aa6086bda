package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"golang.org/x/term"

	"github.com/crumbs-tracker/crumbs/internal/beads"
	"github.com/crumbs-tracker/crumbs/internal/connect"
	"github.com/crumbs-tracker/crumbs/internal/importer"
	"github.com/crumbs-tracker/crumbs/internal/memory"
	"github.com/crumbs-tracker/crumbs/internal/workspace"
	"github.com/crumbs-tracker/crumbs/pkg/crumb"
)

// importFlags are the flags of every importer.
type importFlags struct {
	DryRun bool `help:"Say what would be imported, and write nothing."`
	Latest bool `help:"The source is no old copy: take its labels and edges where its times cannot tell."`
}

// converter reads another tracker's files. The project need not have a store yet.
type converter func(*workspace.Workspace) (*importer.Source, error)

// runImport is the whole of an importer but for its converter.
func (a *app) runImport(ctx context.Context, flags importFlags, convert converter) (err error) {
	if a.ws, err = workspace.FindOrNew(a.Dir); err != nil {
		return err
	}
	options := importer.Options{DryRun: flags.DryRun, Config: a.ws.DefaultConfig()}
	options.Config.Prefix = ""
	report, err := a.importFrom(ctx, options, func(ws *workspace.Workspace) (*importer.Source, error) {
		src, err := convert(ws)
		if err != nil {
			return nil, err
		}
		if src.Latest = flags.Latest; !flags.DryRun {
			err = a.keepBeadsInSight(ctx, options, src)
		}
		return src, err
	})
	if err != nil {
		return err
	}
	return a.print(report, func() { a.drawImport(report) })
}

// keepBeadsInSight imports the project's own beads before a store made for src would hide them.
func (a *app) keepBeadsInSight(ctx context.Context, options importer.Options, src *importer.Source) error {
	if a.ws.HasStore() || !a.ws.Exists() || len(src.Batches) == 0 {
		return nil
	}
	// A beads folder that has only a database shows no issues, so there are none to hide.
	if files, _ := beads.Locate(a.ws.Root); files.Issues == "" || files.Issues == src.Path || files.Issues == filepath.Join(a.ws.Root, src.Path) {
		return nil
	}
	own, err := ownBeads(a.ws)
	if err != nil || len(own.Batches) == 0 {
		return err
	}
	report, err := a.importFrom(ctx, options, func(*workspace.Workspace) (*importer.Source, error) { return own, nil })
	if err == nil {
		a.warn(crumb.Warning{Message: fmt.Sprintf("imported %s from %s first, as a new store would hide them", amount(report.Added.Issues, "issue", "issues"), report.Source)})
		for _, problem := range report.Problems {
			a.warn(crumb.Warning{Message: problem})
		}
	}
	return err
}

func (a *app) importFrom(ctx context.Context, options importer.Options, convert converter) (*importer.Report, error) {
	conn, err := connect.Open(a.ws, connect.Options{NoDaemon: true})
	if err != nil {
		return nil, err
	}
	st := conn.Store()
	done := showImportProgress("Reading")
	src, err := convert(a.ws)
	if done(); err != nil {
		return nil, err
	}
	defer showImportProgress("Importing")()
	return importer.Run(ctx, st, src, options)
}

// showImportProgress keeps a line on the terminal moving during a step that takes long enough to notice.
func showImportProgress(step string) (done func()) {
	if !term.IsTerminal(int(os.Stderr.Fd())) || os.Getenv("TERM") == "dumb" {
		return func() {}
	}
	stop, stopped := make(chan struct{}), make(chan struct{})
	go func() {
		defer close(stopped)
		start, frames := time.Now(), []rune("⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏")
		for i, wait := 0, 250*time.Millisecond; ; i, wait = i+1, 80*time.Millisecond {
			select {
			case <-time.After(wait):
				fmt.Fprintf(os.Stderr, "\x1b[K%c %s… %.1fs\r", frames[i%len(frames)], step, time.Since(start).Seconds())
			case <-stop:
				if i > 0 {
					fmt.Fprint(os.Stderr, "\x1b[K")
				}
				return
			}
		}
	}()
	return func() { close(stop); <-stopped }
}

func amount(n int, one, many string) string {
	if n == 1 {
		return "1 " + one
	}
	return fmt.Sprintf("%d %s", n, many)
}

func listCounts(c importer.Counts) string {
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

func (a *app) drawImport(r *importer.Report) {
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
	if r.Added != (importer.Counts{}) {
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

type importBeadsCmd struct {
	File string `arg:"" optional:"" help:"A beads JSONL file, or - for standard input; the default is the project's own."`
	importFlags
}

func (c *importBeadsCmd) run(ctx context.Context, a *app) error {
	if c.File == "" {
		return a.runImport(ctx, c.importFlags, ownBeads)
	}
	return a.runImport(ctx, c.importFlags, func(ws *workspace.Workspace) (*importer.Source, error) {
		files, err := beads.At(c.File)
		if errors.Is(err, fs.ErrNotExist) {
			return nil, crumb.Errorf(crumb.Invalid, "there is no file %s", c.File).WithHint("write one with: bd export -o FILE")
		} else if err != nil {
			return nil, err
		}
		return readBeads(ws, files)
	})
}

func readBeads(ws *workspace.Workspace, files beads.Source) (*importer.Source, error) {
	if info, err := os.Stat(files.Issues); err == nil {
		memory.Expect(info.Size())
	}
	return importer.ReadBeads(files, ws.Root)
}

func ownBeads(ws *workspace.Workspace) (*importer.Source, error) {
	files, err := beads.Locate(ws.Root)
	if crumb.IsKind(err, crumb.NoProject) {
		return nil, crumb.AsError(err).WithHint("name the file to import: cr import-beads FILE")
	} else if err != nil {
		return nil, err
	}
	return readBeads(ws, files)
}
