package board

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"syscall"

	"github.com/gofrs/flock"
	"github.com/google/renameio/v2"

	"github.com/crumbs-tracker/crumbs/internal/client"
	"github.com/crumbs-tracker/crumbs/internal/codec"
	"github.com/crumbs-tracker/crumbs/internal/workspace"
	"github.com/crumbs-tracker/crumbs/pkg/crumb"
	"github.com/crumbs-tracker/crumbs/pkg/rpc"
)

const loopback = "127.0.0.1"

// address is where a clone's board is served, or last was.
type address struct {
	Port     uint16 `json:"port"`
	Token    string `json:"token"`
	ReadOnly bool   `json:"read_only"`
}

func (a address) url() string { return fmt.Sprintf("http://%s:%d/#%s", loopback, a.Port, a.Token) }

// privateStem starts the paths of the board's private files.
func privateStem(ws *workspace.Workspace) (string, error) {
	if ws.GitDir == "" && !ws.HasStore() { // a beads folder outside git has no private folder, and is left as it is
		return ws.Socket().Path + ".board", ws.Socket().Prepare()
	}
	err := ws.MakePrivate()
	return filepath.Join(ws.Private(), "board"), err
}

// seat is an address, and the listener on it unless another process serves there already.
type seat struct {
	address
	listener net.Listener
	// lock is held by the board whose address the file has.
	lock *flock.Flock
}

// takeSeat listens at the clone's address, or finds the board that does.
func takeSeat(ctx context.Context, stem string, options client.BoardOptions) (s seat, err error) {
	// Boards that start together take turns, so none reads the file before the first has written it.
	turn := flock.New(stem + ".turn")
	if err := turn.Lock(); err != nil {
		return s, err
	}
	defer turn.Close()
	if data, err := os.ReadFile(stem + ".json"); err != nil || codec.Unmarshal(data, &s.address) != nil || s.Token == "" {
		s.address = address{Token: rand.Text()}
	}
	s.lock = flock.New(stem + ".lock")
	first, err := s.lock.TryLock()
	if err != nil {
		return s, err
	}
	if !first && (options.Port == 0 || options.Port == s.Port) {
		return s, s.checkMode(options)
	}
	if err := s.listen(ctx, options.Port); err != nil || !first {
		return s, err
	}
	s.ReadOnly = options.ReadOnly
	data, _ := codec.Marshal(&s.address) // it always encodes
	return s, writePrivate(stem+".json", data)
}

func writePrivate(path string, data []byte) error {
	return renameio.WriteFile(path, data, 0o600, renameio.WithStaticPermissions(0o600), renameio.WithTempDir(filepath.Dir(path)))
}

func (s *seat) checkMode(options client.BoardOptions) error {
	if s.Port != 0 && s.ReadOnly == options.ReadOnly {
		return nil
	}
	return crumb.Errorf(crumb.Conflict, "this clone has a board running already, with other options").WithHint("stop that one, or give this one its own --port")
}

func (s *seat) listen(ctx context.Context, chosen uint16) (err error) {
	if chosen != 0 {
		s.Port = chosen
	}
	s.listener, err = new(net.ListenConfig).Listen(ctx, "tcp4", fmt.Sprintf("%s:%d", loopback, s.Port))
	if errors.Is(err, syscall.EADDRINUSE) && chosen == 0 && s.Port != 0 {
		rpc.Warn(ctx, crumb.Warning{Message: fmt.Sprintf("another program has port %d, so the board has a new address", s.Port)})
		s.address = address{Token: rand.Text()} // a tab that was left open has been sending that program the old one
		return s.listen(ctx, 0)
	} else if err != nil {
		return crumb.Errorf(crumb.Failure, "cannot serve the board: %v", err).WithHint("choose another port with --port")
	}
	s.Port = s.listener.Addr().(*net.TCPAddr).AddrPort().Port()
	return nil
}
