package socket

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"slices"
	"testing"
	"testing/iotest"
	"unicode/utf8"

	"github.com/sourcegraph/jsonrpc2"

	"github.com/crumbs-tracker/crumbs/internal/codec"
	"github.com/crumbs-tracker/crumbs/pkg/rpc"
)

const fuzzLimit = 300

func messagesOf(r io.Reader) (messages []string) {
	for reader := rpc.NewReader(r, fuzzLimit); ; {
		message, err := reader.Read()
		if errors.Is(err, codec.ErrTooLong) && reader.Framing == rpc.Lines {
			continue
		} else if err != nil {
			return messages
		}
		messages = append(messages, string(message))
	}
}

// FuzzRequests holds the framing and the parser to the standard library's idea of JSON.
func FuzzRequests(f *testing.F) {
	for _, seed := range []string{
		`{"jsonrpc":"2.0","id":1,"method":"show","params":{"ids":["a"],"fields":"id"}}` + "\r\n\n[1,{}]",
		`{"jsonrpc":"2.0","id":"\u00e9","method":"create","params":{"title":"x","priority":"P1","due_at":"+2d","attempts":1}}`,
		`[{"jsonrpc":"2.0","id":-1.5e3,"method":"wait","params":{"timeout":"1s"},"meta":{"build":"x"}},null]`,
		`{"jsonrpc":"2.0","id":null,"method":"phase.fail","params":{"id":"a","phase":"cook","payload":{"intent":[]}}}`,
		"Content-Length: 2\r\nContent-Type: x\r\n\r\n{}content-length:3\n\n[1]",
		"Content-Length: -1\r\n\r\n", "\uFEFF{}", `{"id":1e}`, `{"id":"\x"}`, `{"id":01}`, `{"x":[1,,]}`, "{}\x00x", "{\"id\":\"\xff\"}",
		`{"method":1,"x":}`, "[1,]", "[1]x",
	} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, input []byte) {
		messages := messagesOf(bytes.NewReader(input))
		if trickled := messagesOf(iotest.OneByteReader(bytes.NewReader(input))); !slices.Equal(messages, trickled) {
			t.Fatalf("read at once: %q; a byte at a time: %q", messages, trickled)
		}
		for _, message := range messages {
			if len(message) > fuzzLimit+len("\r\n") {
				t.Fatalf("a message of %d bytes passed the limit", len(message))
			}
			checkMessage(t, []byte(message))
		}
	})
}

func checkMessage(t *testing.T, message []byte) {
	valid := json.Valid(message) && utf8.Valid(message)
	if isBatch(message) {
		members, failure := parseBatch(message)
		if broken := failure != nil && failure.Code == jsonrpc2.CodeParseError; broken == valid {
			t.Fatalf("%q gave %v", message, failure)
		}
		for _, member := range members {
			checkRequest(t, member, true)
		}
		return
	}
	checkRequest(t, message, valid)
}

func checkRequest(t *testing.T, message []byte, valid bool) {
	c, failure := parseCall(message)
	if broken := failure != nil && failure.Code == jsonrpc2.CodeParseError; broken == valid {
		t.Fatalf("%q gave %v", message, failure)
	}
	c.result = rpc.JSON{[]byte("null")}
	if failure == nil {
		if op := rpc.Lookup(*c.Method); op != nil {
			if _, err := op.DecodeParams(c.Params); err != nil {
				failure = apiError(err)
			}
		}
	}
	if reply := c.response(failure).Bytes(); !json.Valid(reply) || !utf8.Valid(reply) || bytes.ContainsAny(reply, "\r\n") {
		t.Fatalf("%q got the reply %q", message, reply)
	}
}
