package test

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"net"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/crumbs-tracker/crumbs/pkg/crumb"
	"github.com/crumbs-tracker/crumbs/pkg/rpc"
)

// socketPeer speaks to a daemon in raw bytes.
type socketPeer struct {
	t *testing.T
	*net.UnixConn
	framing rpc.Framing
	reader  *rpc.Reader
}

type socketReply struct {
	Version string          `json:"jsonrpc"`
	ID      json.RawMessage `json:"id"`
	Result  json.RawMessage `json:"result"`
	Error   *struct {
		Code    int
		Message string
		Data    crumb.Error
	} `json:"error"`
	Method string       `json:"method"`
	Params crumb.Change `json:"params"`
}

// String gives the id, and ok or the error's code.
func (r socketReply) String() string {
	switch {
	case r.Version != "2.0" || (r.Error == nil) == (r.Result == nil):
		return "malformed"
	case r.Error == nil:
		return string(r.ID) + ":ok"
	case r.Error.Message == "" || r.Error.Data.Kind == "":
		return "unexplained"
	}
	return fmt.Sprintf("%s:%d", r.ID, r.Error.Code)
}

// socketProject returns a project with one issue, t-a, and the socket of its daemon.
func socketProject(t *testing.T) (*project, string) {
	p := newProject(t).withDaemon()
	p.cr("create", "--id", "t-a", "First")
	return p, p.daemonStatus().Socket
}

func socketDial(t *testing.T, path string, framing rpc.Framing) *socketPeer {
	t.Helper()
	conn, err := net.DialUnix("unix", nil, &net.UnixAddr{Name: path, Net: "unix"})
	check(t, err)
	check(t, conn.SetDeadline(time.Now().Add(time.Minute)))
	t.Cleanup(func() { _ = conn.Close() })
	return &socketPeer{t, conn, framing, rpc.NewReader(conn, math.MaxInt)}
}

func socketFramings(t *testing.T, test func(*testing.T, rpc.Framing)) {
	t.Run("lines", func(t *testing.T) { test(t, rpc.Lines) })
	t.Run("headers", func(t *testing.T) { test(t, rpc.Headers) })
}

func socketRequest(id any, method, params string) string {
	return fmt.Sprintf(`{"jsonrpc":"2.0","id":%v,"method":%q,"params":%s}`, id, method, params)
}

func (s *socketPeer) send(messages ...string) {
	s.t.Helper()
	for _, message := range messages {
		_, err := s.framing.Frame(rpc.JSON{[]byte(message)}).WriteTo(s)
		check(s.t, err)
	}
}

func (s *socketPeer) next() (reply socketReply) {
	s.t.Helper()
	message, err := s.reader.Read()
	check(s.t, err)
	check(s.t, json.Unmarshal(message, &reply))
	return reply
}

func (s *socketPeer) call(method, params string) socketReply {
	s.t.Helper()
	s.send(socketRequest(1, method, params))
	return s.next()
}

// expect closes the sending half, and checks all that comes before the daemon hangs up.
func (s *socketPeer) expect(want string) {
	s.t.Helper()
	check(s.t, s.CloseWrite())
	var got []string
	for {
		message, err := s.reader.Read()
		if errors.Is(err, io.EOF) {
			break
		}
		check(s.t, err)
		var replies any = new(socketReply)
		if message[0] == '[' {
			replies = new([]socketReply)
		}
		check(s.t, json.Unmarshal(message, replies))
		got = append(got, strings.TrimPrefix(fmt.Sprint(replies), "&"))
	}
	if got := strings.Join(got, " "); got != want || got != "" && s.reader.Framing != s.framing {
		s.t.Errorf("got %.300s in framing %d, want %.300s", got, s.reader.Framing, want)
	}
}

func TestSocketSpeaksJSONRPC(t *testing.T) {
	_, path := socketProject(t)
	const notification = `{"jsonrpc":"2.0","method":"stats"}`
	stats := func(id string) string { return socketRequest(id, "stats", "{}") }
	cases := []struct{ name, send, want string }{
		{"named params", socketRequest(3, "show", `{"id":"t-a"}`), "3:ok"},
		{"a null result", socketRequest(3, "phase.last_verdict", `{"id":"t-a"}`), "3:ok"},
		{"no params", `{"jsonrpc":"2.0","id":1,"method":"stats"}`, "1:ok"},
		{"an empty list of params", socketRequest(1, "stats", "[ ]"), "1:ok"},
		{"null params", socketRequest(1, "stats", "null"), "1:ok"},
		{"spaces", ` { "id" : 1 , "params" : { } , "method" : "stats" , "jsonrpc" : "2.0" } `, "1:ok"},
		{"positional params", socketRequest(1, "show", `["t-a"]`), "1:-32602"},
		{"an unknown param", socketRequest(1, "ready", `{"limt":1}`), "1:-32602"},
		{"an unknown param of the daemon's", socketRequest(1, "daemon.stop", `{"dry_run":true}`), "1:-32602"},
		{"a param of the wrong type", socketRequest(1, "ready", `{"limit":"x"}`), "1:-32602"},
		{"no such issue", socketRequest(1, "show", `{"id":"t-z"}`), "1:-32003"},
		{"a conflict", socketRequest(1, "claim", `{"next":true,"label":"none"}`), "1:-32004"},
		{"a wait that runs out", socketRequest(1, "wait", `{"closed":"t-a","timeout":"1ms"}`), "1:-32001"},
		{"no such method", socketRequest(`"1"`, "foobar", "{}"), `"1":-32601`},
		{"an empty method", socketRequest(1, "", "{}"), "1:-32601"},
		{"a notification", notification, ""},
		{"a notification of no such method", `{"jsonrpc":"2.0","method":"foobar"}`, ""},
		{"a notification that fails", `{"jsonrpc":"2.0","method":"show","params":[1,2]}`, ""},
		{"invalid JSON", `{"jsonrpc": "2.0", "method": "foobar, "params": "bar", "baz]`, "null:-32700"},
		{"text after the JSON", stats("1") + "x", "null:-32700"},
		{"not UTF-8", socketRequest(1, "create", "{\"title\":\"caf\xe9\"}"), "null:-32700"},
		{"an invalid request", `{"jsonrpc": "2.0", "method": 1, "params": "bar"}`, "null:-32600"},
		{"no version", `{"id":1,"method":"stats"}`, "1:-32600"},
		{"no method", `{"jsonrpc":"2.0","id":1}`, "1:-32600"},
		{"params that are a string", socketRequest(1, "stats", `"bar"`), "1:-32600"},
		{"not an object", `7`, "null:-32600"},
		{"null", `null`, "null:-32600"},
		{"id null", stats("null"), "null:ok"},
		{"id 0", stats("0"), "0:ok"},
		{"a negative id", stats("-7"), "-7:ok"},
		{"a fraction for an id", stats("1.50"), "1.50:ok"},
		{"an id past 64 bits", stats("123456789012345678901234567890"), "123456789012345678901234567890:ok"},
		{"an empty id", stats(`""`), `"":ok`},
		{"an id with escapes", stats(`"\"\n\u00e9,\"result\":"`), `"\"\n\u00e9,\"result\":":ok`},
		{"an object for an id", stats("{}"), "null:-32600"},
		{"true for an id", stats("true"), "null:-32600"},
		{"a batch that is invalid JSON", "[" + stats(`"1"`) + `,{"jsonrpc": "2.0", "method"]`, "null:-32700"},
		{"an empty batch", "[]", "null:-32600"},
		{"an invalid batch", "[1]", "[null:-32600]"},
		{"three invalid requests", "[1,2,3]", "[null:-32600 null:-32600 null:-32600]"},
		{"a batch in a batch", "[[" + stats("1") + "],null]", "[null:-32600 null:-32600]"},
		{"a batch of notifications", "[" + notification + "," + notification + "]", ""},
		{
			"a mixed batch", "[" + stats(`"1"`) + "," + notification + `,{"foo":"boo"},` + socketRequest(`"5"`, "foo.get", `{"name":"x"}`) + "," + stats("9") + "]",
			`["1":ok null:-32600 "5":-32601 9:ok]`,
		},
		{"a batch with a wait and one id twice", "[" + socketRequest(1, "wait", `{"ready":true}`) + "," + stats("1") + "]", "[1:ok 1:ok]"},
		{"the largest batch", "[" + strings.Repeat("1,", 9_999) + `"a,b"]`, "[" + strings.Repeat("null:-32600 ", 9_999) + "null:-32600]"},
		{"too large a batch", "[" + strings.Repeat("1,", 10_000) + "1]", "null:-32600"},
		{"nested to the limit", `{"x":` + strings.Repeat("[", 999) + strings.Repeat("]", 999) + "," + stats("1")[1:], "1:ok"},
		{"nested past the limit", `{"x":` + strings.Repeat("[", 1000) + strings.Repeat("]", 1000) + "," + stats("1")[1:], "null:-32600"},
	}
	socketFramings(t, func(t *testing.T, framing rpc.Framing) {
		for _, c := range cases {
			t.Run(c.name, func(t *testing.T) {
				s := socketDial(t, path, framing)
				s.send(c.send)
				s.expect(c.want)
				if !strings.Contains(c.send, `"wait"`) { // which may be overtaken
					s = socketDial(t, path, framing)
					s.send(c.send, stats(`"after"`))
					s.expect(strings.TrimSpace(c.want + ` "after":ok`))
				}
			})
		}
	})
}

func TestSocketFraming(t *testing.T) {
	_, path := socketProject(t)
	request := socketRequest(1, "stats", "{}")
	for name, c := range map[string]struct {
		framing    rpc.Framing
		send, want string
	}{
		"no final newline":   {rpc.Lines, request, "1:ok"},
		"BOM, CRLF, blanks":  {rpc.Lines, "\uFEFF" + request + "\r\n\r\n" + request + "\r\n", "1:ok 1:ok"},
		"other headers":      {rpc.Headers, fmt.Sprintf("content-type: x\r\ncontent-length: %d\r\n\r\n%s", len(request), request), "1:ok"},
		"newlines in a body": {rpc.Headers, fmt.Sprintf("Content-Length: %d\r\n\r\n\n%s\n", len(request)+2, request), "1:ok"},
		"an empty body":      {rpc.Headers, "Content-Length: 0\r\n\r\n", "null:-32700"},
		"a body cut short":   {rpc.Headers, "Content-Length: 500\r\n\r\n" + request, "null:-32700"},
		"no length":          {rpc.Headers, "Content-Type: x\r\n\r\n" + request, "null:-32600"},
		"a bad length":       {rpc.Headers, "Content-Length: -5\r\n\r\n" + request, "null:-32600"},
		"a huge length":      {rpc.Headers, "Content-Length: 99999999999\r\n\r\n", "null:-32600"},
	} {
		t.Run(name, func(t *testing.T) {
			s := socketDial(t, path, c.framing)
			_, err := io.WriteString(s, c.send)
			check(t, err)
			s.expect(c.want)
		})
	}
}

func TestSocketRunsNotificationsAndBatchesInOrder(t *testing.T) {
	p, path := socketProject(t)
	s := socketDial(t, path, rpc.Lines)
	s.send(`{"jsonrpc":"2.0","method":"create","params":{"id":"t-b","title":"Second"}}`,
		"["+socketRequest(1, "claim", `{"id":"t-b"}`)+","+socketRequest(2, "claim", `{"id":"t-b"}`)+","+socketRequest(3, "close", `{"ids":["t-b"]}`)+"]")
	s.expect("[1:ok 2:-32004 3:ok]")
	if got := ask[crumb.View](p, "show", "t-b").Status; got != crumb.Closed {
		t.Errorf("t-b is %s", got)
	}
}

func TestSocketLimitsTheSizeOfARequest(t *testing.T) {
	_, path := socketProject(t)
	padded := func(size int) string {
		request := socketRequest(1, "stats", "{}")
		return `{"x":"` + strings.Repeat("x", size-len(request)-len(`"x":"",`)) + `",` + request[1:]
	}
	socketFramings(t, func(t *testing.T, framing rpc.Framing) {
		s := socketDial(t, path, framing)
		s.send(padded(16<<20), padded(16<<20+1), padded(17<<20), padded(100))
		// After a length that is refused, headers cannot be found again.
		s.expect(map[rpc.Framing]string{rpc.Lines: "1:ok null:-32600 null:-32600 1:ok", rpc.Headers: "1:ok null:-32600"}[framing])
	})
}

func TestSocketLimitsConnectionsAndFreesThem(t *testing.T) {
	p, path := socketProject(t)
	served := func() (*socketPeer, bool) {
		s := socketDial(t, path, rpc.Lines)
		_, _ = io.WriteString(s, socketRequest(1, "stats", "{}")+"\n") // a refusal may come first
		reply := s.next()
		if reply.Error != nil && reply.Error.Data.Kind != crumb.Busy {
			t.Fatalf("refused with %+v", reply.Error)
		} else if reply.Error != nil {
			_ = s.Close()
		}
		return s, reply.Error == nil
	}
	var peers []*socketPeer
	fill := func() bool {
		if s, ok := served(); ok {
			peers = append(peers, s)
		}
		return len(peers) == 1024
	}
	for len(peers) < 1000 {
		fill()
	}
	eventually(t, "1,024 are connected", fill)
	if _, ok := served(); ok {
		t.Fatal("connection 1,025 was served")
	}
	if got := p.with("CRUMBS_DAEMON=").ids("ready"); len(got) != 1 {
		t.Errorf("beside a full daemon, cr found %v", got)
	}
	// Each of these leaves work behind that would never end by itself.
	wait := socketRequest(1, "wait", `{"closed":"t-a"}`)
	for i, message := range []string{wait, "[" + wait + "]", socketRequest(1, "subscribe", "{}"), `{"jsonrpc":`} {
		peers[i].send(message)
		check(t, peers[i].Close())
	}
	peers = peers[4:]
	eventually(t, "their places are free", fill)
	for _, s := range peers {
		check(t, s.Close())
	}
}

func TestSocketAnswersAWaitAfterAHalfClose(t *testing.T) {
	socketFramings(t, func(t *testing.T, framing rpc.Framing) {
		p, path := socketProject(t)
		s := socketDial(t, path, framing)
		s.send(socketRequest(1, "wait", `{"closed":"t-a"}`), socketRequest(2, "stats", "{}"))
		check(t, s.CloseWrite())
		if got := s.next().String(); got != "2:ok" {
			t.Fatalf("the call behind a wait got %s", got)
		}
		p.direct().cr("close", "t-a")
		s.expect("1:ok")
	})
}

func TestSocketDeclinesForAnotherBuildOrProject(t *testing.T) {
	p, path := socketProject(t)
	for _, meta := range []rpc.Meta{{Build: "other"}, {Store: "/other/.crumbs"}} {
		client, err := rpc.Dial(path)
		check(t, err)
		client.Expect = &meta
		_, err = rpc.Close.Call(t.Context(), client, &rpc.CloseParams{Targets: rpc.Targets{ID: "t-a"}})
		check(t, client.Close())
		if !crumb.IsKind(err, crumb.WrongDaemon) || len(p.ids("ready")) != 1 {
			t.Fatalf("expecting %+v: %v", meta, err)
		}
	}

	version := ask[rpc.VersionResult](p, "version").Version
	other := filepath.Join(t.TempDir(), "cr-other")
	build := p.command("go", "build", "-o", other, "-ldflags", "-s -w -X github.com/crumbs-tracker/crumbs/internal/build.version=other", "../cmd/cr")
	build.Dir, build.Env = "", os.Environ()
	check(t, build.Run())
	if r := p.try(other, "claim", "t-a"); r.status != 1 || !strings.Contains(r.stderr, "the daemon is version "+version) {
		t.Errorf("with the daemon required: %+v", r)
	}
	p.with("CRUMBS_DAEMON=").run(other, "claim", "t-a")
	if got := len(ask[[]crumb.HistoryEntry](p, "history", "t-a")); got != 2 {
		t.Errorf("t-a has %d events, want its creation and one claim", got)
	}
}

func TestSocketWeighsTheBuildBeforeTheMethodAndTheRoleBeforeAStop(t *testing.T) {
	p, path := socketProject(t)
	peer := socketDial(t, path, rpc.Lines)
	for request, want := range map[string]crumb.Kind{
		`"method":"newer","meta":{"build":"other"}`:       crumb.WrongDaemon,
		`"method":"daemon.stop","meta":{"role":"reader"}`: crumb.Refused,
	} {
		peer.send(`{"jsonrpc":"2.0","id":1,` + request + `}`)
		if reply := peer.next(); reply.Error == nil || reply.Error.Data.Kind != want {
			t.Errorf("%s gave %+v, want %s", request, reply, want)
		}
	}
	p.cr("list") // which needs the daemon

	client, err := rpc.Dial(path)
	check(t, err)
	defer client.Close()
	if _, err := client.Call(t.Context(), &rpc.Op{Name: "newer"}, nil); !crumb.IsKind(err, crumb.WrongDaemon) {
		t.Errorf("a method that the daemon lacks gave %v", err)
	}
}
