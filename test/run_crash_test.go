package test

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"runtime"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/crumbs-tracker/crumbs/internal/runner"
	"github.com/crumbs-tracker/crumbs/pkg/crumb"
)

// steadyAgent adds a line to its file before it notes that it has, so each line that is noted must land.
const steadyAgent = `id=$CRUMBS_ISSUE
cr phase history "$id" --json | grep -q "\"phase\":\"$CRUMBS_PHASE\",\"status\":\"completed\"" && echo "$id $CRUMBS_PHASE was done again" >>"$NOTES/faults"
[ "$CRUMBS_PHASE" = serve ] && { echo '{"verdict":"approved"}' >"$CRUMBS_RESULT"; exit; }
line="$id-$$"
echo "$line" >>"$id"
echo "$line" >>"$NOTES/written"
$(command -v setsid) sleep 100 &
sleep 0.05
`

// killSupervisors leaves the agents with nobody to end them. They are stopped first, or one would clean up after the other.
func (f fleet) killSupervisors(runnerPID int) {
	_ = syscall.Kill(runnerPID, syscall.SIGSTOP)
	pids, lines := []int(nil), f.processes()
	for pid, line := range lines {
		if strings.HasPrefix(line, "shell-") {
			pids = append(pids, pid)
			_ = syscall.Kill(pid, syscall.SIGSTOP)
		}
	}
	// From the bottom up: the system wakes a stopped process whose group has lost its parent.
	slices.SortStableFunc(pids, func(a, b int) int { return cmp.Compare(lines[a], lines[b]) })
	for _, pid := range append(pids, runnerPID) {
		_ = syscall.Kill(pid, syscall.SIGKILL) // it may have ended
	}
}

func TestRunSurvivesBeingKilledAtAnyMoment(t *testing.T) {
	t.Parallel()
	for seed := range uint64(2) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			t.Parallel()
			const tasks = 10
			random, f := rand.New(rand.NewPCG(seed, 0)), newFleet(t, "", steadyAgent)
			for i := range tasks {
				args := []string{"create", "--id", fmt.Sprint("t-", i), "Task", "--verify", fmt.Sprint("test -s t-", i)}
				if i >= 3 {
					args = append(args, "--depends-on", fmt.Sprint("t-", random.IntN(i)))
				}
				f.cr(args...)
			}
			flags := []string{"--workers", "3", "--review", "--check", "true"}
			kills := 0
			for ; kills < 60 && len(f.ids("list")) > 0; kills++ {
				// Counting from the run's own steps spreads the kills over all of them, however slow the machine.
				r, steps := f.start(flags...), random.IntN(14)
				eventually(t, "the run has got somewhere", func() bool {
					return r.stdout.lines() >= steps || r.stdout.has(`"event":"summary"`) || r.stderr.has("error")
				})
				time.Sleep(time.Duration(random.IntN(40_000)) * time.Microsecond)
				way := random.IntN(4)
				switch way {
				case 0:
					r.interrupt()
				case 1:
					f.killSupervisors(r.cmd.Process.Pid)
				default:
					_ = r.cmd.Process.Kill()
				}
				_ = r.cmd.Wait()
				if r.stdout.has(`"event":"failed"`) || r.stderr.lines() > 0 && way != 0 {
					t.Fatalf("run %d went wrong:\n%s%s", kills, &r.stdout, &r.stderr)
				}
				closed, landed := f.ids("list", "--status", "closed"), f.landed()
				if slices.ContainsFunc(closed, func(id string) bool { return !slices.Contains(landed, id) }) {
					t.Fatalf("%v are closed, and %v have landed", closed, landed)
				}
			}
			f.finish(flags...)
			t.Logf("%d kills", kills)

			landed := slices.Sorted(slices.Values(f.landed()))
			if len(landed) != tasks || len(slices.Compact(landed)) != tasks || f.noted("faults") != "" {
				t.Errorf("landed %v\n%s", f.landed(), f.noted("faults"))
			}
			all := strings.Fields(f.run("git", "grep", "-h", "^t-", runner.DefaultBranch))
			for line := range strings.FieldsSeq(f.noted("written")) {
				if !slices.Contains(all, line) {
					t.Errorf("the line %s is lost", line)
				}
			}
			if refs := f.run("git", "for-each-ref", "refs/crumbs/work"); refs != "" {
				t.Errorf("refs are left:\n%s", refs)
			}
			f.expectTidy()
		})
	}
}

const waitingAgent = `[ -e half ] && { touch whole; exit; }
echo half >half
$(command -v setsid) sleep 100 &
echo yes >"$NOTES/began"
wait
`

func TestRunStopsAtCtrlCAndKeepsOutASecond(t *testing.T) {
	t.Parallel()
	f := newFleet(t, "", waitingAgent)
	f.cr("create", "--id", "t-a", "Long")
	r := f.start()
	f.awaitAgent()
	if second := f.try("cr", f.runArgs(nil)...); second.status != 4 || !strings.Contains(second.stderr, "already has a run") {
		t.Errorf("a second run gave %+v", second)
	}
	r.interrupt()
	if s := r.wait(); s.Stopped == nil || s.Stopped.Message != "it was interrupted" {
		t.Errorf("got %+v", s)
	}
	f.expectTidy()
	if issue := f.issue("t-a"); issue.Status != crumb.Open || f.run("git", "show", *issue.WorkRef+":half") != "half\n" {
		t.Errorf("got %+v", issue)
	}
	if f.finish(); f.noted("calls") != "t-a cook 1\nt-a cook 1\n" {
		t.Errorf("the calls were\n%s", f.noted("calls"))
	}
}

func TestRunEndsTheAgentsThatAKilledOneLeft(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("only /proc shows them")
	}
	t.Parallel()
	// The child with no environment is known only by its parent.
	f := newFleet(t, "", `[ -e half ] || { env -i setsid sleep 100 & echo $! >"$NOTES/bare"; }
`+waitingAgent)
	f.cr("create", "--id", "t-a", "Long")
	r := f.start()
	f.awaitAgent()
	f.killSupervisors(r.cmd.Process.Pid)
	_ = r.cmd.Wait()
	isBareLeft := func() bool { return f.try("cat", "/proc/"+strings.TrimSpace(f.noted("bare"))+"/cmdline").stdout != "" }
	if len(f.processes()) == 0 || !isBareLeft() {
		t.Fatal("no agent was left to end")
	}
	f.finish()
	if files := f.run("git", "diff", "--name-only", "main", runner.DefaultBranch); files != "half\nwhole\n" || isBareLeft() {
		t.Errorf("the branch changes %q; the bare child is left: %v", files, isBareLeft())
	}
	f.expectTidy()
}

func TestRunGivesAnIssueBackToItsAssigneeAfterACrash(t *testing.T) {
	t.Parallel()
	f := newFleet(t, "", `echo yes >>"$NOTES/began"; sleep 100`)
	f.cr("create", "--id", "t-a", "His", "--assignee", "bob")
	killed := f.start("--assignee", "ann,bob")
	f.awaitAgent()
	check(t, killed.cmd.Process.Kill())
	_ = killed.cmd.Wait()
	r := f.start("--assignee", "ann,bob")
	eventually(t, "it is taken up again", func() bool { return f.noted("began") == "yes\nyes\n" })
	r.interrupt()
	r.wait()
	if issue := f.issue("t-a"); issue.Status != crumb.Open || issue.Assignee == nil || *issue.Assignee != "bob" {
		t.Errorf("got %+v", issue)
	}
}

func TestRunKeepsTheCostOfAPhaseThatWasCutShort(t *testing.T) {
	t.Parallel()
	f := newFleet(t, "", `echo '{"type":"result","total_cost_usd":0.25}'`+"\n"+waitingAgent)
	f.cr("create", "--id", "t-a", "Long")
	r := f.start()
	f.awaitAgent()
	r.interrupt()
	r.wait()
	f.finish()
	if usage := f.issue("t-a").Usage; usage == nil || usage.CostUSD != 0.5 || f.noted("calls") != "t-a cook 1\nt-a cook 1\n" {
		t.Errorf("got %+v after the calls\n%s", usage, f.noted("calls"))
	}
}

func TestRunKeepsWorkWithNoTextThatEraseWouldMiss(t *testing.T) {
	t.Parallel()
	f := newFleet(t, "", waitingAgent)
	f.cr("create", "--id", "t-a", "Rotate hunter2")
	r := f.start()
	f.awaitAgent()
	r.interrupt()
	r.wait()
	if message := f.run("git", "log", "-1", "--format=%B", *f.issue("t-a").WorkRef); strings.TrimSpace(message) != "Work on t-a" {
		t.Errorf("the commit says %q", message)
	}
}
