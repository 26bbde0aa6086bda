package test

import (
	"fmt"
	"io"
	"path/filepath"
	"testing"

	"github.com/crumbs-tracker/crumbs/pkg/crumb"
	"github.com/crumbs-tracker/crumbs/pkg/rpc"
)

func TestDaemonStopsWhenAllConnectionsAreTaken(t *testing.T) {
	for name, start := range map[string]string{"usual": `"$0" daemon start`, "few files": `ulimit -n 200 && "$0" daemon start`} {
		t.Run(name, func(t *testing.T) {
			p := newProject(t)
			p.run("sh", "-c", start, filepath.Join(bin, "cr"))
			path := p.daemonStatus().Socket
			// The connections of the start and of the status may linger, and leave a place each.
			for refused := 0; refused < 5; {
				s := socketDial(t, path, rpc.Lines)
				_, _ = io.WriteString(s, socketRequest(1, "stats", "{}")+"\n") // a refusal may come first
				if reply := s.next(); reply.Error != nil && reply.Error.Data.Kind != crumb.Busy {
					t.Fatalf("refused with %+v", reply.Error)
				} else if reply.Error != nil {
					refused++
				}
			}
			reader := socketDial(t, path, rpc.Lines)
			reader.send(fmt.Sprintf(`{"jsonrpc":"2.0","id":1,"method":%q,"meta":{"role":"reader"}}`, rpc.StopMethod))
			if reader.next().Error == nil || !p.daemonStatus().Running {
				t.Fatal("a reader stopped the daemon")
			}
			p.cr("daemon", "stop")
			if p.daemonStatus().Running {
				t.Error("the daemon still runs")
			}
		})
	}
}

func TestSilentClientsPastTheLimitLeaveTheDaemonItsFiles(t *testing.T) {
	p := newProject(t)
	p.run("sh", "-c", `ulimit -n 200 && "$0" daemon start`, filepath.Join(bin, "cr"))
	path := p.daemonStatus().Socket
	writer := socketDial(t, path, rpc.Lines)
	for i := range 300 {
		socketDial(t, path, rpc.Lines)
		if i%20 == 19 {
			writer.send(socketRequest(i, "create", `{"title":"Beside a crowd"}`))
			if reply := writer.next(); reply.Error != nil {
				t.Fatalf("beside %d silent clients: %+v", i+1, reply.Error)
			}
		}
	}
	p.cr("daemon", "stop")
}
