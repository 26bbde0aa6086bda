package socket

import (
	"context"
	"errors"
	"net"
	"os"
	"slices"
	"sync/atomic"
	"syscall"
	"time"

	"github.com/sourcegraph/jsonrpc2"
	"go.uber.org/zap"

	"github.com/crumbs-tracker/crumbs/internal/build"
	"github.com/crumbs-tracker/crumbs/internal/codec"
	"github.com/crumbs-tracker/crumbs/internal/request"
	"github.com/crumbs-tracker/crumbs/pkg/crumb"
	"github.com/crumbs-tracker/crumbs/pkg/rpc"
)

const (
	// maxBackground bounds the waits and subscriptions of one connection.
	maxBackground = 64
	probeInterval = time.Second
)

// session dispatches one connection's requests. They run in the order sent,
// but for waits and subscriptions, which go on in the background.
type session struct {
	*server
	stream *stream
	// life ends at shutdown. It cuts short waits and subscriptions, and nothing else.
	life       context.Context
	background atomic.Int32
	// idle gets a token whenever background work ends.
	idle chan struct{}
}

func (s *server) serve(life context.Context, conn *net.UnixConn) {
	se := &session{server: s, life: life, idle: make(chan struct{}, 1)}
	se.stream = &stream{conn: conn, reader: rpc.NewReader(conn, codec.MaxBytes), linger: se.linger, closed: func() { s.dismiss(conn) }}
	jsonrpc2.NewConn(context.WithoutCancel(life), se.stream, se, jsonrpc2.SetLogger(se),
		jsonrpc2.OnSend(func(_ *jsonrpc2.Request, response *jsonrpc2.Response) { se.stream.sending = response }))
}

// Printf implements jsonrpc2.Logger. All that it hears of is clients that went away.
func (se *session) Printf(format string, args ...any) { se.log.Sugar().Debugf(format, args...) }

// Handle implements jsonrpc2.Handler.
func (se *session) Handle(ctx context.Context, conn *jsonrpc2.Conn, req *jsonrpc2.Request) {
	c, op := se.stream.call(req.ID), rpc.Lookup(req.Method)
	respond := func(ctx context.Context) {
		response := &jsonrpc2.Response{ID: req.ID}
		if err := se.dispatch(ctx, conn, c, op); ctx.Err() != nil {
			_ = conn.Close() // no answer at all tells cr to carry on by itself
			return
		} else if err != nil {
			response.Error = apiError(err)
		}
		if conn.SendResponse(ctx, response) != nil {
			_ = conn.Close()
		}
	}
	switch {
	case op == nil || op.Effect != rpc.Waits:
		respond(ctx)
	case c.batched || se.background.Load() >= maxBackground:
		// Nothing is read meanwhile, so only a probe can tell that the client has gone.
		ctx, cancel := context.WithCancel(ctx)
		defer cancel()
		go func() {
			defer cancel()
			for ctx.Err() == nil && se.present() {
				_ = request.Pause(ctx, probeInterval)
			}
		}()
		se.untilShutdown(ctx, respond)
	default:
		se.inBackground(ctx, respond)
	}
}

func (se *session) dispatch(ctx context.Context, conn *jsonrpc2.Conn, c *call, op *rpc.Op) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			se.log.Error("panic", zap.Stringp("method", c.Method), zap.Any("cause", cause), zap.Stack("stack"))
			err = withData(jsonrpc2.CodeInternalError, crumb.Errorf(crumb.Failure, "internal error: %v", cause))
		}
	}()
	if c.Meta.Store != "" && c.Meta.Store != se.ws.Dir() {
		return crumb.Errorf(crumb.WrongDaemon, "the daemon on %s serves %s", se.socket.Path, se.ws.Root).WithHint("unset CRUMBS_SOCKET")
	}
	// A notification is sent by a client that never meant to wait.
	ctx = request.With(rpc.As(ctx, c.Meta.Role), request.Remote{Sent: c.Params, Gone: func() bool { return c.ID != nil && !se.present() }})
	// The store asks again under its lock. This is for the changes that are not events.
	if *c.Method == rpc.StopMethod || op != nil && op.Effect == rpc.Writes {
		if err := request.Abandoned(ctx); err != nil {
			return err
		}
	}
	if op == nil {
		ops := rpc.DaemonOps()
		if i := slices.IndexFunc(ops, func(op *rpc.Op) bool { return op.Name == *c.Method }); i >= 0 {
			return se.control(ctx, c, ops[i])
		}
	}
	if c.Meta.Build != "" && c.Meta.Build != build.Version() {
		return crumb.Errorf(crumb.WrongDaemon, "the daemon is version %s, and this is %s", build.Version(), c.Meta.Build).
			WithHint("replace it with: cr daemon start")
	}
	if op == nil {
		return NoMethod(*c.Method)
	}
	params, err := op.DecodeParams(c.Params)
	if err != nil {
		return err
	}
	if op.Effect == rpc.Streams {
		return se.subscribe(ctx, conn, c, params.(*rpc.SubscribeParams))
	}
	c.result, err = se.api.Call(c.listen(ctx), op, params)
	return err
}

// control answers the methods that are about the daemon, for a client of any build.
func (se *session) control(ctx context.Context, c *call, op *rpc.Op) error {
	params, err := op.DecodeParams(c.Params)
	if err != nil {
		return err
	}
	if err := se.api.API.Permit(ctx, op, params); err != nil {
		return err
	}
	status := rpc.DaemonStatus{Running: true, PID: new(os.Getpid()), Socket: se.socket.Path, Version: new(build.Version()), Store: se.ws.Dir()}
	switch *c.Method {
	case rpc.DiscoverMethod:
		document, err := se.openRPC()
		c.result = rpc.JSON{document}
		return err
	case rpc.StopMethod:
		se.stop(errors.New("a client asked"))
		status.Running = false
	}
	return c.setResult(&status)
}

func (c *call) setResult(v any) error {
	data, err := codec.Marshal(v)
	c.result = rpc.JSON{data}
	return err
}

func (se *session) subscribe(ctx context.Context, conn *jsonrpc2.Conn, c *call, params *rpc.SubscribeParams) error {
	if se.background.Load() >= maxBackground {
		return crumb.Errorf(crumb.Busy, "this connection has its limit of %d waits and subscriptions", maxBackground)
	}
	sub, err := se.api.Subscribe(ctx, params)
	if err != nil {
		return err
	}
	// The notifications start once the reply is out, which is when the next request is read.
	se.stream.replied = append(se.stream.replied, func() {
		se.inBackground(ctx, func(ctx context.Context) {
			defer conn.Close() // a subscriber that is dropped must know it
			for {
				change, err := sub.Next(ctx)
				if err != nil || conn.Notify(ctx, rpc.ChangedMethod, change) != nil {
					return
				}
			}
		})
	})
	return c.setResult(&sub)
}

func (se *session) untilShutdown(ctx context.Context, work func(context.Context)) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	defer context.AfterFunc(se.life, cancel)()
	work(ctx)
}

func (se *session) inBackground(ctx context.Context, work func(context.Context)) {
	se.background.Add(1)
	go func() {
		se.untilShutdown(ctx, work)
		se.background.Add(-1)
		select {
		case se.idle <- struct{}{}:
		default:
		}
	}()
}

// present reports whether the client can still be sent to. An empty write fails once it has closed both halves.
// It goes past the connection's own Write, which would queue behind a reply that the client is not reading.
func (se *session) present() (open bool) {
	if raw, err := se.stream.conn.SyscallConn(); err == nil {
		_ = raw.Control(func(fd uintptr) {
			_, err := syscall.Write(int(fd), nil)
			open = err == nil || errors.Is(err, syscall.EAGAIN)
		})
	}
	return open
}

// linger keeps the connection for a client that has closed only its sending half, as nc and socat do.
func (se *session) linger() {
	for se.background.Load() > 0 && se.present() {
		select {
		case <-se.idle:
		case <-time.After(probeInterval):
		}
	}
}
