package beads

import (
	"cmp"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/crumbs-tracker/crumbs/internal/codec"
	"github.com/crumbs-tracker/crumbs/pkg/crumb"
)

// On Dolt, bd keeps issues in its database and writes the file only when it is asked to.

const (
	// doltJournal is the file that Dolt appends each change to. Those beside it are rewritten by reads too.
	doltJournal = "vvvvvvvvvvvvvvvvvvvvvvvvvvvvvvvv"
	// closingTime is how long bd may go on writing to the database after an export.
	closingTime = 500 * time.Millisecond

	exportHint = "bring it up to date with: bd export --include-memories -o .beads/issues.jsonl"
)

// doltChanged returns when the database of a beads folder last changed, which is no time if it is not on this machine.
func doltChanged(dir string) (changed time.Time, onDolt bool) {
	var metadata struct {
		Database string `json:"database"`
		Backend  string `json:"backend"`
		Mode     string `json:"dolt_mode"`
		DataDir  string `json:"dolt_data_dir"`
	}
	data, _ := codec.ReadFile(filepath.Join(dir, "metadata.json")) // with none, only a database's folder tells
	_ = codec.UnmarshalOnce(data, &metadata)
	if metadata.Backend == "sqlite" {
		return changed, false
	}
	note := func(path string) bool {
		info, err := os.Stat(path)
		if err == nil && info.ModTime().After(changed) {
			changed = info.ModTime()
		}
		return err == nil
	}
	for _, root := range []string{"embeddeddolt", "proxieddb", cmp.Or(metadata.DataDir, "dolt")} {
		if !filepath.IsAbs(root) {
			root = filepath.Join(dir, root)
		}
		// The separator has a link to the folder followed.
		_ = filepath.WalkDir(root+string(filepath.Separator), func(path string, entry fs.DirEntry, _ error) error {
			switch {
			case entry == nil: // there is no such folder
			case !entry.IsDir():
				if filepath.Base(filepath.Dir(path)) != ".dolt" && filepath.Ext(path) != ".log" && filepath.Ext(path) != ".lock" {
					note(path)
				}
			case filepath.Base(filepath.Dir(path)) == ".dolt" && entry.Name() != "noms", note(filepath.Join(path, doltJournal)):
				return fs.SkipDir // statistics and caches change by themselves
			}
			return nil
		})
	}
	onDolt = !changed.IsZero() || metadata.Backend == "dolt" || metadata.Database == "dolt" || metadata.Mode != ""
	if onDolt && changed.IsZero() {
		note(filepath.Join(dir, "last-touched")) // all that a server elsewhere leaves here
	}
	return changed, onDolt
}

// Lag says so if a project's own file is older than its Dolt database. sure is false where there is no database here to compare it with.
func (src Source) Lag() (warning *crumb.Warning, sure bool) {
	info, err := os.Stat(src.Issues)
	if err != nil {
		return nil, false
	}
	name := ".beads/" + filepath.Base(src.Issues)
	switch changed, onDolt := doltChanged(filepath.Dir(src.Issues)); {
	case onDolt && changed.IsZero():
		return &crumb.Warning{Message: name + " may be behind the project's Dolt database, which is not on this machine", Hint: exportHint}, false
	case changed.Sub(info.ModTime()) > closingTime:
		return &crumb.Warning{
			Message: name + " was written on " + info.ModTime().Format(time.DateTime) + ", and bd's Dolt database has changed since", Hint: exportHint,
		}, true
	}
	return nil, true
}
