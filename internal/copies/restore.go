package copies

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
	"github.com/crumbs-tracker/crumbs/internal/workspace"
	"github.com/crumbs-tracker/crumbs/pkg/crumb"
)

// stashedSuffix makes the name of a file that says that a spare's log is in a stash.
const stashedSuffix = ".stashed"

// again is a pair that agrees with no file, so there is another round.
var again = pair{log: ^uint64(0)}

// reunite gives the log the lines that only its spares have, makes it its own
// spare again, and returns the pair as it leaves it. Outside git nothing takes a
// log away by accident, so there the spare only follows the log.
func (k *Keeper) reunite(log event.Log, p pair) (pair, error) {
	if p.log == 0 && p.spare != 0 {
		if standIn := k.putBack(log, p.path); standIn != "" {
			k.ws.Detour(log, standIn)
			if now := k.pair(log); now.log == 0 {
				return now, nil
			}
			return again, nil
		}
	}
	k.ws.Detour(log, "")
	if k.inGit() {
		if err := k.restore(log, p.log != 0); errors.Is(err, fs.ErrNotExist) {
			return again, nil // the folder was cleaned away again
		} else if err != nil {
			return p, err
		}
	}
	whole := k.pair(log)
	// Where nothing can be written, or there are no hard links, the store goes on without a spare.
	if k.ws.LinkSpare(log) == nil {
		_ = k.ws.KeepConfig()
		if k.inGit() {
			_ = k.ws.Exclude()
			k.ws.LeaveShelter()
		}
	}
	p = k.pair(log)
	if p.log == 0 && p.spare != 0 || p.log != p.spare && p.log != whole.log {
		return again, nil
	}
	return p, nil
}

// putBack links a missing log to its spare. If the log had better stay missing, it returns the file to use in its place.
func (k *Keeper) putBack(log event.Log, spare string) (standIn string) {
	if k.ws.Stashed(log) {
		return k.noteStashed(log, spare)
	}
	switch err := os.Link(spare, k.ws.OwnLog(log)); {
	case err == nil:
		stamp, _ := jsonl.Stat(spare)
		k.announce(stamp.Size > 0)
	case errors.Is(err, fs.ErrExist):
	case unix.Access(k.ws.Root, unix.W_OK) != nil && !exists(k.ws.Dir()), errors.Is(err, unix.EROFS), errors.Is(err, fs.ErrPermission):
		return spare
	case errors.Is(err, unix.EXDEV) && jsonl.Writable(spare):
		// As in a container that mounts the git directory alone, where a copy would end with the container.
		return spare
	}
	return ""
}

// noteStashed returns a spare that can take writes until the stash is popped.
func (k *Keeper) noteStashed(log event.Log, spare string) (standIn string) {
	standIn = spare
	// If nothing can be written, the spare still serves for reading.
	_ = k.ws.InSpareDir(func(dir string) error {
		path := filepath.Join(dir, log.File())
		if path != spare && dir == k.ws.SpareDirs()[0] {
			return fs.ErrExist // that one is the older
		}
		if err := os.WriteFile(path+stashedSuffix, nil, 0o666); err != nil {
			return err
		}
		if path != spare {
			if _, err := copyLines(log, spare, path); err != nil {
				return errors.Join(err, os.Remove(path))
			}
		}
		standIn = path
		return nil
	})
	return standIn
}

// restore appends to a log the lines that only its spares have.
func (k *Keeper) restore(log event.Log, existed bool) error {
	own, spares := k.ws.OwnLog(log), k.ws.Spares(log)
	// A log that comes out of a stash lacks what was written meanwhile, and nobody took that out.
	popped := slices.ContainsFunc(spares, func(spare string) bool { return exists(spare + stashedSuffix) })
	for _, spare := range slices.Backward(spares) {
		switch from, to := inode(spare), inode(own); {
		case from == 0 || from == to:
		case to == 0:
			restored, err := copyLines(log, spare, own)
			if err != nil {
				return err
			}
			k.announce(restored)
		default:
			if err := k.bringBack(log, spare, existed && !popped); err != nil {
				return err
			}
		}
	}
	for _, spare := range spares {
		_ = os.Remove(spare + stashedSuffix) // there is seldom one
	}
	return nil
}

// bringBack appends the lines of a spare that the log lacks. Not the damaged
// ones: the log may be a new file because someone corrected them.
func (k *Keeper) bringBack(log event.Log, spare string, takenOut bool) error {
	var (
		decoder event.Decoder
		head    event.Head
	)
	lines, err := lacking(log, spare, k.ws.OwnLog(log), func(line []byte) bool {
		return codec.CheckLimits(line) == nil && decoder.Decode(log, codec.Shared(line), &head) == nil
	})
	if err != nil || lines == nil {
		return err
	}
	if takenOut {
		if err := k.noteReturned(lines); err != nil {
			return err
		}
	}
	if err := jsonl.Append(k.ws.OwnLog(log), lines); err != nil || !takenOut {
		return err
	}
	k.notice.Store(&crumb.Warning{
		Message: "lines that were taken out of " + workspace.LogName(log) + " were restored from the spare",
		Hint:    "to remove text for good, use: cr erase",
	})
	return nil
}

func (k *Keeper) announce(restored bool) {
	if restored {
		k.notice.CompareAndSwap(nil, &crumb.Warning{Message: "the logs in .crumbs were deleted, so their lines were restored from the spare"})
	}
}
