package board

import (
	"context"
	"errors"
	"io"
	"net/http"
	"strconv"
	"strings"
	"time"

	"github.com/crumbs-tracker/crumbs/internal/codec"
	"github.com/crumbs-tracker/crumbs/internal/request"
	"github.com/crumbs-tracker/crumbs/internal/server/socket"
	"github.com/crumbs-tracker/crumbs/pkg/crumb"
	"github.com/crumbs-tracker/crumbs/pkg/rpc"
)

// call answers POST /rpc.
func (s *server) call(w http.ResponseWriter, r *http.Request) {
	control := http.NewResponseController(w)
	_ = control.SetReadDeadline(time.Now().Add(patience)) // on a closed connection the read fails too
	message, err := io.ReadAll(http.MaxBytesReader(w, r.Body, maxBody))
	if _, tooLong := errors.AsType[*http.MaxBytesError](err); tooLong {
		refuse(w, http.StatusRequestEntityTooLarge, crumb.Errorf(crumb.Invalid, "the request is longer than %d MiB", maxBody>>20))
		return
	} else if err != nil {
		refuse(w, http.StatusBadRequest, crumb.Errorf(crumb.Invalid, "cannot read the request: %v", err))
		return
	}
	_ = control.SetReadDeadline(time.Time{})
	reply := socket.Answer(rpc.As(r.Context(), s.role), message, maxBatch, s.dispatch)
	if reply == nil {
		w.WriteHeader(http.StatusNoContent)
		return
	}
	w.Header().Set("Content-Type", "application/json")
	w.Header().Set("Content-Length", strconv.Itoa(reply.Len()))
	_ = control.SetWriteDeadline(time.Now().Add(patience))
	_, _ = reply.WriteTo(w) // it may have gone already
}

func (s *server) dispatch(ctx context.Context, method string, sent []byte) (rpc.JSON, error) {
	op := rpc.Lookup(method)
	if op == nil {
		return s.dispatchOwn(ctx, method, sent)
	}
	params, err := op.DecodeParams(sent)
	if err != nil {
		return nil, err
	}
	switch op.Effect {
	case rpc.Streams:
		return nil, crumb.Errorf(crumb.Invalid, "%s needs a stream", method).WithHint("get one from GET /events")
	case rpc.Waits:
		var done func()
		ctx, done = s.untilShutdown(ctx)
		defer done()
	case rpc.Reads, rpc.Writes:
	}
	result, err := s.client.Call(request.With(ctx, request.Remote{Sent: sent}), op, params)
	if crumb.IsKind(err, crumb.VerifyRequired) {
		failure := crumb.AsError(err)
		return nil, failure.WithHint("a browser runs no command; in the project's folder, run: cr close %s", shellWords(failure.Gates))
	}
	return result, err
}

// shellWords names the gates' issues. An imported id may hold anything, and this is a line that the user will paste.
func shellWords(gates []crumb.Gate) string {
	words := make([]string, len(gates))
	for i, g := range gates {
		words[i] = codec.ShellWord(g.ID)
	}
	return strings.Join(words, " ")
}
