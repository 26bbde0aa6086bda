package board

import (
	"fmt"
	"net/http"
	"time"

	"github.com/crumbs-tracker/crumbs/internal/codec"
	"github.com/crumbs-tracker/crumbs/pkg/crumb"
	"github.com/crumbs-tracker/crumbs/pkg/rpc"
)

// pulse is how often a quiet stream sends a comment, by which the page tells a suspended server from a quiet project.
const pulse = 5 * time.Second

// stream answers GET /events with server-sent events, each a crumb.Change. The first says where the
// stream starts, with reset unless that is the Last-Event-ID that was asked for.
func (s *server) stream(w http.ResponseWriter, r *http.Request) {
	ctx, done := s.untilShutdown(rpc.As(r.Context(), s.role))
	defer done()
	since := r.Header.Get("Last-Event-ID")
	sub, err := s.client.Subscribe(ctx, &rpc.SubscribeParams{Since: since})
	if err != nil {
		refuse(w, http.StatusServiceUnavailable, crumb.AsError(err))
		return
	}
	events := make(chan string)
	go func() {
		defer done()
		change := crumb.Change{Cursor: sub.Cursor, IDs: []string{}, BecameReady: []string{}, Reset: sub.Reset || since == ""}
		for err := error(nil); err == nil; change, err = sub.Next(ctx) {
			data, _ := codec.Marshal(&change) // strings always encode
			select {
			case events <- fmt.Sprintf("id: %s\ndata: %s\n\n", change.Cursor, data):
			case <-ctx.Done():
				return
			}
		}
	}()
	w.Header().Set("Content-Type", "text/event-stream")
	control := http.NewResponseController(w)
	for {
		text := ":\n\n"
		select {
		case <-ctx.Done():
			return
		case text = <-events:
		case <-time.After(pulse):
		}
		_ = control.SetWriteDeadline(time.Now().Add(patience)) // on a closed connection the write fails too
		if _, err := fmt.Fprint(w, text); err != nil || control.Flush() != nil {
			return
		}
	}
}
