package runner

import (
	"cmp"
	"crypto/rand"
	"os"
	"path/filepath"
	"strings"

	"github.com/gofrs/flock"
	"github.com/google/renameio/v2"

	"github.com/crumbs-tracker/crumbs/internal/store"
	"github.com/crumbs-tracker/crumbs/pkg/crumb"
)

// actorOf returns the clone's name for its runs, or a new one. The name is kept with the place, so that a copy of the clone gets its own.
func actorOf(files store.RunFiles) string {
	data, _ := os.ReadFile(filepath.Join(files.Dir, "actor")) // the first run has none
	if name, dir, _ := strings.Cut(string(data), " "); dir == files.Dir {
		return name
	}
	return "run-" + strings.ToLower(rand.Text()[:6])
}

// lock keeps out a second run. The system drops it when the process dies.
func (r *run) lock() (unlock func(), err error) {
	dir := r.repo.files.Dir
	lock, got := flock.New(filepath.Join(dir, "lock")), false
	if err = cmp.Or(r.ws.MakePrivate(), os.MkdirAll(dir, 0o777)); err == nil {
		got, err = lock.TryLock()
	}
	if err == nil && !got {
		return nil, crumb.Errorf(crumb.Conflict, "this clone already has a run").WithHint("see what it is doing with: cr list --status in_progress")
	}
	if err == nil {
		err = writeWhole(filepath.Join(dir, "actor"), []byte(r.actor+" "+dir))
	}
	return func() { _ = lock.Close() }, err
}

// writeWhole replaces a file in one step.
func writeWhole(path string, data []byte) error {
	return renameio.WriteFile(path, data, 0o666, renameio.WithTempDir(filepath.Dir(path)))
}
