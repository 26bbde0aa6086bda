package store

import (
	"errors"
	"time"

	"github.com/crumbs-tracker/crumbs/internal/copies"
	"github.com/crumbs-tracker/crumbs/internal/event"
	"github.com/crumbs-tracker/crumbs/internal/watch"
)

// cleanGrace is how long the watcher leaves a log or a spare missing. Put back
// at once, it would make the git clean or rm -r that is removing its folder fail.
const cleanGrace = time.Second

// Watch keeps the index current in the background until the store is closed.
func (s *Store) Watch() {
	s.watching.Do(func() {
		w := &watcher{Store: s}
		go watch.Run(s.life, w.look)
	})
}

type watcher struct {
	*Store
	missingSince time.Time
}

// look catches up. An error is for the next query to report.
func (w *watcher) look() (folders []string, wait time.Duration) {
	w.mu.RLock()
	fresh := w.fresh()
	w.mu.RUnlock()
	wait = time.Hour
	if fresh || !errors.Is(w.tryRefresh(unlocked), copies.ErrNeedsLock) {
		w.missingSince = time.Time{}
	} else if grace := w.grace(); grace > 0 {
		wait = grace
	} else {
		w.refresh(unlocked)
	}

	w.mu.RLock()
	defer w.mu.RUnlock()
	if w.source == nil {
		return []string{w.Workspace().Root, w.Workspace().Dir()}, wait
	}
	if w.err == nil {
		wait = min(wait, time.Duration(w.state.NextDeferral()-event.At(w.now())))
	}
	return append(w.source.Folders(), w.copies.Folders()...), wait
}

func (w *watcher) grace() time.Duration {
	w.mu.RLock()
	defer w.mu.RUnlock()
	if !w.copies.InFlux() {
		return 0
	}
	// No delay is safe on a busy machine, so unless someone has subscribed the work is left to the next query.
	if w.missingSince.IsZero() || w.feed == nil {
		w.missingSince = time.Now()
	}
	return cleanGrace - time.Since(w.missingSince)
}
