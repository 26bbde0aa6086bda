package service

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"strings"

	"github.com/crumbs-tracker/crumbs/internal/codec"
	"github.com/crumbs-tracker/crumbs/internal/request"
	"github.com/crumbs-tracker/crumbs/internal/store"
	"github.com/crumbs-tracker/crumbs/pkg/crumb"
	"github.com/crumbs-tracker/crumbs/pkg/rpc"
)

// callDigest tells a repeat from another call with the same request id. It is
// keyed by that id, which is random and is stored nowhere, so a line's digest
// cannot be used to test guesses at text that was erased from it.
func callDigest(ctx context.Context, w rpc.Write) (string, error) {
	if w.RequestID == "" {
		return "", nil
	}
	call := request.Value[request.Call](ctx)
	params, err := comparableParams(call.Params, request.Value[request.Remote](ctx).Sent)
	if err != nil {
		return "", err
	}
	text, err := codec.MarshalOnce([]any{w.RequestID, Actor(w.Actor), call.Method, params})
	sum := sha256.Sum256(text)
	return hex.EncodeToString(sum[:4]), err
}

// comparableParams returns what a repeat must repeat, in a form that is the same
// in the caller's process and at the other end of a socket.
func comparableParams(decoded any, sent []byte) (params map[string]any, err error) {
	text, err := codec.MarshalOnce(decoded)
	if err != nil {
		return nil, err
	}
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.UseNumber()
	if err := decoder.Decode(&params); err != nil {
		return nil, err
	}
	// An offset such as +2d decodes to another time at each try.
	var spelt map[string]any
	_ = json.Unmarshal(sent, &spelt) // there are none in this process
	for name, value := range spelt {
		if offset, _ := value.(string); strings.HasPrefix(offset, "+") {
			params[name] = offset
		}
	}
	// Fields shape only the answer, and a close that starts over has run no gate yet.
	for _, name := range []string{"actor", "request_id", "fields", "outcomes"} {
		delete(params, name)
	}
	return params, nil
}

// checkRepeat refuses to answer a call with the lines that another call wrote.
func checkRepeat(w rpc.Write, digest string, o *store.Outcome) error {
	if len(o.Written) > 0 && o.Written[0].Line.Body().Call == digest {
		return nil
	}
	return crumb.Errorf(crumb.Invalid, "request_id %q was used for another call, so this one was not run", w.RequestID).
		WithHint("give each write a new random request_id, and repeat it only with the same method, params and actor")
}
