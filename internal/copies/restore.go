package store

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"golang.org/x/sys/unix"

	"github.com/crumbs-tracker/crumbs/internal/codec"
	"github.com/crumbs-tracker/crumbs/internal/event"
	"github.com/crumbs-tracker/crumbs/internal/jsonl"
	"github.com/crumbs-tracker/crumbs/pkg/crumb"
)

// stashedSuffix makes the name of a file that says that a spare's log is in a stash.
const stashedSuffix = ".stashed"

// unsettled agrees with no file, so there is another round.
var unsettled = pair{log: ^uint64(0)}

// reunite gives the log the lines that only its spares have, makes it its own
// spare again, and returns the pair as it leaves it. Outside git nothing takes a
// log away by accident, so there the spare only follows the log.
func (c *copies) reunite(log event.Log, p pair) (pair, error) {
	if p.log == 0 && p.spare != 0 {
		if standIn := c.putBack(log, c.paths[log].spares[p.at]); standIn != "" {
			c.ws.Detour(log, standIn)
			if p = c.pair(log); p.log != 0 {
				return unsettled, nil
			}
			return p, nil
		}
	}
	c.ws.Detour(log, "")
	if c.inGit() {
		if err := c.restore(log, p.log != 0); errors.Is(err, fs.ErrNotExist) {
			return unsettled, nil // the folder was cleaned away again
		} else if err != nil {
			return p, err
		}
	}
	whole := c.pair(log)
	// Where nothing can be written, or there are no hard links, the store goes on without a spare.
	if c.ws.LinkSpare(log) == nil {
		_ = c.ws.KeepConfig()
		if c.inGit() {
			_ = c.ws.Exclude()
			c.ws.LeaveShelter()
		}
	}
	if p = c.pair(log); p.log == 0 && p.spare != 0 || p.log != p.spare && p.log != whole.log {
		return unsettled, nil
	}
	return p, nil
}

// putBack links a missing log to its spare. If the log had better stay missing, it returns the file to use in its place.
func (c *copies) putBack(log event.Log, spare string) (standIn string) {
	if c.ws.Stashed(log) {
		return c.noteStashed(spare)
	}
	switch err := os.Link(spare, c.paths[log].log); {
	case err == nil:
		stamp, _ := jsonl.Stat(spare)
		c.announce(stamp.Size > 0)
	case errors.Is(err, fs.ErrExist):
	case unix.Access(c.ws.Root, unix.W_OK) != nil && !exists(c.ws.Dir()), errors.Is(err, unix.EROFS), errors.Is(err, fs.ErrPermission):
		return spare
	case errors.Is(err, unix.EXDEV) && jsonl.Writable(spare):
		// As in a container that mounts the git directory alone, where a copy would end with the container.
		return spare
	}
	return ""
}

// noteStashed returns a spare that can take writes until the stash is popped.
func (c *copies) noteStashed(spare string) (standIn string) {
	standIn = spare
	// If nothing can be written, the spare still serves for reading.
	_ = c.ws.InSpareDir(func(dir string) error {
		path := filepath.Join(dir, filepath.Base(spare))
		if path != spare && dir == c.ws.SpareDirs()[0] {
			return fs.ErrExist // that one is the older
		}
		if err := os.WriteFile(path+stashedSuffix, nil, 0o666); err != nil {
			return err
		}
		if path != spare {
			if _, err := copyLines(spare, path); err != nil {
				return errors.Join(err, os.Remove(path))
			}
		}
		standIn = path
		return nil
	})
	return standIn
}

// restore appends to a log the lines that only its spares have.
func (c *copies) restore(log event.Log, existed bool) error {
	own, spares := c.paths[log].log, c.paths[log].spares
	// A log that comes out of a stash lacks what was written meanwhile, and nobody took that out.
	popped := slices.ContainsFunc(spares, func(spare string) bool { return exists(spare + stashedSuffix) })
	for _, spare := range slices.Backward(spares) {
		from, _ := jsonl.Stat(spare)
		to, _ := jsonl.Stat(own)
		switch {
		case !from.Exists() || from.Inode == to.Inode:
		case !to.Exists():
			restored, err := copyLines(spare, own)
			if err != nil {
				return err
			}
			c.announce(restored)
		default:
			if err := c.bringBack(log, spare, existed && !popped); err != nil {
				return err
			}
		}
	}
	for _, spare := range spares {
		_ = os.Remove(spare + stashedSuffix) // there is seldom one
	}
	return nil
}

// copyLines makes a file with the lines of another, and no more open than that.
func copyLines(from, to string) (bool, error) {
	info, err := os.Stat(from)
	if err != nil {
		return false, err
	}
	f, err := os.OpenFile(to, os.O_WRONLY|os.O_CREATE, info.Mode().Perm()|0o600)
	if err != nil {
		return false, err
	}
	f.Close()
	return absorbFile(from, to, func([]byte) bool { return true })
}

// bringBack appends the lines of a spare that the log lacks. Not the damaged
// ones: the log may be a new file because someone mended them.
func (c *copies) bringBack(log event.Log, spare string, takenOut bool) error {
	var (
		decoder event.Decoder
		head    event.Head
		lines   []byte
	)
	err := jsonl.EachLine(spare, func(line []byte) {
		if codec.CheckLimits(line) == nil && decoder.Decode(log, codec.Shared(line), &head) == nil {
			lines = append(append(lines, line...), '\n')
		}
	})
	if err == nil {
		lines, err = missingFrom(c.paths[log].log, lines)
	}
	if err != nil || lines == nil {
		return err
	}
	if takenOut {
		if err := c.noteReturned(lines); err != nil {
			return err
		}
	}
	if err := jsonl.Append(c.paths[log].log, lines); err != nil || !takenOut {
		return err
	}
	c.notice.Store(&crumb.Warning{
		Message: "lines that were taken out of " + logName(log) + " were restored from the spare",
		Hint:    "to remove text for good, use: cr erase",
	})
	return nil
}

func (c *copies) announce(restored bool) {
	if restored {
		c.notice.CompareAndSwap(nil, &crumb.Warning{Message: "the logs in .crumbs were deleted, so their lines were restored from the spare"})
	}
}
