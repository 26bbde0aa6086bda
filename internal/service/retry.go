package service

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"slices"
	"strings"

	"github.com/crumbs-tracker/crumbs/internal/codec"
	"github.com/crumbs-tracker/crumbs/internal/event"
	"github.com/crumbs-tracker/crumbs/internal/index"
	"github.com/crumbs-tracker/crumbs/internal/request"
	"github.com/crumbs-tracker/crumbs/internal/store"
	"github.com/crumbs-tracker/crumbs/pkg/crumb"
	"github.com/crumbs-tracker/crumbs/pkg/rpc"
)

// callDigest tells a retry from another call with the same request id. It is
// keyed by that id, which is random and is stored nowhere, so a line's digest
// cannot be used to test guesses at text that was erased from it.
func callDigest(ctx context.Context, w rpc.Write) (string, error) {
	if w.RequestID == "" {
		return "", nil
	}
	call := request.CallOf(ctx)
	params, err := comparableParams(call.Params, request.RemoteOf(ctx).Sent)
	if err != nil {
		return "", err
	}
	text, err := codec.MarshalOnce([]any{w.RequestID, Actor(w.Actor), call.Method, params})
	sum := sha256.Sum256(text)
	return hex.EncodeToString(sum[:4]), err
}

// comparableParams returns what a retry must repeat, in a form that is the same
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

// landedLine is what a line shows of the call that wrote it.
type landedLine struct {
	Call      string `json:"request"`
	Actor     string `json:"actor"`
	Status    string `json:"status"`
	CreatedAt string `json:"created_at"`
}

// checkRetry refuses to answer a call with the lines that another call wrote.
func checkRetry(ctx context.Context, w rpc.Write, digest string, o *store.Outcome) error {
	if len(o.Written) > 0 {
		var first landedLine
		_ = codec.UnmarshalString(o.Written[0].Line.Raw, &first) // what another program's line lacks will not match
		if first.Call == digest {
			return nil
		}
		// A write with no digest is judged by what its first line shows.
		call := request.CallOf(ctx)
		if first.Call == "" && first.Actor == Actor(w.Actor) && first.fits(call, o.Written[0].Line) && mayTouch(o.State, call, o.Written[0].Issue) {
			return nil
		}
	}
	return crumb.Errorf(crumb.Invalid, "request_id %q was used for another call, so this one was not run", w.RequestID).
		WithHint("give each write a new random request_id, and repeat it only with the same method, params and actor")
}

// mayTouch reports whether the call names n, or leaves it to the service which issues to change.
func mayTouch(state *store.State, call request.Call, n *index.Node) bool {
	var named struct {
		rpc.Targets
		WithChildren bool `json:"with_children"`
	}
	text, _ := codec.MarshalOnce(call.Params) // they were encoded for the digest
	_ = codec.UnmarshalOnce(text, &named)
	ids := named.All()
	return len(ids) == 0 || named.WithChildren || slices.ContainsFunc(ids, func(id string) bool {
		found, _ := state.Find(id)
		return found == n
	})
}

// fits reports whether the call's method could have begun a write with this line.
func (l landedLine) fits(call request.Call, line *event.Line) bool {
	kind := line.Kind
	sets := func(status crumb.Status) bool { return kind == event.Mutation && l.Status == string(status) }
	switch call.Params.(type) {
	case *rpc.CreateParams:
		return kind == event.Mutation && l.CreatedAt != ""
	case *rpc.UpdateParams:
		return kind == event.Edge || kind == event.Mutation && l.CreatedAt == ""
	case *rpc.CloseParams:
		return kind == event.Gate || sets(crumb.Closed)
	case *rpc.ClaimParams:
		return sets(crumb.InProgress)
	case *rpc.ReleaseParams:
		return sets(crumb.Open)
	case *rpc.IssuesParams:
		return call.Method == rpc.Delete.Name && sets(crumb.Tombstone) || call.Method == rpc.Reopen.Name && sets(crumb.Open)
	case *rpc.CommentParams:
		return kind == event.Comment
	case *rpc.PhaseParams:
		return kind == event.Phase && strings.HasPrefix(l.Status, strings.TrimPrefix(call.Method, "phase."))
	case *rpc.DepAddParams, *rpc.DepParams, *rpc.AuditParams:
		return kind == event.Edge || sets("")
	}
	return false
}
