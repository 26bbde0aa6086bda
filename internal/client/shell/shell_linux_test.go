package shell_test

import (
	"fmt"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"
)

// runaway leaves the session, the environment and its parent, ignores SIGTERM, and has a child that does the same.
const runaway = `(env -i PATH="$PATH" setsid sh -c 'trap "" TERM; setsid sh -c "echo \$\$; exec sleep 100" & wait' &); `

func TestNoProcessOutlivesTheCommand(t *testing.T) {
	for _, c := range []struct{ name, then, want string }{
		{"it exits", `exit 5`, "5 <nil>"},
		{"it is cancelled", ``, "0 context canceled"},
		{"its parent is interrupted", `kill -INT $PPID; sleep 100`, "0 interrupt signal received"},
		{"its parent is killed", `kill -KILL $PPID; sleep 100`, "0 its supervisor was killed"},
		{"its parent's parent is killed", `kill -KILL $(cut -d' ' -f4 /proc/$PPID/stat); sleep 100`, "0 hangup signal received"},
	} {
		for _, grace := range []time.Duration{0, 20 * time.Millisecond} {
			t.Run(fmt.Sprint(c.name, " ", grace), func(t *testing.T) {
				t.Parallel()
				r := begin(t, runaway+"read line; "+c.then, grace)
				if c.then == "" {
					r.cancel()
				} else {
					r.input.Close()
				}
				if _, status, err := r.finish(); fmt.Sprint(status, err) != c.want {
					t.Errorf("got %d and %v, want %s", status, err, c.want)
				}
				if pid, err := strconv.Atoi(r.first); err != nil || syscall.Kill(pid, 0) == nil {
					t.Errorf("process %s is still there", r.first)
				}
			})
		}
	}
}

func TestGraceReachesAProcessThatLeftTheGroup(t *testing.T) {
	r := begin(t, `setsid sh -c 'trap "echo cleaned; exit" TERM; echo up; while :; do sleep 0.01; done' & wait`, time.Hour)
	r.cancel()
	if output, _, _ := r.finish(); !strings.Contains(output, "cleaned") {
		t.Errorf("got %q", output)
	}
}

func TestOrphansAreReapedWhileTheCommandRuns(t *testing.T) {
	r := begin(t, `pid=$(sleep 0.01 >/dev/null & echo $!); echo up; while kill -0 $pid 2>/dev/null; do sleep 0.01; done`, 0)
	if _, status, err := r.finish(); status != 0 || err != nil {
		t.Errorf("got %d and %v", status, err)
	}
}
