package rpc

import (
	"errors"
	"fmt"
	"net"
	"os"
	"time"
)

// ErrSilent is wrapped, beside ErrConnection, when the daemon shows no sign of life, as when it is suspended.
var ErrSilent = errors.New("does not answer")

const (
	// A call that has been quiet for firstProbe sends a probe, and then ever fewer, down to one each lastProbe.
	firstProbe = 500 * time.Millisecond
	lastProbe  = 4 * time.Second
	// probePatience can be short, since the answer to a probe needs no lock and no file.
	probePatience = 1500 * time.Millisecond
	// leavingPatience covers the time in which a daemon that no longer listens finishes its calls.
	leavingPatience = 5 * time.Second
)

// probedConn reads and writes for as long as the daemon lives, however slow it is, and no longer.
type probedConn struct {
	conn   *net.UnixConn
	socket string
}

func (c probedConn) Read(p []byte) (n int, err error) {
	err = c.whileAlive(func() (err error) {
		n, err = c.conn.Read(p)
		return err
	})
	return n, err
}

func (c probedConn) Write(p []byte) (written int, err error) {
	err = c.whileAlive(func() error {
		n, err := c.conn.Write(p[written:])
		written += n
		return err
	})
	return written, err
}

func (c probedConn) whileAlive(step func() error) error {
	var unreached time.Duration
	for quiet := firstProbe; ; quiet = min(2*quiet, lastProbe) {
		_ = c.conn.SetDeadline(time.Now().Add(quiet)) // on a closed connection the step fails too
		if err := step(); !errors.Is(err, os.ErrDeadlineExceeded) {
			return err
		}
		err := c.probe()
		if err == nil {
			unreached = 0
			continue
		}
		unreached += quiet
		if errors.Is(err, os.ErrDeadlineExceeded) || unreached > leavingPatience {
			return c.silent()
		}
	}
}

// probe asks on a connection of its own, since this one's requests are answered in order.
func (c probedConn) probe() error {
	conn, err := dialUnix(c.socket)
	if err != nil {
		return err
	}
	defer conn.Close()
	if peerPID(conn) != peerPID(c.conn) {
		return errors.New("another daemon has the socket")
	}
	_ = conn.SetDeadline(time.Now().Add(probePatience))
	if _, err = conn.Write([]byte(`{"jsonrpc":"2.0","id":1,"method":"` + StatusMethod + `"}` + "\n")); err == nil {
		_, err = conn.Read(make([]byte, 4096)) // even a refusal is a sign of life
	}
	return err
}

func (c probedConn) silent() error {
	if pid := peerPID(c.conn); pid != 0 {
		return fmt.Errorf("crumbsd (pid %d) %w", pid, ErrSilent)
	}
	return fmt.Errorf("crumbsd %w", ErrSilent)
}

// peerPID is the process at the other end, or 0 if it is out of this one's sight.
func peerPID(conn *net.UnixConn) (pid int) {
	if raw, err := conn.SyscallConn(); err == nil {
		_ = raw.Control(func(fd uintptr) { pid = socketPeer(int(fd)) })
	}
	return pid
}

func dialUnix(path string) (*net.UnixConn, error) {
	return net.DialUnix("unix", nil, &net.UnixAddr{Name: path, Net: "unix"})
}
