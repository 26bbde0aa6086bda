package test

import (
	"errors"
	"io/fs"
	"net"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
)

func TestAFullDiskRefusesAWriteAndKeepsTheRest(t *testing.T) {
	inBothModes(t, func(t *testing.T, enter func(*project) *project) {
		top := newFolder(t)
		p := top.in("disk")
		check(t, os.Mkdir(p.dir, 0o777))
		if err := syscall.Mount("tmpfs", p.dir, "tmpfs", 0, "size=128k"); err != nil {
			t.Skipf("cannot mount a small disk: %v", err)
		}
		t.Cleanup(func() { check(t, syscall.Unmount(p.dir, syscall.MNT_DETACH)) })
		p.cr("init")
		p = enter(p)
		p.cr("create", "--id", "t-a", "First")
		p.cr("create", "--id", "t-b", "Second", "--depends-on", "t-a")
		filler := filepath.Join(p.dir, "filler")
		if err := os.WriteFile(filler, make([]byte, 256<<10), 0o666); !errors.Is(err, syscall.ENOSPC) {
			t.Fatalf("the disk did not fill: %v", err)
		}
		// The edge fits in its log's last block, and the issue does not.
		write := []string{"create", "--id", "t-c", "Third", "--depends-on", "t-b", "-d", strings.Repeat("long ", 20000)}
		p.try("cr", write...).mustFail(t, 1, "no space left on device", "free some disk space")
		if r := p.try("cr", "dep", "list", "t-b"); r.stderr != "" || strings.Contains(r.stdout, "t-c") {
			t.Errorf("after the refused write: %+v", r)
		}
		check(t, os.Remove(filler))
		p.cr(write...)
		if got := p.ids("blocked"); !slices.Equal(got, []string{"t-b", "t-c"}) {
			t.Errorf("blocked: %v", got)
		}
	})
}

// asNobody runs act on a thread that the file system takes for another user's.
func asNobody(t *testing.T, act func() error) error {
	t.Helper()
	if os.Getuid() != 0 {
		t.Skip("only root can act as another user")
	}
	done := make(chan error)
	go func() {
		runtime.LockOSThread() // never unlocked, so the thread ends with the goroutine
		if err := errors.Join(syscall.Setfsgid(nobody), syscall.Setfsuid(nobody)); err != nil {
			done <- err
			return
		}
		done <- act()
	}()
	return <-done
}

// sharedRuntime opens the test's runtime folder to every user, as /tmp is, and returns the socket's path.
func sharedRuntime(p *project) (runtimeDir, socket string) {
	p.t.Helper()
	socket = p.daemonStatus().Socket
	runtimeDir = filepath.Dir(filepath.Dir(socket))
	check(p.t, os.Chmod(runtimeDir, 0o777|fs.ModeSticky))
	return runtimeDir, socket
}

func TestAnotherUserCannotReachTheSocket(t *testing.T) {
	p := newProject(t)
	shared, usual := sharedRuntime(p)
	chosen := filepath.Join(shared, "chosen.sock")
	for socket, p := range map[string]*project{usual: p, chosen: p.with("CRUMBS_SOCKET=" + chosen)} {
		p.run("sh", "-c", "umask 0; cr daemon start")
		err := asNobody(t, func() error {
			conn, err := net.Dial("unix", socket)
			if err == nil {
				conn.Close()
			}
			return err
		})
		if !errors.Is(err, fs.ErrPermission) {
			t.Errorf("another user dialled %s and got: %v", socket, err)
		}
		p.cr("daemon", "stop")
	}
}

func TestAnotherUserCannotPlantASocket(t *testing.T) {
	p := newProject(t)
	_, socket := sharedRuntime(p)
	var planted net.Listener
	check(t, asNobody(t, func() (err error) {
		if err = os.Mkdir(filepath.Dir(socket), 0o700); err == nil {
			planted, err = net.Listen("unix", socket)
		}
		return err
	}))
	defer func() { _ = planted.Close() }()
	var calls atomic.Int32
	go func() {
		for conn, err := planted.Accept(); err == nil; conn, err = planted.Accept() {
			calls.Add(1)
			conn.Close()
		}
	}()
	crampedWork(p)
	p.with("CRUMBS_SOCKET="+socket).cr("show", "t-a")
	p.try("cr", "daemon", "start").mustFail(t, 1, "belongs to another user")
	p.with("CRUMBS_DAEMON=require").try("cr", "ready").mustFail(t, 1, "belongs to another user")
	if calls.Load() > 0 {
		t.Errorf("cr called the planted socket %d times", calls.Load())
	}
}

// A sandbox mounts .git read-only, so no hard link leads in or out of it.
func TestGitCleanLosesNothingWithTheGitDirectoryMountedReadOnly(t *testing.T) {
	p := newFolder(t).direct()
	p.run("git", "init", "-q")
	p.cr("init")
	p.cr("create", "--id", "t-a", "Outside")
	gitDir := filepath.Join(p.dir, ".git")
	if err := syscall.Mount(gitDir, gitDir, "", syscall.MS_BIND, ""); err != nil {
		t.Skipf("cannot mount: %v", err)
	}
	unmount := sync.OnceFunc(func() { check(t, syscall.Unmount(gitDir, syscall.MNT_DETACH)) })
	defer unmount()
	check(t, syscall.Mount("", gitDir, "", syscall.MS_BIND|syscall.MS_REMOUNT|syscall.MS_RDONLY, ""))
	for _, id := range []string{"t-b", "t-c"} {
		p.run("git", "clean", "-fdxq")
		p.cr("create", "--id", id, "Inside")
	}
	p.run("git", "clean", "-fdxq")
	unmount()
	if got := p.ids("list"); !slices.Equal(got, []string{"t-a", "t-b", "t-c"}) {
		t.Errorf("the issues are %v", got)
	}
}
