package socket

import (
	"context"
	"net"
	"time"

	"github.com/sourcegraph/jsonrpc2"

	"github.com/crumbs-tracker/crumbs/pkg/crumb"
	"github.com/crumbs-tracker/crumbs/pkg/rpc"
)

const (
	// doorstepPatience is how long a connection past the limit has to speak.
	doorstepPatience = 2 * time.Second
	// maxDoorstep keeps such connections from taking the descriptors that the logs need.
	maxDoorstep = ownFiles / 4
)

// doorstep has the latest connections that came past the limit, oldest first. It is for one goroutine.
type doorstep []visitor

type visitor struct {
	conn *net.UnixConn
	left chan struct{}
}

// join adds a connection, and returns what closes it. The oldest makes room, so silent ones cannot keep out a stop.
func (d *doorstep) join(conn *net.UnixConn) (leave func()) {
	if len(*d) == maxDoorstep {
		oldest := (*d)[0]
		_ = oldest.conn.CloseRead() // it may have left
		<-oldest.left
		*d = (*d)[1:]
	}
	_ = conn.SetReadDeadline(time.Now().Add(doorstepPatience))
	left := make(chan struct{})
	*d = append(*d, visitor{conn, left})
	return func() {
		_ = conn.Close()
		close(left)
	}
}

// turnAway answers one request on a connection that is past the limit. Only those
// about the daemon itself are run, so that a full daemon can be found and stopped.
func (s *server) turnAway(life context.Context, conn *net.UnixConn, limit int) {
	se := &session{server: s, life: life, stream: &stream{conn: conn, reader: rpc.NewReader(conn, 4096)}}
	message, _ := se.stream.reader.Read() // one that stays silent is refused all the same
	c, malformed := parseCall(message)
	var err error = crumb.Errorf(crumb.Busy, "the daemon has its limit of %d connections", limit)
	if malformed == nil && (*c.Method == rpc.StopMethod || *c.Method == rpc.StatusMethod) {
		err = se.dispatch(life, nil, c, nil)
	}
	var failure *jsonrpc2.Error
	if err != nil {
		failure = apiError(err)
	}
	_ = se.stream.write(c.response(failure), time.Second) // it may have gone already
}
