package beads

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/crumbs-tracker/crumbs/internal/codec"
)

// On Dolt, bd keeps issues in its database and writes the file only when it is asked to.

const (
	// doltJournal is the file that Dolt appends each change to. Those beside it are rewritten by reads too.
	doltJournal = "vvvvvvvvvvvvvvvvvvvvvvvvvvvvvvvv"
	// closingTime is how long bd may go on writing to the database after an export.
	closingTime = 500 * time.Millisecond

	doltExport = "bd export --include-memories -o .beads/issues.jsonl"
)

// settings are a beads folder's metadata.json.
type settings struct {
	Database string `json:"database"`
	Backend  string `json:"backend"`
	Mode     string `json:"dolt_mode"`
	Name     string `json:"dolt_database"`
	DataDir  string `json:"dolt_data_dir"`
}

// dataDirs returns the folders in which bd may keep the Dolt databases of the beads folder dir.
func (s *settings) dataDirs(dir string) []string {
	dirs := []string{"embeddeddolt", "proxieddb", cmp.Or(os.Getenv("BEADS_DOLT_DATA_DIR"), s.DataDir, "dolt")}
	for i, name := range dirs {
		if !filepath.IsAbs(name) {
			dirs[i] = filepath.Join(dir, name)
		}
		// A server's folder may hold other projects' databases too.
		if _, err := os.Stat(filepath.Join(dirs[i], s.Name, ".dolt")); err == nil && s.Name != "" {
			dirs[i] = filepath.Join(dirs[i], s.Name)
		}
	}
	if home, err := os.UserHomeDir(); err == nil && s.Mode == "server" && s.Name != "" {
		shared := cmp.Or(os.Getenv("BEADS_SHARED_SERVER_DIR"), filepath.Join(home, ".beads", "shared-server"))
		dirs = append(dirs, filepath.Join(shared, "dolt", s.Name))
	}
	return dirs
}

// doltChanged returns when the database of a beads folder last changed, which is no time if it is not on this machine.
func doltChanged(dir string) (changed time.Time, onDolt bool) {
	var s settings
	data, _ := codec.ReadFile(filepath.Join(dir, "metadata.json")) // with none, only a database's folder tells
	_ = codec.UnmarshalOnce(data, &s)
	if s.Backend == "sqlite" {
		return changed, false
	}
	note := func(at time.Time) bool {
		if at.After(changed) {
			changed = at
		}
		return !at.IsZero()
	}
	for _, root := range s.dataDirs(dir) {
		// The separator has a link to the folder followed.
		_ = filepath.WalkDir(root+string(filepath.Separator), func(path string, entry fs.DirEntry, _ error) error {
			aside := filepath.Base(filepath.Dir(path)) == ".dolt"
			switch {
			case entry == nil: // there is no such folder
			case !entry.IsDir():
				if !aside && filepath.Ext(path) != ".log" && filepath.Ext(path) != ".lock" {
					note(modified(path))
				}
			case aside && entry.Name() != "noms", note(lastCommit(filepath.Join(path, doltJournal))):
				return fs.SkipDir // statistics and caches change by themselves
			}
			return nil
		})
	}
	return changed, !changed.IsZero() || s.Backend == "dolt" || s.Database == "dolt" || s.Mode != ""
}

// modified returns no time for a file that is not there.
func modified(path string) time.Time {
	info, err := os.Stat(path)
	if err != nil {
		return time.Time{}
	}
	return info.ModTime()
}

// lastCommit returns when a journal was last added to. Its own time will not do, since Dolt
// truncates it on each opening. Every change ends with a record of 40 bytes that gives its second.
func lastCommit(journal string) time.Time {
	const start = "\x00\x00\x00\x28" + "\x01\x01" + "\x04" // the length, the kind, and the tag of the time
	f, err := os.Open(journal)
	if err != nil {
		return time.Time{}
	}
	defer f.Close()
	info, err := f.Stat()
	if err != nil {
		return time.Time{}
	}
	record := make([]byte, 40)
	_, _ = f.ReadAt(record, info.Size()-int64(len(record))) // what is not read does not match
	rest, ok := bytes.CutPrefix(record, []byte(start))
	if second := int64(binary.BigEndian.Uint64(rest)); ok && second != info.ModTime().Unix() {
		return time.Unix(second, 0)
	}
	return info.ModTime()
}
