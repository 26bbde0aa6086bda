package gitsync

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"
	"time"

	"github.com/gofrs/flock"

	"github.com/crumbs-tracker/crumbs/internal/client/git"
	"github.com/crumbs-tracker/crumbs/internal/store"
	"github.com/crumbs-tracker/crumbs/pkg/crumb"
)

// inTurn is withClone, once this clone's other syncs are done: they would only
// trip over each other's refs. It keeps no writer waiting.
func inTurn(ctx context.Context, st *store.Store, options Options, use func(*clone) error) (Result, error) {
	return withClone(ctx, st, options, func(c *clone) (err error) {
		lock, got := flock.New(filepath.Join(c.ws.Private(), "sync.lock"), flock.SetFlag(os.O_CREATE|os.O_RDWR), flock.SetPermissions(0o666)), false
		defer lock.Close()
		if err = c.ws.MakePrivate(); err == nil {
			got, err = lock.TryLock()
		}
		if err == nil && !got {
			c.say("Waiting for another sync in this clone")
			_, err = lock.TryLockContext(ctx, 10*time.Millisecond)
		}
		if errors.Is(err, fs.ErrPermission) || errors.Is(err, syscall.EROFS) {
			return crumb.Errorf(crumb.Failure, "cannot sync: this process may not write in the git directory %s (%v)", c.ws.GitDir, err).
				WithHint("nothing is lost: sync as its owner, or from outside the sandbox")
		} else if err != nil {
			return fmt.Errorf("cannot sync: %w", err)
		}
		for _, ref := range []string{c.localRef(), c.sharedRef()} {
			if err := git.ClearStaleLock(ctx, filepath.Join(c.ws.GitDir, ref+".lock")); err != nil {
				return fmt.Errorf("cannot sync: %w", err)
			}
		}
		return use(c)
	})
}
