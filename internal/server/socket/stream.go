package socket

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"sync"
	"time"

	"github.com/sourcegraph/jsonrpc2"

	"github.com/crumbs-tracker/crumbs/internal/codec"
	"github.com/crumbs-tracker/crumbs/internal/memory"
	"github.com/crumbs-tracker/crumbs/pkg/rpc"
)

const (
	// maxBatchReply bounds the memory of a batch, whose replies all go out together.
	maxBatchReply = 256 << 20
	maxBatchCalls = 10_000
	// notifyPatience is how long a subscriber may leave its socket full before it is dropped.
	notifyPatience = 10 * time.Second
)

// stream is the jsonrpc2.ObjectStream of one connection. It covers what the
// library's own streams do not: parse errors, batches, every form of id, size
// limits, half-closed clients, and results that are already encoded.
//
// The library sees each request as a method and a serial number, and so never
// scans params or results. The rest waits in pending under that number.
type stream struct {
	conn   *net.UnixConn
	reader *rpc.Reader
	// linger is called at the end of the input, and returns when nothing more is to be sent.
	linger func()
	closed func()

	// These five belong to the reading goroutine, which runs a batch's calls in turn.
	queue     []codec.Raw
	replies   rpc.JSON
	replySize int
	serial    uint64
	// replied are called once the replies to the message in hand have been sent.
	replied []func()

	pending sync.Map
	// sending is the response that the library is about to write, under its own lock.
	sending *jsonrpc2.Response
	writing sync.Mutex
}

// ReadObject implements jsonrpc2.ObjectStream.
func (s *stream) ReadObject(v any) error {
	for {
		message, batched, err := s.next()
		if err != nil {
			return err
		}
		c, failure := parseCall(message)
		c.batched = batched
		if failure == nil && s.replySize > maxBatchReply {
			if c.ID == nil {
				continue
			}
			failure = protocolError(jsonrpc2.CodeInvalidRequest, "not run: the batch's replies have passed 256 MiB")
		}
		if failure != nil {
			if err := s.reply(c, failure); err != nil {
				return err
			}
			continue
		}
		s.serial++
		s.pending.Store(s.serial, c)
		method, _ := codec.Marshal(c.Method) // strings always encode
		return v.(json.Unmarshaler).UnmarshalJSON(fmt.Appendf(nil, `{"id":%d,"method":%s}`, s.serial, method))
	}
}

// next returns the next request of the batch in hand, or else of the input.
func (s *stream) next() (message []byte, batched bool, err error) {
	for len(s.queue) == 0 {
		if err := s.finishBatch(); err != nil {
			return nil, false, err
		}
		for ; len(s.replied) > 0; s.replied = s.replied[1:] {
			s.replied[0]()
		}
		if message, err = s.reader.Read(); err == nil {
			err = codec.CheckLimits(message)
		}
		if err == nil && !isBatch(message) {
			return message, false, nil
		}
		if err == nil {
			err = s.beginBatch(message)
		} else {
			err = s.survive(err)
		}
		if err != nil {
			return nil, false, err
		}
	}
	message, s.queue = s.queue[0], s.queue[1:]
	return message, true, nil
}

// survive answers a message that could not be read, and returns nil if the next one can be.
func (s *stream) survive(err error) error {
	if errors.Is(err, io.ErrUnexpectedEOF) {
		return s.reply(new(call), protocolError(jsonrpc2.CodeParseError, "the message is shorter than its Content-Length"))
	}
	if !errors.Is(err, codec.ErrTooLong) && !errors.Is(err, codec.ErrTooDeep) && !errors.Is(err, rpc.ErrBadHeader) {
		if errors.Is(err, io.EOF) {
			s.linger()
		}
		return io.EOF
	}
	sendErr := s.reply(new(call), protocolError(jsonrpc2.CodeInvalidRequest, "the message "+err.Error()))
	if s.reader.Framing == rpc.Headers && !errors.Is(err, codec.ErrTooDeep) {
		discardInput(s.conn)
		return io.EOF
	}
	return sendErr
}

func (s *stream) beginBatch(message []byte) error {
	members, failure := parseBatch(message)
	if failure != nil {
		return s.reply(new(call), failure)
	}
	s.queue = members
	return nil
}

func (s *stream) finishBatch() error {
	reply := batchReply(s.replies)
	s.queue, s.replies, s.replySize = nil, nil, 0
	if reply == nil {
		return nil
	}
	return s.write(reply, 0)
}

func (s *stream) reply(c *call, failure *jsonrpc2.Error) error {
	response := c.response(failure)
	if !c.batched {
		return s.write(response, 0)
	}
	s.replies, s.replySize = append(append(s.replies, []byte(",")), response...), s.replySize+response.Len()
	return nil
}

// call returns the request that the library knows by id.
func (s *stream) call(id jsonrpc2.ID) *call {
	c, _ := s.pending.Load(id.Num)
	return c.(*call)
}

// WriteObject implements jsonrpc2.ObjectStream.
func (s *stream) WriteObject(v any) error {
	if s.sending == nil {
		notification, err := v.(json.Marshaler).MarshalJSON()
		if err != nil {
			return err
		}
		return s.write(rpc.JSON{notification}, notifyPatience)
	}
	c := s.call(s.sending.ID)
	s.pending.Delete(s.sending.ID.Num)
	if c.ID == nil {
		return nil
	}
	return s.reply(c, s.sending.Error)
}

// write sends one message, and gives up after patience unless that is 0.
func (s *stream) write(message rpc.JSON, patience time.Duration) error {
	s.writing.Lock()
	defer s.writing.Unlock()
	if patience > 0 {
		_ = s.conn.SetWriteDeadline(time.Now().Add(patience)) // on a closed connection the write fails too
		defer func() { _ = s.conn.SetWriteDeadline(time.Time{}) }()
	}
	if message.Len() > 1<<20 {
		defer memory.Shrink()
		_ = s.conn.SetWriteBuffer(4 << 20) // fewer turns between the two processes, where the system allows it
	}
	buffers := net.Buffers(s.reader.Framing.Frame(message))
	_, err := buffers.WriteTo(s.conn)
	return err
}

// Close implements jsonrpc2.ObjectStream.
func (s *stream) Close() error {
	defer s.closed()
	return s.conn.Close()
}

// discardInput lets a client finish sending, so that it gets to read its refusal.
func discardInput(conn *net.UnixConn) {
	_, _ = conn.CloseWrite(), conn.SetReadDeadline(time.Now().Add(2*time.Second))
	_, _ = io.Copy(io.Discard, conn)
}
