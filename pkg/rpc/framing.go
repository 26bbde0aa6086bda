package rpc

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"

	"github.com/crumbs-tracker/crumbs/internal/codec"
)

// Framing is how messages are delimited on a connection.
type Framing uint8

// The framings.
const (
	// Lines is one message a line.
	Lines Framing = iota
	// Headers puts a Content-Length header before each message, as editors do.
	Headers
)

// ErrBadHeader means that the rest of the stream cannot be framed.
var ErrBadHeader = errors.New("has no usable Content-Length header")

// Frame returns the message as it goes on the wire.
func (f Framing) Frame(message JSON) JSON {
	if f == Lines {
		return append(slices.Clip(message), []byte("\n"))
	}
	return append(JSON{fmt.Appendf(nil, "Content-Length: %d\r\n\r\n", message.Len())}, message...)
}

// Reader reads messages in the framing that the stream's first byte shows.
type Reader struct {
	// Framing is known once Read has returned.
	Framing Framing

	in      *bufio.Reader
	limit   int
	started bool
	// skipping is set inside a line that was refused as too long.
	skipping bool
}

// NewReader reads messages of up to limit bytes from r.
func NewReader(r io.Reader, limit int) *Reader { return &Reader{in: bufio.NewReader(r), limit: limit} }

// Read returns the next message, or io.EOF after the last. A message past the
// limit gives codec.ErrTooLong as soon as that is known; with Lines the stream
// can still be read on from the next.
func (r *Reader) Read() ([]byte, error) {
	if !r.started {
		first, err := r.in.Peek(1)
		if err != nil {
			return nil, err
		}
		// No JSON value starts with this letter, and every header name that editors send does.
		r.started = true
		if first[0] == 'C' || first[0] == 'c' {
			r.Framing = Headers
		}
	}
	if r.Framing == Headers {
		return r.readBody()
	}
	for {
		line, err := r.readLine(r.limit)
		line = bytes.TrimSpace(bytes.TrimPrefix(line, []byte("\uFEFF")))
		if len(line) > 0 {
			return line, nil
		} else if err != nil {
			return nil, err
		}
	}
}

func (r *Reader) readLine(limit int) (line []byte, err error) {
	for {
		piece, err := r.in.ReadSlice('\n')
		more := errors.Is(err, bufio.ErrBufferFull)
		if r.skipping {
			r.skipping = more
			if err != nil && !more {
				return nil, err
			}
			continue
		}
		line = append(line, piece...)
		if len(line)-len("\r\n") > limit {
			r.skipping = more
			return nil, codec.ErrTooLong
		}
		if !more {
			return line, err
		}
	}
}

func (r *Reader) readBody() ([]byte, error) {
	const maxHeaders, maxHeaderLength = 16, 1024
	length := -1
	for headers := 0; ; {
		line, err := r.readLine(maxHeaderLength)
		if errors.Is(err, codec.ErrTooLong) || headers > maxHeaders {
			return nil, ErrBadHeader
		} else if err != nil {
			return nil, err
		}
		line = bytes.TrimSpace(line)
		if len(line) == 0 {
			if headers > 0 {
				break
			}
			continue
		}
		headers++
		name, value, isHeader := bytes.Cut(line, []byte(":"))
		if bytes.EqualFold(name, []byte("Content-Length")) {
			length, err = strconv.Atoi(string(bytes.TrimSpace(value)))
		}
		if err != nil || !isHeader {
			return nil, ErrBadHeader
		}
	}
	if length < 0 {
		return nil, ErrBadHeader
	} else if length > r.limit {
		return nil, codec.ErrTooLong
	}
	body := make([]byte, length)
	_, err := io.ReadFull(r.in, body)
	return body, err
}
