// Package watch turns file system events into "look again".
//
// It promises only promptness: no answer depends on an event having arrived.
// Watches die with their folders, queues overflow and NFS sends nothing, so the
// folders are watched anew after each look, and a slow poll backs the events.
package watch

import (
	"context"
	"slices"
	"time"

	"github.com/fsnotify/fsnotify"
)

const (
	slowPoll = 2 * time.Second
	// blindPoll is the pace when the system has no watches to give.
	blindPoll = 100 * time.Millisecond
)

// Run calls look at the start and whenever one of the folders may have changed,
// until ctx ends. look returns the folders to watch, which need not exist, and
// the longest time to wait before it is called again.
func Run(ctx context.Context, look func() (folders []string, wait time.Duration)) {
	var (
		events <-chan fsnotify.Event
		errs   <-chan error
		poll   = blindPoll
	)
	watcher, err := fsnotify.NewBufferedWatcher(64)
	if err == nil {
		defer watcher.Close()
		events, errs, poll = watcher.Events, watcher.Errors, slowPoll
	}
	timer := time.NewTimer(0)
	for rewatch := true; ; {
		folders, wait := look()
		if rewatch && watcher != nil && add(watcher, folders) {
			continue // something may have changed there before the watch began
		}
		timer.Reset(min(wait, poll))
		select {
		case <-ctx.Done():
			return
		case e := <-events:
			// One look serves all that is queued. Only a write cannot make or remove a folder.
			for rewatch = e.Op != fsnotify.Write; len(events) > 0; {
				rewatch = (<-events).Op != fsnotify.Write || rewatch
			}
		case overflow := <-errs:
			rewatch = overflow != nil // any event may have been lost
		case <-timer.C:
			rewatch = true
		}
	}
}

// add watches the folders that exist, and reports whether any is new.
func add(watcher *fsnotify.Watcher, folders []string) (added bool) {
	watched := watcher.WatchList()
	for _, folder := range folders {
		if !slices.Contains(watched, folder) && watcher.Add(folder) == nil {
			added = added || slices.Contains(watcher.WatchList(), folder)
		}
	}
	return added
}
