package store

import (
	"fmt"
	"os"
	"path/filepath"

	"github.com/gofrs/flock"

	"github.com/crumbs-tracker/crumbs/internal/event"
)

func (s *Store) reservation(uid string) string {
	return filepath.Join(s.Workspace().Private(), "claiming-"+event.HashEventID(uid))
}

// Reserve has an issue spoken for, until release is called or this process
// ends. Like Reserved, it is for drafting a write, which holds the writers' lock.
func (s *Store) Reserve(uid string) (release func(), err error) {
	l := flock.New(s.reservation(uid), flock.SetFlag(os.O_CREATE|os.O_RDWR), flock.SetPermissions(0o666)) // NFS locks only what is open for writing
	if err = s.Workspace().MakePrivate(); err == nil {
		err = l.Lock()
	}
	if err != nil {
		return nil, fmt.Errorf("cannot reserve the issue in %s: %w", s.Workspace().Private(), err)
	}
	return func() {
		_ = os.Remove(l.Path()) // one that stays is not locked, and so reserves nothing
		l.Close()
	}, nil
}

// Reserved reports whether a live process has reserved the issue.
func (s *Store) Reserved(uid string) bool {
	l := flock.New(s.reservation(uid), flock.SetFlag(os.O_RDONLY))
	defer l.Close()
	free, err := l.TryRLock()
	return err == nil && !free
}
