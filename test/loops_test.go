package test

import (
	"context"
	"fmt"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/crumbs-tracker/crumbs/pkg/crumb"
)

// loop is one of the loops that users are given, in a project of its own.
type loop struct {
	*project
	program []string
}

// withEachLoop runs a test on the shell loop of docs/agents.md, with no daemon, and on the Python one.
func withEachLoop(t *testing.T, test func(*testing.T, loop)) {
	t.Helper()
	t.Run("shell", func(t *testing.T) {
		needs(t, "jq")
		_, rest, _ := strings.Cut(readmePage(t, "docs/agents.md"), "```sh\n#!/bin/sh\n")
		script, _, _ := strings.Cut(rest, "```")
		p := newProject(t).direct()
		p.write("loop.sh", script)
		test(t, loop{p, []string{"sh", "loop.sh"}})
	})
	t.Run("python", func(t *testing.T) {
		needs(t, "python3")
		test(t, loop{newProject(t).withDaemon(), []string{"python3", inRepo(t, "examples/python/loop.py")}})
	})
}

func needs(t *testing.T, program string) {
	t.Helper()
	if _, err := exec.LookPath(program); err != nil {
		t.Skip(err)
	}
}

func inRepo(t *testing.T, name string) string {
	t.Helper()
	path, err := filepath.Abs(filepath.Join("..", name))
	check(t, err)
	return path
}

// adopt sets up an example workflow as its README says.
func (l loop) adopt(example string) {
	l.t.Helper()
	l.with("example="+inRepo(l.t, "examples/workflows/"+example)).run("sh", "-euc", readmeScript(l.t, "examples/workflows/README.md"))
}

// work runs workers to their end. They share a name, so only their tokens tell them apart.
func (l loop) work(workers int, lease string) (ends []result) {
	l.t.Helper()
	l.write("seen/.keep", "")
	args := slices.Concat([]string{"-c", `export WORKER=$$; exec "$@"`, "sh"}, l.program, []string{"sh", inRepo(l.t, "test/testdata/agent.sh")})
	results := make(chan result, workers)
	for range workers {
		go func() { results <- l.with("LEASE="+lease, "BEAT=0.2").try("sh", args...) }()
	}
	// The limit is there only to end a test that has failed.
	ctx, cancel := context.WithTimeout(l.t.Context(), 5*time.Minute)
	defer cancel()
	for range workers {
		select {
		case r := <-results:
			ends = append(ends, r)
		case <-ctx.Done():
			l.t.Fatalf("a worker did not end:\n%s", l.cr("list"))
		}
	}
	return ends
}

// course lists how an issue's phases ended.
func (l loop) course(id string) string {
	l.t.Helper()
	var ends []string
	for line := range strings.Lines(l.cr("phase", "history", id)) {
		if f := strings.Split(line, "\t"); f[3] != "started" {
			ends = append(ends, strings.TrimSuffix(f[2]+":"+strings.TrimPrefix(f[3]+f[5], "completed"), ":"))
		}
	}
	return strings.Join(ends, " ")
}

// wantPrompt checks the nth prompt that an agent got, named ID.PHASE.N.
func (l loop) wantPrompt(name string, words ...string) {
	l.t.Helper()
	for _, want := range words {
		if got := l.read("seen/" + name); !strings.Contains(got, want) {
			l.t.Errorf("the prompt %s lacks %q:\n%s", name, want, got)
		}
	}
}

// fate is an issue whose title tells the agent what to do, and how it must end: closed, or "WHY: MESSAGE".
type fate struct {
	title, end string
	flags      []string
}

func (f fate) id() string { return "t-" + strings.ReplaceAll(f.title, " ", "-") }

// meet runs the workers on the issues, and checks how each issue and worker ends.
func (l loop) meet(fates []fate, workers, killed int) {
	l.t.Helper()
	for _, f := range fates {
		l.cr(append([]string{"create", "--id", f.id(), f.title}, f.flags...)...)
	}
	for _, r := range l.work(workers, "4s") {
		if r.status == -1 {
			killed--
		} else if r.status != 0 || !strings.Contains(r.stdout, "t-crashes\t") {
			l.t.Errorf("a worker ended with %+v, want 0 and the stuck issues", r)
		}
	}
	if killed != 0 {
		l.t.Errorf("%d fewer workers were killed than should be", killed)
	}
	for _, f := range fates {
		v := ask[crumb.View](l.project, "show", f.id())
		end := string(v.Status)
		if v.Stuck != nil {
			end = fmt.Sprintf("%s: %s", v.Stuck.Why, v.Stuck.Message)
		}
		if end != f.end || v.Claim != nil {
			l.t.Errorf("%s ended %q with the claim %v, want %q and none:\n%s", v.ID, end, v.Claim, f.end, l.cr("history", v.ID))
		}
		if v.Status == crumb.Closed && v.Workflow != nil && (v.Workflow.State != crumb.PhaseDone || v.LastVerdict == nil || *v.LastVerdict != crumb.Approved) {
			l.t.Errorf("%s closed without its approval:\n%s", v.ID, l.cr("history", v.ID))
		}
	}
}

func TestLoopsOutlastBadAgentsAndDeadWorkers(t *testing.T) {
	withEachLoop(t, func(t *testing.T, l loop) {
		l.appendTo(".crumbs/config.yaml", "workflows:\n  task:\n    - phase: write\n    - phase: check\n      reviews: write\n")
		l.meet([]fate{
			{"kills its worker", "closed", nil},
			{"kills its reviewer", "closed", nil},
			{"slow", "closed", nil},
			{"taken over", "closed", nil},
			{"reworked", "closed", nil},
			{"comes after", "closed", []string{"--depends-on", "t-kills-its-worker,t-reworked"}},
			{"crashes once", "closed", nil},
			{"mends its gate", "closed", []string{"--verify", "echo Not mended; test -f mended"}},
			{"crashes", "failures: it has failed 3 times: The agent exited 7", nil},
			{"no verdict", "failures: it has failed 3 times: The agent reported nothing", nil},
			{"fails", "failures: write failed on its last attempt (3): No compiler", nil},
			{"rejected", "review: check asked for changes on its last attempt (3): check found tabs", nil},
			{"needs a person", "review: check said blocked: check found tabs", nil},
			{"gate runs out", "gate: its gate has used 2 of 2 attempts", []string{"--verify", "false", "--max-attempts", "2"}},
			{"gate has no limit", "failures: write failed on its last attempt (3): The gate failed", []string{"--verify", "false"}},
			{"never starts", "open", []string{"--depends-on", "t-rejected"}},
		}, 4, 2)
		for id, want := range map[string]string{
			"t-kills-its-reviewer": "write check:approved",
			"t-reworked":           "write check:needs_changes write check:approved",
			"t-mends-its-gate":     "write check:approved write:failed write check:approved",
			"t-taken-over":         "write check:approved",
		} {
			if got := l.course(id); got != want {
				t.Errorf("%s went %q, want %q", id, got, want)
			}
		}
		l.wantPrompt("t-kills-its-worker.write.2", "was cut off")
		l.wantPrompt("t-crashes-once.write.2", "The agent exited 7")
		l.wantPrompt("t-reworked.write.2", "check found tabs")
		l.wantPrompt("t-mends-its-gate.write.2", "ended:\n\n```\nNot mended")
		// The approval under the old token was refused, so there was a second review.
		l.wantPrompt("t-taken-over.check.2", "You are reviewing")
	})
}

func TestLoopsNeedNoWorkflow(t *testing.T) {
	withEachLoop(t, func(_ *testing.T, l loop) {
		l.meet([]fate{
			{"kills its worker", "closed", nil},
			{"mends its gate", "closed", []string{"--verify", "echo Not mended; test -f mended"}},
			{"crashes", "failures: it has failed 3 times: The agent exited 7", nil},
			{"silent", "failures: it has failed 3 times: The agent reported nothing", nil},
			{"fails", "failures: it has failed 3 times: No compiler", nil},
			{"gate has no limit", "failures: it has failed 3 times: The gate failed", []string{"--verify", "false"}},
		}, 3, 1)
	})
}

func TestLoopsStopAtAFaultyWorkflow(t *testing.T) {
	withEachLoop(t, func(t *testing.T, l loop) {
		l.cr("create", "--id", "t-a", "First")
		l.appendTo(".crumbs/config.yaml", "workflows:\n  task:\n    - phase: write\n      prompt: missing.md\n")
		if r := l.work(1, "10m")[0]; r.status != 1 || !strings.Contains(r.stderr, "missing.md") {
			t.Errorf("got %+v, want 1 and the fault", r)
		}
		if history := ask[[]crumb.HistoryEntry](l.project, "history", "t-a"); len(history) != 1 {
			t.Errorf("the issue was touched: %s", l.cr("history", "t-a"))
		}
	})
}

// finish runs two workers, which must close everything, each issue by the given course.
func (l loop) finish(courses map[string]string) {
	l.t.Helper()
	ends := l.work(2, "10m")
	if left := l.ids("list"); len(left) > 0 || ends[0].status != 0 || ends[1].status != 0 {
		l.t.Errorf("%v are unfinished: %+v", left, ends)
	}
	for id, want := range courses {
		if got := l.course(id); got != want {
			l.t.Errorf("%s went %q, want %q", id, got, want)
		}
	}
}

func TestExampleWorkflowOfLineCook(t *testing.T) {
	withEachLoop(t, func(_ *testing.T, l loop) {
		l.adopt("line-cook")
		l.cr("create", "--id", "t-e", "--type", "epic", "Epic")
		l.cr("create", "--parent", "t-e", "--type", "feature", "Feature")
		l.cr("create", "--parent", "t-e.1", "reworked")
		l.cr("create", "--parent", "t-e.1", "--type", "bug", "Second")
		l.finish(map[string]string{
			"t-e.1.1": "cook serve:needs_changes cook serve:approved tidy",
			"t-e.1.2": "cook serve:approved tidy",
			"t-e.1":   "plate",
			"t-e":     "close-service",
		})
		l.wantPrompt("t-e.1.plate.1", "t-e.1.1: reworked", "t-e.1.2: Second")
	})
}

func TestExampleWorkflowOfTwoPairs(t *testing.T) {
	withEachLoop(t, func(_ *testing.T, l loop) {
		l.adopt("two-pairs")
		l.cr("create", "--id", "t-a", "reworked")
		l.cr("create", "--id", "t-b", "Second")
		l.finish(map[string]string{
			"t-a": "test test-review:needs_changes test test-review:approved code code-review:needs_changes code code-review:approved",
			"t-b": "test test-review:approved code code-review:approved",
		})
		l.wantPrompt("t-a.test.2", "Write the tests for issue t-a", "test-review found tabs")
		l.wantPrompt("t-a.test-review.1", "they should fail")
		l.wantPrompt("t-a.code.2", "Earlier phases have done their part", "code-review found tabs")
	})
}
