// Package socket serves one workspace's API on a private Unix socket.
//
// It adds speed and nothing else: it runs the same service as direct mode, takes
// the same locks, and may be killed at any moment. It holds no rule about issues.
package socket

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"net"
	"os"
	"runtime/debug"
	"runtime/metrics"
	"sync"
	"syscall"
	"time"

	"github.com/gofrs/flock"
	"go.uber.org/zap"
	"go.uber.org/zap/zapcore"

	"github.com/crumbs-tracker/crumbs/internal/build"
	"github.com/crumbs-tracker/crumbs/internal/jsonl"
	"github.com/crumbs-tracker/crumbs/internal/memory"
	"github.com/crumbs-tracker/crumbs/internal/server/schema"
	"github.com/crumbs-tracker/crumbs/internal/service"
	"github.com/crumbs-tracker/crumbs/internal/store"
	"github.com/crumbs-tracker/crumbs/internal/workspace"
	"github.com/crumbs-tracker/crumbs/pkg/crumb"
	"github.com/crumbs-tracker/crumbs/pkg/rpc"
)

const (
	maxConnections = 1024
	// ownFiles are the descriptors that connections leave for the logs, and for a client that comes to stop the daemon.
	ownFiles = 64
	// drainTime is how long calls in progress get to finish at shutdown.
	drainTime = 3 * time.Second
	// absenceGrace lets a checkout or a script remove the store's folder and bring it back.
	absenceGrace = 3 * time.Second
)

type server struct {
	api    rpc.Local
	log    *zap.Logger
	ws     *workspace.Workspace
	socket workspace.Socket
	// stop ends the daemon. When it returns, the next one can start.
	stop func(cause error)
	// openRPC builds the document at first use.
	openRPC func() ([]byte, error)

	mu    sync.Mutex
	conns map[*net.UnixConn]struct{}
	open  sync.WaitGroup
}

// Serve takes over the process, logs to stderr, and serves the workspace until ctx ends, a client says
// stop, or the workspace is gone. noWatch leaves new lines unread until a query or a subscriber needs them.
func Serve(ctx context.Context, ws *workspace.Workspace, noWatch bool) error {
	// A daemon that stayed in a worktree would keep it from being unmounted.
	if err := os.Chdir("/"); err != nil {
		return err
	}
	log := zap.New(zapcore.NewCore(zapcore.NewConsoleEncoder(zap.NewDevelopmentEncoderConfig()), zapcore.Lock(os.Stderr), zap.InfoLevel))
	socket := ws.Socket()
	lock, err := lockSocket(socket)
	if err != nil {
		return err
	}
	defer lock.Close()
	st := service.OpenStore(ws)
	st.Shared = true
	defer st.Close()
	if err := load(st, log); err != nil {
		return err
	}
	if !noWatch {
		st.Watch()
	}
	listener, err := listen(socket.Path, socket == ws.FixedSocket())
	if err != nil {
		return err
	}
	own, _ := jsonl.Stat(socket.Path) // with no stamp, the first check ends the daemon

	if err := link(ws.FixedSocket(), socket); err != nil {
		log.Warn("a client with another environment will not find this daemon", zap.Error(err))
	}

	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	withdraw := sync.OnceFunc(func() {
		if now, _ := jsonl.Stat(socket.Path); now.Inode == own.Inode {
			unlink(ws.FixedSocket(), socket)
			_, _ = os.Remove(socket.Path), os.Remove(socket.LockPath()) // stale files do no harm
		}
		_, _ = listener.Close(), lock.Close()
	})
	s := &server{
		api: rpc.Local{API: service.New(st)}, log: log, ws: ws, socket: socket, conns: map[*net.UnixConn]struct{}{},
		stop: func(cause error) { cancel(cause); withdraw() }, openRPC: sync.OnceValues(schema.OpenRPC),
	}
	go func() { s.stop(s.outlive(ctx, own.Inode)) }()
	log.Info("listening", zap.String("socket", socket.Path), zap.String("version", build.Version()), zap.Int("pid", os.Getpid()))
	s.accept(ctx, listener)
	s.drain()
	log.Info("stopped", zap.String("because", context.Cause(ctx).Error()))
	return nil
}

// lockSocket makes this the socket's one daemon. The kernel drops the lock when a
// daemon dies, so nothing that it leaves behind can keep the next one out.
func lockSocket(socket workspace.Socket) (*flock.Flock, error) {
	if err := socket.Prepare(); err != nil {
		return nil, err
	}
	lock := flock.New(socket.LockPath(), flock.SetFlag(os.O_CREATE|os.O_RDWR|syscall.O_NOFOLLOW))
	if ok, err := lock.TryLock(); err != nil {
		return nil, err
	} else if !ok {
		return nil, crumb.Errorf(crumb.Conflict, "a daemon already serves this project on %s", socket.Path).WithHint("stop it with: cr daemon stop")
	}
	return lock, nil
}

func load(st *store.Store, log *zap.Logger) error {
	debug.SetGCPercent(-1) // nearly all that a load allocates stays in use
	defer memory.Pace(usage)
	began := time.Now()
	return st.Read(func(state *store.State) error {
		log.Info("loaded", zap.String("project", st.Workspace().Root), zap.Int("issues", state.Size()), zap.Duration("took", time.Since(began)))
		for _, warning := range state.Warnings {
			log.Warn(warning.Message)
		}
		return nil
	})
}

func usage() memory.Usage {
	samples := []metrics.Sample{{Name: "/gc/heap/live:bytes"}, {Name: "/memory/classes/total:bytes"}, {Name: "/memory/classes/heap/released:bytes"}}
	metrics.Read(samples)
	return memory.Usage{Live: int64(samples[0].Value.Uint64()), Total: int64(samples[1].Value.Uint64() - samples[2].Value.Uint64())}
}

func listen(path string, replacesLink bool) (*net.UnixListener, error) {
	if info, err := os.Lstat(path); err == nil && info.Mode().Type() != fs.ModeSocket && (!replacesLink || info.Mode().Type() != fs.ModeSymlink) {
		return nil, fmt.Errorf("%s is in the way, and is not a socket", path)
	}
	if err := os.Remove(path); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	// The socket is private from its first moment, even in a folder that CRUMBS_SOCKET chose.
	defer syscall.Umask(syscall.Umask(0o077))
	listener, err := net.ListenUnix("unix", &net.UnixAddr{Name: path, Net: "unix"})
	if err == nil {
		listener.SetUnlinkOnClose(false) // by then the path may be another daemon's
	}
	return listener, err
}

// outlive returns why the daemon has no more reason to run.
func (s *server) outlive(ctx context.Context, socketInode uint64) error {
	ticker := time.NewTicker(time.Second)
	defer ticker.Stop()
	for lastSeen := time.Now(); ; {
		select {
		case <-ctx.Done():
			return context.Cause(ctx)
		case <-ticker.C:
		}
		if socket, _ := jsonl.Stat(s.socket.Path); socket.Inode != socketInode {
			return errors.New("the socket was removed")
		}
		if s.ws.Exists() {
			lastSeen = time.Now()
		} else if time.Since(lastSeen) > absenceGrace {
			return errors.New("the workspace is gone")
		}
	}
}

func (s *server) accept(ctx context.Context, listener *net.UnixListener) {
	limit := connectionLimit()
	var excess doorstep
	for {
		conn, err := listener.AcceptUnix()
		if errors.Is(err, net.ErrClosed) {
			return
		} else if err != nil {
			s.log.Warn("cannot accept a connection", zap.Error(err))
			time.Sleep(50 * time.Millisecond) // descriptors may come free
			continue
		}
		if !s.admit(conn, limit) {
			leave := excess.join(conn)
			s.open.Go(func() {
				defer leave()
				s.turnAway(ctx, conn, limit)
			})
			continue
		}
		s.serve(ctx, conn)
	}
}

func connectionLimit() int {
	var files syscall.Rlimit
	if syscall.Getrlimit(syscall.RLIMIT_NOFILE, &files) != nil || files.Cur >= maxConnections+ownFiles {
		return maxConnections
	}
	return max(int(files.Cur)-ownFiles, int(files.Cur)/2)
}

func (s *server) admit(conn *net.UnixConn, limit int) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	if len(s.conns) >= limit {
		return false
	}
	s.conns[conn] = struct{}{}
	s.open.Add(1)
	return true
}

func (s *server) dismiss(conn *net.UnixConn) {
	s.mu.Lock()
	defer s.mu.Unlock()
	delete(s.conns, conn)
	s.open.Done()
}

// drain lets each connection finish the call that it is in.
func (s *server) drain() {
	s.mu.Lock()
	for conn := range s.conns {
		_ = conn.CloseRead() // it may have closed already
	}
	s.mu.Unlock()
	done := make(chan struct{})
	go func() { s.open.Wait(); close(done) }()
	select {
	case <-done:
	case <-time.After(drainTime):
	}
}
