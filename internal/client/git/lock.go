package git

import (
	"context"
	"os"
	"time"

	"github.com/crumbs-tracker/crumbs/internal/request"
)

// ClearStaleLock removes the lock that a killed git left on a ref. A live git holds one for an instant.
func ClearStaleLock(ctx context.Context, path string) (err error) {
	const patience = 2 * time.Second
	for began := time.Now(); err == nil; err = request.Pause(ctx, 20*time.Millisecond) {
		info, missing := os.Stat(path)
		if missing != nil {
			break
		}
		if max(time.Since(info.ModTime()), time.Since(began)) > patience {
			_ = os.Remove(path) // if it stays, git says so
			break
		}
	}
	return err
}
