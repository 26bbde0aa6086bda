package workspace

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"syscall"

	"github.com/crumbs-tracker/crumbs/internal/event"
)

// maxSocketPath is the shortest limit among the supported systems, less the closing NUL.
const maxSocketPath = 103

// Socket is where a workspace's daemon listens.
type Socket struct {
	Path string
	// chosen is true for CRUMBS_SOCKET, whose folder is the user's affair.
	chosen bool
}

// Socket returns the daemon's address. It is outside the project, because a
// path inside one can overrun the limit on socket paths.
func (w *Workspace) Socket() Socket {
	if path := os.Getenv("CRUMBS_SOCKET"); path != "" {
		if abs, err := filepath.Abs(path); err == nil {
			path = abs
		}
		return Socket{path, true}
	}
	fixed := w.FixedSocket()
	if dir := os.Getenv("XDG_RUNTIME_DIR"); filepath.IsAbs(dir) && isDir(dir) {
		if path := filepath.Join(dir, "crumbs", filepath.Base(fixed.Path)); len(path) <= maxSocketPath {
			return Socket{Path: path}
		}
	}
	return fixed
}

// FixedSocket is the address that no variable changes. A daemon that listens elsewhere puts a link
// there, because agents start their MCP servers with most of the environment stripped.
func (w *Workspace) FixedSocket() Socket {
	return Socket{Path: filepath.Join("/tmp", "crumbs-"+strconv.Itoa(os.Getuid()), event.HashEventID(w.Dir())+".sock")}
}

// LockPath is the file that the one running daemon holds locked.
func (s Socket) LockPath() string { return s.Path + ".lock" }

// LogPath is where a daemon in the background logs.
func (s Socket) LogPath() string { return s.Path + ".log" }

// Prepare makes the socket's folder, for a daemon to listen in.
func (s Socket) Prepare() error {
	if len(s.Path) > maxSocketPath {
		return fmt.Errorf("the socket path %s is longer than the system's limit of %d bytes", s.Path, maxSocketPath)
	}
	if err := os.Mkdir(filepath.Dir(s.Path), 0o700); err != nil && !errors.Is(err, fs.ErrExist) {
		return err
	}
	return s.checkFolder()
}

// Check says why a client must not connect: there is no socket, another user may have planted it, or it is not the one that was linked to.
func (s Socket) Check() error {
	info, err := ownedByUser(s.Path, os.Lstat)
	if err == nil && info.Mode().Type() == fs.ModeSymlink {
		err = s.checkLink()
	}
	if err != nil {
		return err
	}
	return s.checkFolder()
}

// NoteLink records, in the lock file, the one fixed address whose link may lead here.
func (s Socket) NoteLink(fixed Socket) error {
	f, err := os.OpenFile(s.LockPath(), os.O_WRONLY|os.O_TRUNC|syscall.O_NOFOLLOW, 0)
	if err != nil {
		return err
	}
	_, err = f.WriteString(fixed.Path)
	return errors.Join(err, f.Close())
}

// checkLink passes over a link that a killed daemon left, whose path may since have gone to another project's.
func (s Socket) checkLink() error {
	if _, err := ownedByUser(s.Path, os.Stat); err != nil || s.chosen {
		return err
	}
	target, err := os.Readlink(s.Path)
	if noted, _ := os.ReadFile(Socket{Path: target}.LockPath()); err == nil && string(noted) != s.Path {
		return fmt.Errorf("%s was left by a daemon that has gone", s.Path)
	}
	return err
}

func (s Socket) checkFolder() error {
	if s.chosen {
		return nil
	}
	dir := filepath.Dir(s.Path)
	info, err := ownedByUser(dir, os.Lstat)
	if err == nil && (!info.IsDir() || info.Mode().Perm()&0o077 != 0) {
		return fmt.Errorf("%s is not a private folder (mode %v): remove it, or set CRUMBS_SOCKET", dir, info.Mode())
	}
	return err
}

func ownedByUser(path string, stat func(string) (fs.FileInfo, error)) (fs.FileInfo, error) {
	info, err := stat(path)
	if err != nil {
		return nil, err
	}
	if st, ok := info.Sys().(*syscall.Stat_t); !ok || int(st.Uid) != os.Getuid() {
		return nil, fmt.Errorf("%s belongs to another user: remove it, or set CRUMBS_SOCKET", path)
	}
	return info, nil
}
