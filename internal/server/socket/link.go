package socket

import (
	"errors"
	"os"

	"github.com/google/renameio/v2"

	"github.com/crumbs-tracker/crumbs/internal/workspace"
	"github.com/crumbs-tracker/crumbs/pkg/rpc"
)

// link makes the fixed address lead to the daemon's own, unless another daemon answers there.
func link(fixed, own workspace.Socket) error {
	if fixed.Path == own.Path {
		return nil
	}
	if err := errors.Join(own.NoteLink(fixed), fixed.Prepare()); err != nil {
		return err
	}
	if !leadsTo(fixed, own) && fixed.Check() == nil {
		if other, err := rpc.Dial(fixed.Path); err == nil {
			return errors.Join(errors.New("another daemon answers on "+fixed.Path), other.Close())
		}
	}
	return renameio.Symlink(own.Path, fixed.Path)
}

func unlink(fixed, own workspace.Socket) {
	if leadsTo(fixed, own) {
		_ = os.Remove(fixed.Path) // a link to nothing is as good as none
	}
}

func leadsTo(fixed, own workspace.Socket) bool {
	target, err := os.Readlink(fixed.Path)
	return err == nil && target == own.Path
}
