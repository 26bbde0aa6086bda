package rpc

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"sync"

	"github.com/crumbs-tracker/crumbs/internal/codec"
	"github.com/crumbs-tracker/crumbs/internal/workspace"
	"github.com/crumbs-tracker/crumbs/pkg/crumb"
)

// ErrConnection is wrapped by errors that come from the connection and not from
// the API. The call may or may not have run: send a write again with its request id.
var ErrConnection = errors.New("lost the connection to the daemon")

// Client is the Caller for a daemon. It is safe for concurrent use, and makes
// one call at a time: give a long wait a Client of its own. A call waits for a
// daemon that is slow, and fails with ErrSilent on one that is suspended.
type Client struct {
	// Expect, if set before the first call, makes a daemon that does not match decline.
	Expect *Meta

	probed probedConn
	mu     sync.Mutex
	reader *Reader
}

// Open connects to the daemon of the project that dir is in.
func Open(dir string) (*Client, error) {
	ws, err := workspace.Find(dir)
	if err != nil {
		return nil, err
	}
	socket := ws.Socket()
	if err := socket.Check(); err != nil {
		return nil, fmt.Errorf("no daemon serves %s: %w", ws.Root, err)
	}
	client, err := Dial(socket.Path)
	if err == nil {
		client.Expect = &Meta{Store: ws.Dir()}
	}
	return client, err
}

// Dial connects to the socket at path.
func Dial(path string) (*Client, error) {
	conn, err := dialUnix(path)
	if err != nil {
		return nil, err
	}
	probed := probedConn{conn, path}
	return &Client{probed: probed, reader: NewReader(probed, math.MaxInt)}, nil
}

// Close ends the connection.
func (c *Client) Close() error { return c.probed.conn.Close() }

// Call implements Caller.
func (c *Client) Call(ctx context.Context, op *Op, params any) (JSON, error) {
	return c.call(ctx, op.Name, params)
}

// Status asks the daemon about itself.
func (c *Client) Status(ctx context.Context) (DaemonStatus, error) {
	return c.control(ctx, StatusMethod)
}

// Stop asks the daemon to exit, and waits until it hangs up.
func (c *Client) Stop(ctx context.Context) (DaemonStatus, error) {
	status, err := c.control(ctx, StopMethod)
	if err == nil {
		_, _ = c.exchange(ctx, nil)
	}
	return status, err
}

func (c *Client) control(ctx context.Context, method string) (status DaemonStatus, err error) {
	result, err := c.call(ctx, method, NoParams{})
	if err != nil {
		return status, err
	}
	return status, codec.Unmarshal(result.Bytes(), &status)
}

// Subscribe implements Caller. The stream has a connection of its own.
func (c *Client) Subscribe(ctx context.Context, params *SubscribeParams) (sub Subscription, err error) {
	own, err := Dial(c.probed.socket)
	if err != nil {
		return sub, fmt.Errorf("%w: %w", ErrConnection, err)
	}
	own.Expect = c.Expect
	if sub, err = Subscribe.Call(ctx, own, params); err != nil {
		return sub, errors.Join(err, own.Close())
	}
	context.AfterFunc(ctx, func() { _ = own.Close() })
	sub.Next = func(ctx context.Context) (crumb.Change, error) {
		var notification struct {
			Params crumb.Change `json:"params"`
		}
		message, err := own.exchange(ctx, nil)
		if err == nil {
			err = codec.Unmarshal(message, &notification)
		}
		return notification.Params, err
	}
	return sub, nil
}

type requestMessage struct {
	Version string `json:"jsonrpc"`
	ID      int    `json:"id"`
	Method  string `json:"method"`
	Params  any    `json:"params"`
	Meta    *Meta  `json:"meta,omitempty"`
}

func (c *Client) call(ctx context.Context, method string, params any) (JSON, error) {
	meta := *cmp.Or(c.Expect, new(Meta))
	meta.Role, meta.Log = RoleOf(ctx), LoggerOf(ctx) != nil
	body, err := codec.MarshalOnce(&requestMessage{"2.0", 1, method, params, &meta})
	if err != nil {
		return nil, err
	}
	if err := codec.CheckLimits(body); err != nil {
		return nil, crumb.Errorf(crumb.Invalid, "the request %v", err)
	}
	message, err := c.exchange(ctx, Headers.Frame(JSON{body}))
	if err != nil {
		return nil, err
	}
	// The daemon writes the result last, so it can be cut out without being scanned.
	// Inside a string the quotes of this marker would be escaped.
	head, result, succeeded := bytes.Cut(message, []byte(`,"result":`))
	if succeeded && !bytes.Contains(head, []byte(`"meta"`)) {
		return JSON{bytes.TrimSuffix(result, []byte("}"))}, nil
	}
	var response struct {
		Meta  Meta `json:"meta"`
		Error struct {
			Code int         `json:"code"`
			Data crumb.Error `json:"data"`
		} `json:"error"`
	}
	if succeeded {
		head = append(bytes.Clone(head), '}')
	}
	if err := codec.Unmarshal(head, &response); err != nil {
		return nil, fmt.Errorf("%w: its reply %w", ErrConnection, err)
	}
	Warn(ctx, response.Meta.Warnings...)
	if meta.Log && response.Meta.Entry != nil {
		LoggerOf(ctx)(*response.Meta.Entry)
	}
	const methodNotFound = -32601
	if response.Error.Code == methodNotFound { // every method of this build is in its daemon
		return nil, crumb.Errorf(crumb.WrongDaemon, "the daemon is of another version, which has no method %s", method).WithHint("replace it with: cr daemon start")
	}
	if !succeeded {
		return nil, &response.Error.Data
	}
	return JSON{bytes.TrimSuffix(result, []byte("}"))}, nil
}

// hangUp tells the daemon at once that nobody waits. Closing alone would not,
// while a child that is being started holds a copy of the descriptor.
func (c *Client) hangUp() error { return errors.Join(c.probed.conn.CloseRead(), c.Close()) }

// exchange sends a message, if there is one, and reads the next.
func (c *Client) exchange(ctx context.Context, message JSON) (reply []byte, err error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	defer context.AfterFunc(ctx, func() { _ = c.hangUp() })()
	if message != nil {
		_, err = message.WriteTo(c.probed)
	}
	if err == nil {
		reply, err = c.reader.Read()
	}
	if err == nil {
		return reply, nil
	}
	_ = c.hangUp() // or a late reply would be taken for the next call's
	if ctx.Err() != nil {
		err = context.Cause(ctx)
	}
	return nil, fmt.Errorf("%w: %w", ErrConnection, err)
}
