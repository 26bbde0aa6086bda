package beads

import (
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/google/renameio/v2"

	"github.com/crumbs-tracker/crumbs/internal/jsonl"
	"github.com/crumbs-tracker/crumbs/internal/workspace"
	"github.com/crumbs-tracker/crumbs/pkg/crumb"
)

// Lag says that a project's own file is older than its Dolt database.
type Lag struct {
	crumb.Warning
	// Sure is false where nothing on this machine can tell.
	Sure bool
	// Written is a time by which the file had its content.
	Written time.Time
}

// LagChecker compares a beads file with its database. A checkout gives an old file
// a new time, so it asks git too, and remembers the answer until the file changes.
type LagChecker struct {
	mu sync.Mutex
	// memo is the time that the file was written, and then its stamp.
	memo string
}

// Check returns nil for a file that is current. If private is not "", the memo is kept in that folder for other processes.
func (c *LagChecker) Check(src Source, private string) *Lag {
	if src.Issues == "" || src.Probed == nil {
		return nil
	}
	dir, name := filepath.Split(src.Issues)
	changed, onDolt := doltChanged(dir)
	if !onDolt {
		return nil
	}
	written, elsewhere := modified(src.Issues), changed.IsZero()
	if elsewhere {
		changed = modified(filepath.Join(dir, "last-touched")) // all that a server elsewhere leaves here
	} else if changed.Sub(written) <= closingTime {
		written = c.written(src.Issues, written, private)
	}
	lag := &Lag{crumb.Warning{Message: ".beads/" + name, Hint: "bring it up to date with: " + doltExport}, changed.Sub(written) > closingTime, written}
	switch {
	case lag.Sure:
		lag.Message += " was written on " + written.Format(time.DateTime) + ", and bd's Dolt database has changed since"
	case elsewhere:
		lag.Message += " may be behind the project's Dolt database, which is not on this machine"
	default:
		return nil
	}
	return lag
}

// written returns the time of the file's last commit, if that is earlier than its own.
func (c *LagChecker) written(path string, own time.Time, private string) time.Time {
	c.mu.Lock()
	defer c.mu.Unlock()
	stamp, _ := jsonl.Stat(path) // whoever reads the file reports the error
	suffix, memoPath := fmt.Sprintln("", stamp), filepath.Join(private, Format+"-written")
	if private != "" && !strings.HasSuffix(c.memo, suffix) {
		data, _ := os.ReadFile(memoPath) // no memo matches nothing
		c.memo = string(data)
	}
	if nanos, err := strconv.ParseInt(strings.TrimSuffix(c.memo, suffix), 10, 64); err == nil {
		return time.Unix(0, nanos)
	}
	if at, ok := workspace.Committed(path); ok && at.Before(own) {
		own = at
	}
	c.memo = fmt.Sprint(own.UnixNano(), suffix)
	if private != "" {
		// Where nothing can be written, each process asks afresh.
		_ = os.MkdirAll(private, 0o777)
		_ = renameio.WriteFile(memoPath, []byte(c.memo), 0o666, renameio.WithTempDir(private))
	}
	return own
}
