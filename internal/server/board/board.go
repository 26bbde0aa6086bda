// Package board serves the board's page, and the method table behind it, to a browser on this machine.
//
// It is an adapter: each call goes to the client in the browser's role, or the reader's, and the
// service decides what that may do. Nothing but the static page is served without the token.
package board

import (
	"context"
	"errors"
	"net"
	"net/http"
	"time"

	"github.com/crumbs-tracker/crumbs/internal/client"
	"github.com/crumbs-tracker/crumbs/pkg/crumb"
	"github.com/crumbs-tracker/crumbs/pkg/rpc"
)

const (
	maxBody    = 4 << 20
	maxHeader  = 64 << 10
	maxBatch   = 100
	maxCalls   = 64
	maxStreams = 32
	// patience is how long a browser may take to send a request, or to take a reply or an event.
	patience = 30 * time.Second
	// drainTime is how long calls in progress get to finish at shutdown.
	drainTime = 3 * time.Second
)

type server struct {
	client *client.Client
	role   rpc.Role
	// life ends at shutdown. It cuts short streams and waits, and nothing else.
	life context.Context
}

// Serve announces the board's address, and serves it until ctx ends. If the clone's board runs already, it only announces that.
func Serve(ctx context.Context, c *client.Client, options client.BoardOptions, announce func(url string)) error {
	ws, err := c.Workspace()
	if err != nil {
		return err
	}
	if c.Assignment() != nil {
		return crumb.Errorf(crumb.Refused, "an agent inside cr run cannot serve the board")
	}
	if err := checkPage(page); err != nil {
		return err
	}
	stem, err := privateStem(ws)
	if err != nil {
		return err
	}
	seat, err := takeSeat(ctx, stem, options)
	if err != nil {
		return err
	}
	defer seat.lock.Close()
	if seat.listener != nil {
		if err := warmUp(ctx, c); err != nil {
			return err
		}
	}
	announce(seat.url())
	if !options.NoOpen {
		openBrowser(ctx, stem, seat.url())
	}
	if seat.listener == nil {
		return nil
	}
	s := &server{client: c, role: rpc.BrowserRole, life: ctx}
	if options.ReadOnly {
		s.role = rpc.ReaderRole
	}
	return s.serve(seat.listener, seat.address)
}

// warmUp loads the project, so that a fault is reported on the terminal, and has the index make what the first views need.
func warmUp(ctx context.Context, c *client.Client) error {
	// It is the second search that indexes the text.
	search := rpc.Selection{Words: crumb.List{"-"}}
	for _, all := range []bool{false, true} {
		if _, err := rpc.Page.CallRaw(ctx, c, &rpc.PageParams{Selection: search, All: all}); err != nil {
			return err
		}
		ctx = rpc.OnWarning(ctx, func(crumb.Warning) {}) // they have been given once
	}
	_, err := rpc.Lanes.CallRaw(ctx, c, nil)
	return err
}

func (s *server) handler(at address) http.Handler {
	api := http.NewServeMux()
	api.Handle("POST /rpc", atMost(maxCalls, "calls", s.call))
	api.Handle("GET /events", atMost(maxStreams, "streams", s.stream))
	mux := http.NewServeMux()
	mux.Handle("/", withToken(at.Token, api))
	routePage(mux)
	return ownOrigin(at.Port, mux)
}

func (s *server) serve(listener net.Listener, at address) error {
	web := &http.Server{Handler: s.handler(at), ReadHeaderTimeout: patience, IdleTimeout: 4 * patience, MaxHeaderBytes: maxHeader}
	failed := make(chan error, 1)
	go func() { failed <- web.Serve(listener) }()
	select {
	case err := <-failed:
		return err
	case <-s.life.Done():
	}
	drain, cancel := context.WithTimeout(context.WithoutCancel(s.life), drainTime)
	defer cancel()
	if err := web.Shutdown(drain); !errors.Is(err, context.DeadlineExceeded) {
		return err
	}
	return nil
}

// untilShutdown returns a context for work that would otherwise never end.
func (s *server) untilShutdown(ctx context.Context) (context.Context, func()) {
	ctx, cancel := context.WithCancel(ctx)
	stop := context.AfterFunc(s.life, cancel)
	return ctx, func() { stop(); cancel() }
}
