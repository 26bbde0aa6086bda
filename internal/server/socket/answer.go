package socket

import (
	"context"
	"fmt"

	"github.com/sourcegraph/jsonrpc2"

	"github.com/crumbs-tracker/crumbs/internal/codec"
	"github.com/crumbs-tracker/crumbs/pkg/rpc"
)

// Dispatch runs one request.
type Dispatch func(ctx context.Context, method string, params []byte) (rpc.JSON, error)

// Answer replies to one message as the socket would, for a transport that has no connection to keep.
// A batch may hold up to most requests. There is no reply to notifications, and a request cannot name its own role.
func Answer(ctx context.Context, message []byte, most int, dispatch Dispatch) (reply rpc.JSON) {
	if err := codec.CheckLimits(message); err != nil {
		return new(call).response(protocolError(jsonrpc2.CodeInvalidRequest, "the message "+err.Error()))
	}
	if !isBatch(message) {
		return answerOne(ctx, message, dispatch)
	}
	members, failure := parseBatch(message)
	if len(members) > most {
		failure = protocolError(jsonrpc2.CodeInvalidRequest, fmt.Sprintf("a batch may hold %d requests at most", most))
	}
	if failure != nil {
		return new(call).response(failure)
	}
	for _, member := range members {
		if one := answerOne(ctx, member, dispatch); one != nil {
			reply = append(append(reply, []byte(",")), one...)
		}
	}
	return batchReply(reply)
}

func answerOne(ctx context.Context, message []byte, dispatch Dispatch) rpc.JSON {
	c, failure := parseCall(message)
	if failure != nil {
		return c.response(failure)
	}
	var err error
	c.result, err = dispatch(c.listen(ctx), *c.Method, c.Params)
	switch {
	case c.ID == nil:
		return nil
	case err != nil:
		return c.response(apiError(err))
	}
	return c.response(nil)
}

// NoMethod is the error for a Dispatch to give when it does not know the method.
func NoMethod(name string) error {
	return protocolError(jsonrpc2.CodeMethodNotFound, fmt.Sprintf("there is no method %.100q; rpc.discover lists them", name))
}
