package test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/crumbs-tracker/crumbs/internal/runner"
)

// Bugs and chores are the issues whose agents hang, so that only they have a time-out that load could reach.
const unrulyConfig = `workflows:
  task:
    - phase: cook
    - {phase: serve, reviews: cook}
  bug:
    - {phase: cook, timeout: 1s, max_attempts: 30}
  chore:
    - {phase: cook, timeout: 300ms, max_attempts: 2}
`

const unrulyAgent = `id=$CRUMBS_ISSUE
first() { mkdir "$NOTES/$id-$CRUMBS_PHASE" 2>/dev/null; }
prompt=$(cat)
for blocker in $(cat "$NOTES/$id.needs"); do
	[ -e "$blocker" ] || echo "$id started without $blocker" >>"$NOTES/faults"
done
if [ "$CRUMBS_PHASE" = serve ]; then
	echo scribble >review-notes
	case $id in
	t-mute) exit ;;
	t-shy) first && exit ;;
	t-picky) [ -e t-picky.fixed ] || { echo '{"verdict":"needs_changes","summary":"Add the polish"}' >"$CRUMBS_RESULT"; exit; } ;;
	esac
	echo '{"verdict":"approved"}' >"$CRUMBS_RESULT"
	exit
fi
case $id in
t-exits) first && { echo half >t-exits.half; exit 1; } ;;
t-dies) first && kill -9 $$ ;;
t-hangs) first && { sleep 600 & $(command -v setsid) sleep 600 & wait; } ;;
t-idles) first && exit ;;
t-spawns) $(command -v setsid) sleep 600 & ;;
t-commits) echo own >own; git add -A; git commit -qm Mine ;;
t-closes) cr close "$id" && echo "$id closed itself" >>"$NOTES/faults" ;;
t-gated) case $prompt in *'no key yet'*) touch key ;; esac ;;
t-picky) case $prompt in *'Add the polish'*) touch t-picky.fixed ;; esac ;;
t-left | t-right)
	if first; then
		touch "$NOTES/$id.began"
		until [ -e "$NOTES/t-left.began" ] && [ -e "$NOTES/t-right.began" ]; do sleep 0.02; done
		echo "$id" >shared
	else
		case $prompt in *CONFLICT*shared*) printf 't-left\nt-right\n' >shared ;; esac
	fi ;;
t-broken) echo partial >"$id"; exit 3 ;;
t-frozen) $(command -v setsid) sleep 600 & wait ;;
t-lazy) exit ;;
esac
echo done >"$id"
`

func TestRunLandsWhatUnrulyAgentsCanDo(t *testing.T) {
	t.Parallel()
	plan := []struct{ id, needs, flags, stuck string }{
		{id: "t-base"},
		{id: "t-left", needs: "t-base", flags: "--priority=0"},
		{id: "t-right", needs: "t-base", flags: "--priority=0"},
		{id: "t-exits", needs: "t-base"},
		{id: "t-dies"},
		{id: "t-hangs", flags: "--type=bug"},
		{id: "t-idles", needs: "t-dies"},
		{id: "t-spawns", needs: "t-exits"},
		{id: "t-commits", needs: "t-left t-right"},
		{id: "t-closes", needs: "t-idles"},
		{id: "t-gated", needs: "t-commits", flags: "--verify=test -e key || { echo no key $(echo yet); false; }"},
		{id: "t-shy", needs: "t-spawns"},
		{id: "t-picky", needs: "t-hangs"},
		{id: "t-last", needs: "t-gated t-shy t-picky t-closes"},
		{id: "t-broken", needs: "t-base", stuck: "the agent exited 3"},
		{id: "t-frozen", flags: "--type=chore", stuck: "timed out after 300ms"},
		{id: "t-lazy", needs: "t-exits", stuck: "it changed nothing"},
		{id: "t-mute", needs: "t-left", stuck: "the review gave no verdict"},
		{id: "t-barred", needs: "t-idles", flags: "--verify=false", stuck: "gate"},
		{id: "t-never", needs: "t-broken"},
	}
	inBothModes(t, func(t *testing.T, enter func(*project) *project) {
		t.Parallel()
		f := newFleet(t, unrulyConfig, unrulyAgent)
		f.project = enter(f.project)
		var want []string
		for _, task := range plan {
			args := []string{"create", "--id", task.id, "Do " + task.id, task.flags}
			for blocker := range strings.FieldsSeq(task.needs) {
				args = append(args, "--depends-on", blocker)
			}
			f.cr(slices.DeleteFunc(args, func(arg string) bool { return arg == "" })...)
			f.notes.write(task.id+".needs", task.needs)
			if task.stuck == "" && task.id != "t-never" {
				want = append(want, task.id)
			}
		}
		s := f.start("--workers", "4").wait()
		if s.Stopped != nil && strings.Contains(s.Stopped.Message, "in a row") { // the hopeless ones can end in any order
			s = f.start("--workers", "4").wait()
		}

		slices.Sort(want)
		landed, closed := slices.Sorted(slices.Values(f.landed())), slices.Sorted(slices.Values(f.ids("list", "--status", "closed")))
		if !slices.Equal(landed, want) || !slices.Equal(closed, want) || s.Stopped != nil || len(s.Left) != 1 || len(s.Stuck) != 5 {
			t.Fatalf("landed %v and closed %v, want %v\n%+v", landed, closed, want, s)
		}
		for _, task := range plan {
			isNamed := func(item runner.Item) bool {
				return item.Issue == task.id && strings.Contains(item.Message, task.stuck)
			}
			if task.stuck != "" && !slices.ContainsFunc(s.Stuck, isNamed) {
				t.Errorf("%s is not stuck with %q: %+v", task.id, task.stuck, s.Stuck)
			}
		}
		files := strings.Fields(f.run("git", "diff", "--name-only", "main", runner.DefaultBranch))
		want = append(want, "key", "own", "shared", "t-exits.half", "t-picky.fixed")
		if slices.Sort(want); !slices.Equal(files, want) {
			t.Errorf("the branch changes %v, want %v", files, want)
		}
		got := fmt.Sprint(f.run("git", "show", runner.DefaultBranch+":shared", *f.issue("t-broken").WorkRef+":t-broken"), f.noted("faults"))
		if got != "t-left\nt-right\npartial\n" || strings.Contains(f.noted("calls"), "t-never") {
			t.Errorf("got %q after the calls\n%s", got, f.noted("calls"))
		}
		f.expectTidy()
	})
}

func TestRunGivesUpAfterFiveConflicts(t *testing.T) {
	t.Parallel()
	f := newFleet(t, "", `n=$(wc -l <"$NOTES/calls")
git reset -q --hard crumbs/landed
echo "theirs $n" >shared; git commit -qam Theirs; git update-ref refs/heads/crumbs/landed HEAD
echo "ours $n" >shared
`)
	f.cr("create", "--id", "t-a", "Unlucky")
	s := f.start().wait()
	if len(s.Stuck) != 1 || !strings.Contains(s.Stuck[0].Message, "conflicted") || f.noted("calls") != strings.Repeat("t-a cook 1\n", 5) || len(f.landed()) > 0 {
		t.Errorf("got %+v after the calls\n%s", s, f.noted("calls"))
	}
}

func TestRunFollowsNewAndRetriedWork(t *testing.T) {
	t.Parallel()
	inBothModes(t, func(t *testing.T, enter func(*project) *project) {
		f := newFleet(t, "", `grep -q 'Use the blue one' || { echo '{"verdict":"blocked","summary":"Which?"}' >"$CRUMBS_RESULT"; exit; }
echo more >>file`)
		f.project = enter(f.project)
		r := f.start("--follow")
		f.cr("create", "--id", "t-a", "Late")
		eventually(t, "it is stuck", func() bool { return f.issue("t-a").Stuck != nil })
		f.cr("retry", "t-a", "--note", "Use the blue one")
		eventually(t, "it is closed", func() bool { return f.issue("t-a").Status.Finished() })
		f.cr("update", "t-a", "-d", "Use the blue one")
		f.cr("reopen", "t-a")
		eventually(t, "it is closed", func() bool { return f.issue("t-a").Status.Finished() })
		r.interrupt()
		if s := r.wait(); !s.Finished || len(f.landed()) != 2 || f.run("git", "show", runner.DefaultBranch+":file") != "more\nmore\n" {
			t.Errorf("got %+v", s)
		}
		f.expectTidy()
	})
}

func TestRunEndsAnAgentWhoseClaimIsTakenAway(t *testing.T) {
	t.Parallel()
	for name, take := range map[string][]string{
		"reassigned": {"update", "t-a", "--assignee", "ann", "--force"},
		"deferred":   {"update", "t-a", "--status", "deferred", "--force"},
		"dropped":    {"close", "t-a", "--dropped", "--force"},
		"deleted":    {"delete", "t-a", "--force"},
	} {
		t.Run(name, func(t *testing.T) {
			f := newFleet(t, "", `echo half >"$CRUMBS_ISSUE"; [ "$CRUMBS_ISSUE" = t-b ] || { echo yes >"$NOTES/began"; sleep 100; }`)
			f.cr("create", "--id", "t-a", "Taken", "-p", "0")
			f.cr("create", "--id", "t-b", "Other")
			ref := "refs/crumbs/work/" + f.issue("t-a").UID
			r := f.start()
			f.awaitAgent()
			f.cr(take...)
			s := r.wait()
			if !slices.Equal(f.landed(), []string{"t-b"}) || s.Stopped != nil || f.noted("calls") != "t-a cook 1\nt-b cook 1\n" || len(f.processes()) > 0 {
				t.Errorf("got %+v after the calls\n%s", s, f.noted("calls"))
			}
			if kept := f.run("git", "show", ref+":t-a"); kept != "half\n" {
				t.Errorf("the work is %q", kept)
			}
		})
	}
}

func TestRunsTranscriptCanBeFollowed(t *testing.T) {
	t.Parallel()
	f := newFleet(t, "", `echo early; until [ -e "$NOTES/go" ]; do sleep 0.02; done; echo late >&2; touch file`)
	f.cr("create", "--id", "t-a", "Talk")
	follower := f.command("sh", "-c", `cr transcript t-a --follow >"$NOTES/seen"`)
	check(t, follower.Start())
	r := f.start()
	eventually(t, "the first line is shown", func() bool { return strings.Contains(f.noted("seen"), "early") })
	f.notes.write("go", "")
	r.wait()
	check(t, follower.Wait())
	if seen := f.noted("seen"); !strings.HasSuffix(seen, "\nearly\nlate\n") || strings.Count(seen, "=== cook, attempt 1") != 1 {
		t.Errorf("got %q", seen)
	}
}
