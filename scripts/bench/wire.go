package main

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"net"
	"time"

	"github.com/crumbs-tracker/crumbs/internal/codec"
)

const wireBuffer = 256 << 10

// wire exchanges lines with a server and does no more, so that it adds the same little to every server.
type wire struct {
	io.WriteCloser
	lines          *bufio.Reader
	setDeadline    func(time.Time) error
	request, reply []byte
}

func dial(socket string) (*wire, error) {
	conn, err := net.Dial("unix", socket)
	if err != nil {
		return nil, err
	}
	return &wire{WriteCloser: conn, lines: bufio.NewReaderSize(conn, wireBuffer), setDeadline: conn.SetDeadline}, nil
}

func (w *wire) close() {
	if w != nil {
		_ = w.Close() // all that was sent has been answered
	}
}

// read takes the next line into reply.
func (w *wire) read() error {
	for w.reply = w.reply[:0]; ; {
		part, err := w.lines.ReadSlice('\n')
		w.reply = append(w.reply, part...)
		if !errors.Is(err, bufio.ErrBufferFull) {
			return err
		}
	}
}

// exchange times a request, up to the last byte of the next line that comes.
func (w *wire) exchange(request []byte) (time.Duration, error) {
	w.request = request
	err := w.setDeadline(time.Now().Add(patience))
	began := time.Now()
	if err == nil {
		_, err = w.Write(request)
	}
	if err == nil {
		err = w.read()
	}
	return time.Since(began), err
}

func rpcRequest(method, params string) []byte {
	return fmt.Appendf(nil, `{"jsonrpc":"2.0","id":1,"method":%q,"params":%s}`+"\n", method, params)
}

// call makes a JSON-RPC call, and returns its result.
func (w *wire) call(method, params string) ([]byte, time.Duration, error) {
	took, err := w.exchange(rpcRequest(method, params))
	if err != nil {
		return nil, 0, err
	}
	var response struct {
		Result codec.Raw `json:"result"`
		Error  codec.Raw `json:"error"`
	}
	if err = codec.Unmarshal(w.reply, &response); err == nil && response.Error != nil {
		err = fmt.Errorf("%s gave the error %.300s", method, response.Error)
	}
	return response.Result, took, err
}

// dialEcho returns a wire on which every request gets the given reply.
func (b *bench) dialEcho(reply []byte) (*wire, error) {
	echo, err := dial(b.path("echo.sock"))
	if err == nil {
		_, err = echo.exchange(reply)
	}
	return echo, err
}

// echoOf times the bytes of w's latest exchange, with a server that does no work for them.
func (b *bench) echoOf(w *wire) (step timed, done func()) {
	var echo *wire
	return timed{bareEcho, func() (_ time.Duration, err error) {
		if echo == nil {
			echo, err = b.dialEcho(bytes.Clone(w.reply))
			if err != nil {
				return 0, err
			}
		}
		return echo.exchange(w.request)
	}}, func() { echo.close() }
}
