package board

import (
	"bufio"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/crumbs-tracker/crumbs/internal/client"
	"github.com/crumbs-tracker/crumbs/pkg/crumb"
	"github.com/crumbs-tracker/crumbs/pkg/rpc"
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// running is a board on a project of its own, which has the issues t-plain and t-gated.
type running struct {
	*testing.T
	address
	dir    string
	client *client.Client
}

func start(t *testing.T, role rpc.Role) *running {
	dir := t.TempDir()
	c := client.New(client.Options{Dir: dir, Actor: "lead", NoDaemon: true})
	_, err := c.Init(t.Context(), client.InitOptions{Prefix: "t"})
	check(t, err)
	for id, gate := range map[string]*string{"t-plain": nil, "t-gated": new("touch ran")} {
		_, err := rpc.Create.Call(t.Context(), c, &rpc.CreateParams{ID: id, Content: rpc.Content{Title: new("A secret"), Verify: gate}})
		check(t, err)
	}
	seat, err := takeSeat(t.Context(), filepath.Join(t.TempDir(), "board"), client.BoardOptions{})
	check(t, err)
	ended := make(chan error)
	go func() { ended <- (&server{c, role, t.Context()}).serve(seat.listener, seat.address) }()
	t.Cleanup(func() {
		check(t, <-ended)
		seat.lock.Close()
		c.Disconnect()
	})
	return &running{t, seat.address, dir, c}
}

// send makes a request with the token, and then with these headers. An empty one is taken out.
func (b *running) send(method, path, body string, headers map[string]string) *http.Response {
	request, err := http.NewRequestWithContext(b.Context(), method, fmt.Sprintf("http://%s:%d%s", loopback, b.Port, path), strings.NewReader(body))
	check(b.T, err)
	request.Header.Set("Authorization", "Bearer "+b.Token)
	for name, value := range headers {
		request.Header.Set(name, value)
		if value == "" {
			request.Header.Del(name)
		}
	}
	request.Host = request.Header.Get("Host")
	response, err := http.DefaultClient.Do(request)
	check(b.T, err)
	b.Cleanup(func() { _ = response.Body.Close() })
	return response
}

func (b *running) ask(method, path, body string, headers map[string]string) (int, string) {
	response := b.send(method, path, body, headers)
	defer response.Body.Close() //nolint:errcheck // it was only read
	text, err := io.ReadAll(response.Body)
	check(b.T, err)
	return response.StatusCode, string(text)
}

func message(method, params string) string {
	return fmt.Sprintf(`{"jsonrpc":"2.0","id":1,"method":%q,"params":%s,"meta":{"role":""}}`, method, params)
}

// failure returns the error of a call, which has no kind if it succeeded.
func (b *running) failure(method, params string) crumb.Error {
	var reply struct{ Error struct{ Data crumb.Error } }
	_, text := b.ask(http.MethodPost, "/rpc", message(method, params), nil)
	check(b.T, json.Unmarshal([]byte(text), &reply))
	return reply.Error.Data
}

func TestWhoGetsIn(t *testing.T) {
	b := start(t, rpc.BrowserRole)
	own, local := fmt.Sprintf("%s:%d", loopback, b.Port), fmt.Sprintf("localhost:%d", b.Port)
	for _, c := range []struct {
		headers map[string]string
		want    int
	}{
		{nil, 200},
		{map[string]string{"Origin": "http://" + own}, 200},
		{map[string]string{"Host": local, "Origin": "http://" + local}, 200},
		{map[string]string{"Authorization": ""}, 401},
		{map[string]string{"Authorization": "Bearer"}, 401},
		{map[string]string{"Authorization": "Bearer " + b.Token[1:]}, 401},
		{map[string]string{"Authorization": "Basic " + b.Token}, 401},
		{map[string]string{"Authorization": "", "Cookie": "token=" + b.Token}, 401},
		{map[string]string{"Host": fmt.Sprintf("example.test:%d", b.Port)}, 403},
		{map[string]string{"Host": loopback + ":1"}, 403},
		{map[string]string{"Origin": "http://example.test"}, 403},
		{map[string]string{"Origin": "http://" + own + ".example.test"}, 403},
		{map[string]string{"Origin": "http://" + loopback + ":1"}, 403},
		{map[string]string{"Origin": "null"}, 403},
	} {
		status, text := b.ask(http.MethodPost, "/rpc?token="+b.Token, message("list", "{}"), c.headers)
		if status != c.want || strings.Contains(text, "A secret") != (c.want == http.StatusOK) {
			t.Errorf("%v got %d, not %d: %s", c.headers, status, c.want, text)
		}
	}
	for _, path := range []string{"/events", "/rpc", "/elsewhere", "/assets/", "/assets/..%2f..%2fmissing.txt"} {
		if status, text := b.ask(http.MethodGet, path, "", map[string]string{"Authorization": ""}); status < 400 {
			t.Errorf("%s with no token got %d: %s", path, status, text)
		}
	}
	if status, _ := b.ask(http.MethodGet, "/", "", map[string]string{"Host": "example.test"}); status != http.StatusForbidden {
		t.Errorf("the page under another name got %d", status)
	}
}

func TestWhatABrowserCannotDo(t *testing.T) {
	b := start(t, rpc.BrowserRole)
	for _, c := range [][2]string{
		{"create", `{"title":"x","verify":"true"}`},
		{"update", `{"id":"t-gated","verify":""}`},
		{"update", `{"id":"t-gated","attempts":0}`},
		{"update", `{"id":"t-gated","status":"closed"}`},
		{"close", `{"id":"t-gated","outcomes":[{"id":"t-gated","command":"touch ran","exit_status":0}]}`},
		{"close", `{"id":"t-gated","dropped":true}`},
		{"close", `{"id":"t-plain","force":true}`},
		{"erase", `{"text":"A secret"}`},
	} {
		if failure := b.failure(c[0], c[1]); failure.Kind != crumb.Refused {
			t.Errorf("%s gave %+v", c, failure)
		}
	}
	for _, method := range []string{"sync", "init", "verify", "run", "import_beads", "daemon.stop"} {
		if failure := b.failure(method, "{}"); !strings.Contains(failure.Message, "there is no method") {
			t.Errorf("%s gave %+v", method, failure)
		}
	}
	if failure := b.failure("close", `{"id":"t-gated"}`); !strings.HasSuffix(failure.Hint, ": cr close t-gated") {
		t.Errorf("closing a gated issue gave %+v", failure)
	}
	if _, err := os.Stat(filepath.Join(b.dir, "ran")); err == nil {
		t.Error("the gate ran")
	}
	if failure := b.failure("close", `{"id":"t-plain"}`); failure.Kind != "" {
		t.Errorf("closing a plain issue gave %+v", failure)
	}
	if line := shellWords([]crumb.Gate{{ID: "t-1.2"}, {ID: "a;b'c"}}); line != `t-1.2 'a;b'\''c'` {
		t.Errorf("the line to paste has %s", line)
	}
}

func TestAReaderChangesNothing(t *testing.T) {
	b := start(t, rpc.ReaderRole)
	for _, op := range rpc.Ops() {
		params, err := op.DecodeParams(nil)
		check(t, err)
		if op.Changes(params) && !strings.Contains(b.failure(op.Name, "{}").Message, "reader role") {
			t.Errorf("%s was not refused", op.Name)
		}
	}
}

func TestMessagesAndTheirLimits(t *testing.T) {
	b := start(t, rpc.BrowserRole)
	one := message("version", "{}")
	for _, c := range []struct {
		body   string
		status int
		want   string
	}{
		{"{", 200, `"code":-32700`},
		{`{"jsonrpc":"2.0","method":"version"}`, 204, ""},
		{"[" + one + ",7]", 200, `}},{"jsonrpc":"2.0","id":null,"error"`},
		{"[" + strings.Repeat(one+",", maxBatch) + one + "]", 200, "100 requests at most"},
		{message("list", strings.Repeat("[", 100_000)), 200, `"error"`},
		{message("list", `{"colour":1}`), 200, `"code":-32602`},
		{message("subscribe", "{}"), 200, "GET /events"},
		{message("rpc.discover", "{}"), 200, `"board.status"`},
		{strings.Repeat(" ", maxBody+1), 413, "longer than 4 MiB"},
	} {
		if status, text := b.ask(http.MethodPost, "/rpc", c.body, nil); status != c.status || !strings.Contains(text, c.want) {
			t.Errorf("%.80s got %d: %.300s", c.body, status, text)
		}
	}
	for i := range maxStreams + 1 {
		if status := b.send(http.MethodGet, "/events", "", nil).StatusCode; (status == http.StatusTooManyRequests) != (i == maxStreams) { //nolint:bodyclose // they must stay open
			t.Errorf("stream %d got %d", i+1, status)
		}
	}
}

func TestCallsInProgressAreLimited(t *testing.T) {
	b := start(t, rpc.BrowserRole)
	statuses := make(chan int)
	for range maxCalls + 1 {
		go func() {
			status, _ := b.ask(http.MethodPost, "/rpc", message("wait", `{"closed":"t-plain"}`), nil)
			statuses <- status
		}()
	}
	if status := <-statuses; status != http.StatusTooManyRequests {
		t.Errorf("the call past the limit got %d", status)
	}
	_, err := rpc.Close.Call(t.Context(), b.client, &rpc.CloseParams{Targets: rpc.Targets{ID: "t-plain"}})
	check(t, err)
	for range maxCalls {
		if status := <-statuses; status != http.StatusOK {
			t.Errorf("a call within the limit got %d", status)
		}
	}
}

func TestAStreamResumesOrSaysThatItCannot(t *testing.T) {
	b := start(t, rpc.BrowserRole)
	open := func(since string) func() crumb.Change {
		lines := bufio.NewScanner(b.send(http.MethodGet, "/events", "", map[string]string{"Last-Event-ID": since}).Body) //nolint:bodyclose // send sees to it
		return func() (change crumb.Change) {
			for lines.Scan() {
				if data, ok := strings.CutPrefix(lines.Text(), "data: "); ok {
					check(t, json.Unmarshal([]byte(data), &change))
					return change
				}
			}
			t.Fatal("the stream ended")
			return change
		}
	}
	first := open("")()
	b.failure("close", `{"id":"t-plain"}`)
	resumed := open(first.Cursor)
	if start, change := resumed(), resumed(); !first.Reset || start.Reset || fmt.Sprint(change.IDs) != "[t-plain]" {
		t.Errorf("got %+v, and on resuming %+v and %+v", first, start, change)
	}
	if change := open("another:1")(); !change.Reset {
		t.Errorf("a cursor from another run got %+v", change)
	}
}

func TestAnAddressStaysUntilAnotherProgramHasIt(t *testing.T) {
	stem := filepath.Join(t.TempDir(), "board")
	take := func(ctx context.Context, options client.BoardOptions) seat {
		s, err := takeSeat(ctx, stem, options)
		check(t, err)
		return s
	}
	first := take(t.Context(), client.BoardOptions{})
	if info, err := os.Stat(stem + ".json"); err != nil || info.Mode().Perm() != 0o600 || !first.listener.Addr().(*net.TCPAddr).IP.IsLoopback() {
		t.Errorf("the file is %v (%v), and the board listens on %v", info, err, first.listener.Addr())
	}
	if second := take(t.Context(), client.BoardOptions{}); second.address != first.address || second.listener != nil {
		t.Errorf("a second board got %+v", second)
	}
	if _, err := takeSeat(t.Context(), stem, client.BoardOptions{ReadOnly: true}); !crumb.IsKind(err, crumb.Conflict) {
		t.Errorf("a read-only board beside one that is not got %v", err)
	}

	// Without its lock, the first listener is another program's.
	first.lock.Close()
	defer first.listener.Close() //nolint:errcheck // nothing has connected
	warned := false
	moved := take(rpc.OnWarning(t.Context(), func(crumb.Warning) { warned = true }), client.BoardOptions{})
	defer moved.listener.Close() //nolint:errcheck // likewise
	if !warned || moved.Port == first.Port || moved.Token == first.Token {
		t.Errorf("with its port taken, the board went from %+v to %+v", first.address, moved.address)
	}
	if _, err := takeSeat(t.Context(), stem, client.BoardOptions{Port: first.Port}); err == nil {
		t.Error("a port that was asked for and is taken gave no error")
	}
	moved.lock.Close()
}

func TestABuildWithoutThePageSaysWhatIsMissing(t *testing.T) {
	err := checkPage(fstest.MapFS{})
	if err == nil || !strings.Contains(err.Error(), "Node.js") || !strings.Contains(crumb.AsError(err).Hint, "make install") {
		t.Errorf("got %v", err)
	}
	check(t, checkPage(fstest.MapFS{indexFile: {}}))
}

func TestPort80NeedsNoNumber(t *testing.T) {
	request, reply := httptest.NewRequestWithContext(t.Context(), http.MethodGet, "http://localhost/", nil), httptest.NewRecorder()
	request.Header.Set("Origin", "http://localhost")
	ownOrigin(80, http.NotFoundHandler()).ServeHTTP(reply, request)
	if reply.Code != http.StatusNotFound {
		t.Errorf("it got %d: %s", reply.Code, reply.Body)
	}
}
