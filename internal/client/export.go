package client

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/google/renameio/v2"

	"github.com/crumbs-tracker/crumbs/internal/codec"
	"github.com/crumbs-tracker/crumbs/internal/foreign/beads"
	"github.com/crumbs-tracker/crumbs/internal/foreign/merge"
	"github.com/crumbs-tracker/crumbs/internal/jsonl"
	"github.com/crumbs-tracker/crumbs/pkg/crumb"
	"github.com/crumbs-tracker/crumbs/pkg/rpc"
)

// ExportResult is what ExportTo wrote.
type ExportResult struct {
	File   string `json:"file"`
	Issues int    `json:"issues"`
}

// ExportTo replaces a file with the export once that is whole, unless the file holds what the tracker lacks.
func (c *Client) ExportTo(ctx context.Context, path string, params *rpc.ExportParams) (result ExportResult, err error) {
	if _, err := c.Workspace(); err != nil {
		return result, err
	}
	own, _ := beads.Locate(c.ws.Root) // with no beads, the file is not theirs
	isOwn := isSameFile(path, own.Issues)
	if err := c.checkTarget(path, params.Format, isOwn); err != nil {
		return result, err
	}
	result.File = path
	before, _ := jsonl.Stat(path) // the write reports the error
	// The check goes first, or an import between the two would pass it and be missing from the export.
	if err := c.checkImported(path, isOwn); err != nil {
		return result, err
	}
	records, err := rpc.Export.Call(ctx, c, params)
	if err != nil {
		return result, err
	}
	var lines []byte
	for _, record := range records {
		lines = append(append(lines, record...), '\n')
		if beads.IsIssue(record) {
			result.Issues++
		}
	}
	var lag *beads.Lag
	if isOwn {
		lag = new(beads.LagChecker).Check(own, "")
	}
	if err := replaceFile(path, lines, before); err != nil {
		return result, fmt.Errorf("cannot write %s: %w", path, err)
	}
	if lag != nil && lag.Sure {
		rpc.Warn(ctx, crumb.Warning{Message: lag.Message + "; the export lacks those changes too"})
		// A new time would pass it off as current.
		return result, os.Chtimes(path, time.Time{}, lag.Written)
	}
	return result, nil
}

// checkTarget refuses a file that a tracker depends on, and could not read an export from.
func (c *Client) checkTarget(path, format string, isOwn bool) error {
	if isSameFile(filepath.Dir(path), c.ws.Dir()) {
		return crumb.Errorf(crumb.Refused, "%s is in the tracker's own folder, so nothing was written", path).WithHint("name a file elsewhere")
	}
	if isOwn && !strings.EqualFold(format, beads.Format) {
		return crumb.Errorf(crumb.Refused, "%s is bd's file, so it was left as it is", path).WithHint("write it in bd's format with: --format beads")
	}
	return nil
}

// checkImported refuses a beads file that an import would take anything from, or could not read whole.
func (c *Client) checkImported(path string, isOwn bool) error {
	info, err := os.Stat(path)
	if err != nil || !info.Mode().IsRegular() || holdsViews(path) {
		return nil //nolint:nilerr // there is no file to lose, or the write will fail too
	}
	file, err := beads.Read(beads.Source{Issues: path}, c.ws.Root)
	if err != nil || file.Empty() && !isOwn {
		return err
	}
	report, err := merge.Compare(c.ownStore(), file)
	quoted := codec.ShellWord(path)
	switch {
	case err != nil:
		return err
	case report.Changes():
		return crumb.Errorf(crumb.Refused, "%s holds changes that have not been imported, so it was left as it is", path).
			WithHint("first run: cr import-beads %s", quoted)
	case report.LeftOut > 0:
		return crumb.Errorf(crumb.Refused, "%s has lines that cannot be imported, so it was left as it is", path).
			WithHint("mend or remove those that this names: cr import-beads %s", quoted)
	case len(report.Undecided) > 0:
		return crumb.Errorf(crumb.Refused, "%s differs from the last import in %s, and its times do not say which is later, so it was left as it is", path, report.Undecided[0]).
			WithHint("if it is an old copy, remove it; if not, first run: cr import-beads --latest %s", quoted)
	}
	return nil
}

// holdsViews reports whether the file is an export in Crumbs' own format, which no other tool changes.
func holdsViews(path string) bool {
	data, _ := os.ReadFile(path) // what cannot be read is refused later
	return len(data) > 0 && !slices.ContainsFunc(slices.Collect(bytes.Lines(data)), func(line []byte) bool { return !bytes.Contains(line, []byte(`"epic_ancestor":`)) })
}

// replaceFile writes through a symlink and into a device, where a rename would replace them.
func replaceFile(path string, data []byte, checked jsonl.Stamp) error {
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		return os.WriteFile(path, data, 0o666)
	}
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	pending, err := renameio.NewPendingFile(path, renameio.WithTempDir(filepath.Dir(path)), renameio.WithPermissions(0o666), renameio.WithExistingPermissions())
	if err != nil {
		return err
	}
	defer pending.Cleanup() //nolint:errcheck // at worst a temporary file stays
	if _, err := pending.Write(data); err != nil {
		return err
	}
	if now, _ := jsonl.Stat(path); now != checked {
		return crumb.Errorf(crumb.Conflict, "another program changed it meanwhile").WithHint("run the command again")
	}
	return pending.CloseAtomicallyReplace()
}
