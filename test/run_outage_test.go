package test

import (
	"os"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"testing"

	"github.com/crumbs-tracker/crumbs/pkg/crumb"
)

// fallingAgent takes the model down, once both workers are busy.
const fallingAgent = `if mkdir "$NOTES/$CRUMBS_ISSUE" 2>/dev/null && [ "$CRUMBS_ISSUE" != t-c ]; then
	until [ -e "$NOTES/t-a" ] && [ -e "$NOTES/t-b" ]; do sleep 0.02; done
	[ "$CRUMBS_ISSUE" = t-a ] && touch "$NOTES/down" "$NOTES/fell"
	until [ -e "$NOTES/fell" ]; do sleep 0.02; done
	[ "$CRUMBS_ISSUE" = t-a ] # one exits 0 having done nothing, and the other 1
	exit
fi
touch "$CRUMBS_ISSUE"
`

func newFallingFleet(t *testing.T) fleet {
	t.Helper()
	f := newFleet(t, "workflows:\n  task:\n    - {phase: cook, max_attempts: 1}\n", fallingAgent)
	f.cr("create", "--id", "t-a", "A", "-p", "0")
	f.cr("create", "--id", "t-b", "B", "-p", "0")
	f.cr("create", "--id", "t-c", "C")
	return f
}

func TestRunWaitsOutAnOutageAtNoCost(t *testing.T) {
	t.Parallel()
	f := newFallingFleet(t)
	r := f.start("--workers", "2")
	eventually(t, "the run pauses", func() bool { return r.stdout.has("the next is in 1s") })
	before := f.logs()
	eventually(t, "it pauses for longer", func() bool { return r.stdout.has("the next is in 2s") })
	if f.logs() != before || strings.Contains(f.noted("refused"), "cook") {
		t.Errorf("the log grew, or work was tried: %s", f.noted("refused"))
	}
	check(t, os.Remove(filepath.Join(f.notes.dir, "down")))
	if s := r.wait(); !s.Finished || strings.Count(f.noted("calls"), "cook 1\n") != 5 {
		t.Errorf("got %+v after the calls\n%s", s, f.noted("calls"))
	}
	if records := ask[[]crumb.PhaseRecord](f.project, "phase", "history", "t-b"); len(records) != 2 {
		t.Errorf("got %+v", records)
	}
}

func TestRunLosesPatience(t *testing.T) {
	t.Parallel()
	f := newFallingFleet(t)
	s := f.start("--workers", "2", "--patience", "200ms").wait()
	if s.Stopped == nil || !strings.Contains(s.Stopped.Message, "has not worked for 200ms") || !strings.Contains(s.Stopped.Message, "rate limit") || len(s.Left) != 3 {
		t.Fatalf("got %+v, stopped by %v", s, s.Stopped)
	}
	if strings.Contains(f.logs(), "rate limit") || f.issue("t-c").CurrentPhase != nil {
		t.Error("the logs have the agent's output, or more work was started")
	}
	f.expectTidy()
	check(t, os.Remove(filepath.Join(f.notes.dir, "down")))
	f.finish("--workers", "2")
}

func TestRunIsNotFilledByALoudAgentThatReadsNothing(t *testing.T) {
	t.Parallel()
	f := newFleet(t, "", `echo first words
head -c 100000000 /dev/zero >&2
printf '{'; head -c 200000000 /dev/zero
echo; echo '{"type":"result","total_cost_usd":0.25}'; echo last words; touch file
until [ -s "$NOTES/pid" ]; do sleep 0.02; done
awk '/VmHWM/ { print $2 }' "/proc/$(cat "$NOTES/pid")/status" >"$NOTES/peak" || true`)
	// More than a pipe holds.
	f.cr("create", "--id", "t-a", "Loud", "-d", strings.Repeat("word ", 20_000), "--design", strings.Repeat("word ", 20_000))
	r := f.start("--check", "head -c 20000000 /dev/zero")
	f.notes.write("pid", strconv.Itoa(r.cmd.Process.Pid))
	if s := r.wait(); !s.Finished || s.Usage.CostUSD != 0.25 {
		t.Fatalf("got %+v", s)
	}
	// Rusage would count this process's memory too, from before the exec.
	if peak, err := strconv.Atoi(strings.TrimSpace(f.noted("peak"))); runtime.GOOS == "linux" && (err != nil || peak > 190<<10) {
		t.Errorf("it took %q KB of memory", f.noted("peak"))
	}
	if text := f.cr("transcript", "t-a"); len(text) > 16<<20 || !strings.Contains(text, "first words") || !strings.Contains(text, "last words") || !strings.Contains(text, "bytes are left out") {
		t.Errorf("the transcript has %d bytes, or lacks an end", len(text))
	}
}
