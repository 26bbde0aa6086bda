package socket

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"unicode/utf8"

	"github.com/sourcegraph/jsonrpc2"

	"github.com/crumbs-tracker/crumbs/internal/codec"
	"github.com/crumbs-tracker/crumbs/pkg/crumb"
	"github.com/crumbs-tracker/crumbs/pkg/rpc"
)

// call is one request, and then its answer.
type call struct {
	Version string `json:"jsonrpc"`
	// ID is kept as it was sent, since it may be null, negative or a fraction. A notification has none.
	ID     codec.Raw `json:"id"`
	Method *string   `json:"method"`
	Params codec.Raw `json:"params"`
	Meta   rpc.Meta  `json:"meta"`

	batched  bool
	result   rpc.JSON
	warnings []crumb.Warning
	entry    *crumb.LogEntry
}

// listen returns a context that gathers the response's meta. It keeps each warning once: a query that gives way is run twice.
func (c *call) listen(ctx context.Context) context.Context {
	if c.Meta.Log {
		ctx = rpc.OnWrite(ctx, func(entry crumb.LogEntry) { c.entry = &entry })
	}
	return rpc.WarnOnce(rpc.OnWarning(ctx, func(w crumb.Warning) { c.warnings = append(c.warnings, w) }))
}

// parseCall returns the request in a message, or the error that JSON-RPC 2.0 requires.
func parseCall(message []byte) (*call, *jsonrpc2.Error) {
	c := new(call)
	err := decode(message, c)
	if _, broken := errors.AsType[*codec.SyntaxError](err); broken {
		return new(call), protocolError(jsonrpc2.CodeParseError, "the message "+err.Error())
	}
	if string(c.Params) == "null" {
		c.Params = nil
	}
	switch {
	case startsWith(c.ID, "{[tf"):
		c.ID, err = nil, errors.New("has an id that is not a string, a number or null")
	case err != nil:
	case c.Version != "2.0":
		err = errors.New(`lacks "jsonrpc":"2.0"`)
	case c.Method == nil:
		err = errors.New("has no method")
	case c.Params != nil && !startsWith(c.Params, "{["):
		err = errors.New("has params that are not an object")
	default:
		return c, nil
	}
	return c, protocolError(jsonrpc2.CodeInvalidRequest, "the request "+err.Error())
}

func isBatch(message []byte) bool { return startsWith(bytes.TrimSpace(message), "[") }

// parseBatch returns the members of a batch, or the one error that answers it.
func parseBatch(message []byte) (members []codec.Raw, _ *jsonrpc2.Error) {
	if !isOverfull(message) {
		if err := decode(message, &members); err != nil {
			return nil, protocolError(jsonrpc2.CodeParseError, "the batch "+err.Error())
		}
	}
	if len(members) == 0 {
		return nil, protocolError(jsonrpc2.CodeInvalidRequest, fmt.Sprintf("a batch must hold 1 to %d requests", maxBatchCalls))
	}
	return members, nil
}

// batchReply makes a list of replies that each have a comma before them. With none it is nil.
func batchReply(replies rpc.JSON) rpc.JSON {
	if replies == nil {
		return nil
	}
	replies[0] = []byte("[")
	return append(replies, []byte("]"))
}

// isOverfull stops counting at the limit. Decoded whole, millions of tiny members would take 30 times the message's size.
func isOverfull(batch []byte) bool {
	if bytes.Count(batch, []byte(",")) < maxBatchCalls {
		return false
	}
	decoder := json.NewDecoder(bytes.NewReader(batch))
	_, err := decoder.Token()
	var member json.RawMessage
	for count := 0; err == nil && decoder.More(); count++ {
		if count == maxBatchCalls {
			return true
		}
		err = decoder.Decode(&member)
	}
	return false
}

// decode refuses bytes that are not UTF-8, which would be echoed in an id or mangled in a title.
func decode(message []byte, v any) error {
	if !utf8.Valid(message) {
		return &codec.SyntaxError{Cause: "it is not UTF-8"}
	}
	return codec.Unmarshal(message, v)
}

func startsWith(value []byte, choices string) bool {
	return len(value) > 0 && slices.Contains([]byte(choices), value[0])
}

func protocolError(code int64, message string) *jsonrpc2.Error {
	return withData(code, crumb.Errorf(crumb.Invalid, "%s", message))
}

// apiError gives an error the code for its kind: invalid params, or else -32000 less cr's exit status.
func apiError(err error) *jsonrpc2.Error {
	if own, ok := errors.AsType[*jsonrpc2.Error](err); ok {
		return own
	}
	failure := crumb.AsError(err)
	if failure.Kind == crumb.Invalid {
		return withData(jsonrpc2.CodeInvalidParams, failure)
	}
	return withData(-32000-int64(failure.Kind.ExitStatus()), failure)
}

func withData(code int64, failure *crumb.Error) *jsonrpc2.Error {
	err := &jsonrpc2.Error{Code: code, Message: failure.Message}
	err.SetError(failure)
	return err
}

// response encodes the answer. The result goes last and as it is, which rpc.Client relies on.
func (c *call) response(failure *jsonrpc2.Error) rpc.JSON {
	head := append([]byte(`{"jsonrpc":"2.0","id":`), cmp.Or(string(c.ID), "null")...)
	if len(c.warnings) > 0 || c.entry != nil {
		meta, _ := codec.Marshal(&rpc.Meta{Warnings: c.warnings, Entry: c.entry}) // strings always encode
		head = append(append(head, `,"meta":`...), meta...)
	}
	if failure != nil {
		body, _ := codec.Marshal(failure)
		return rpc.JSON{head, []byte(`,"error":`), body, []byte("}")}
	}
	return slices.Concat(rpc.JSON{append(head, `,"result":`...)}, c.result, rpc.JSON{[]byte("}")})
}
