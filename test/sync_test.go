package test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"testing"

	"github.com/crumbs-tracker/crumbs/pkg/crumb"
)

// syncClones returns clones of one remote, whose sync branch has the issues t-0, t-1 and so on.
func syncClones(t *testing.T, clones, issues int) (all []*project) {
	t.Helper()
	root := newFolder(t)
	root.run("git", "init", "-q", "--bare", "remote.git")
	for i := range clones {
		root.run("git", "clone", "-q", "remote.git", "c"+strconv.Itoa(i))
		p := root.in("c" + strconv.Itoa(i))
		all = append(all, p)
		if i > 0 {
			continue
		}
		p.cr("init", "--prefix", "t")
		p.run("git", "add", "-A")
		p.run("git", "commit", "-qm", "Start a tracker")
		p.run("git", "push", "-q", "origin", "main")
		for n := range issues {
			p.appendTo(".crumbs/issues.jsonl", fmt.Sprintf(`{"id":"t-%d","title":"Task","updated_at":"2020-01-01T00:00:00Z"}`+"\n", n))
		}
		p.cr("sync")
	}
	return all
}

// syncAtOnce runs one command in every project, side by side.
func syncAtOnce(projects []*project, args ...string) []result {
	results := make([]result, len(projects))
	var all sync.WaitGroup
	for i, p := range projects {
		all.Go(func() { results[i] = p.try("cr", args...) })
	}
	all.Wait()
	return results
}

func syncScript(p *project, name, body string) string {
	p.t.Helper()
	p.write(name, "#!/bin/sh\n"+body+"\n")
	path := filepath.Join(p.dir, name)
	check(p.t, os.Chmod(path, 0o755))
	return path
}

// syncHold runs cr until its push reaches the given hook of the remote, and holds it there. Later pushes pass.
// finish lets it go on, or kills it with all that it started, and returns its exit status.
func syncHold(p *project, hook string, args ...string) (finish func(kill bool) int) {
	p.t.Helper()
	syncScript(p, "../remote.git/hooks/"+hook, `rm "$0"; touch held; while [ -e held ]; do sleep 0.02; done`)
	held := filepath.Join(p.dir, "../remote.git/held")
	cmd := p.command("cr", args...)
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	check(p.t, cmd.Start())
	p.t.Cleanup(func() { _ = os.Remove(held) })
	eventually(p.t, "the push reaches the remote", func() bool { _, err := os.Stat(held); return err == nil })
	return func(kill bool) int {
		if kill {
			check(p.t, syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL))
		}
		check(p.t, os.Remove(held))
		_ = cmd.Wait() // the status says it
		return cmd.ProcessState.ExitCode()
	}
}

// syncCheckBranch checks that the remote's branch holds exactly the lines of the clone's logs, each once.
func syncCheckBranch(p *project) {
	p.t.Helper()
	sorted := func(text string) []string { return slices.Sorted(strings.Lines(text)) }
	remote := sorted(p.run("git", "-C", "../remote.git", "grep", "-h", "", "crumbs-sync", "--", "*.jsonl"))
	if local := sorted(p.run("sh", "-c", "cat .crumbs/*.jsonl")); !slices.Equal(local, remote) {
		p.t.Errorf("the logs have %d lines and the branch %d, and they differ", len(local), len(remote))
	}
}

func TestSyncRacingClaimsGetDifferentIssues(t *testing.T) {
	t.Parallel()
	clones := syncClones(t, 8, 6)
	var won []string
	for _, r := range syncAtOnce(clones, "claim", "--next", "--sync") {
		if id, _, _ := strings.Cut(r.stdout, "\t"); r.status == 0 {
			won = append(won, id)
		} else if r.status != 4 {
			t.Errorf("a claimer exited %d: %s", r.status, r.stderr)
		}
	}
	slices.Sort(won)
	if !slices.Equal(won, []string{"t-0", "t-1", "t-2", "t-3", "t-4", "t-5"}) {
		t.Errorf("the claimers won %v, want each issue once", won)
	}
	for _, p := range clones {
		p.cr("sync")
		if claims := strings.Count(p.read(".crumbs/issues.jsonl"), "in_progress"); claims != 6 {
			t.Errorf("a clone has %d claims, want the 6 that won", claims)
		}
	}
	syncCheckBranch(clones[0])
}

func TestSyncManyAtOnce(t *testing.T) {
	t.Parallel()
	clones := syncClones(t, 4, 1)
	clones[0].run("git", "worktree", "add", "-q", "../linked")
	syncers := append(slices.Clone(clones), clones[0], clones[0].in("../linked"), clones[0].in("../linked"))
	for _, p := range syncers {
		p.cr("create", "New")
	}
	for _, r := range syncAtOnce(syncers, "sync") {
		if r.status != 0 {
			t.Errorf("a sync exited %d: %s", r.status, r.stderr)
		}
	}
	clones[0].cr("sync")
	if ids := clones[0].ids("list"); len(ids) != 1+len(syncers) {
		t.Errorf("got %v, want %d issues", ids, 1+len(syncers))
	}
	syncCheckBranch(clones[0])
}

func TestSyncFreshCloneNeverServesHalf(t *testing.T) {
	t.Parallel()
	const issues = 5000
	fresh := syncClones(t, 2, issues)[1]
	for _, r := range syncAtOnce(slices.Repeat([]*project{fresh}, 6), "ready") {
		if got := strings.Count(r.stdout, "\n"); got != issues || r.stderr != "" {
			t.Errorf("ready listed %d issues, want %d: %s", got, issues, r.stderr)
		}
	}
	syncCheckBranch(fresh)
}

func TestSyncFullFileIsNotRewritten(t *testing.T) {
	t.Parallel()
	p := syncClones(t, 1, 2000)[0]
	for _, want := range []string{"A\tissues/2020-01-01_2.jsonl\n", "M\tissues/2020-01-01_2.jsonl\n"} {
		p.appendTo(".crumbs/issues.jsonl", fmt.Sprintf(`{"id":"t-1","title":%q,"updated_at":"2020-01-02T01:00:00+02:00"}`+"\n", want[:1]))
		p.cr("sync")
		if got := p.run("git", "diff", "--name-status", "origin/crumbs-sync~1", "origin/crumbs-sync", "--", "issues/2020*"); got != want {
			t.Errorf("the commit changed %q, want %q", got, want)
		}
	}
	syncCheckBranch(p)
}

func TestSyncLetsLocalWorkGoOn(t *testing.T) {
	t.Parallel()
	inBothModes(t, func(t *testing.T, enter func(*project) *project) {
		p := enter(syncClones(t, 1, 2)[0])
		finish := syncHold(p, "pre-receive", "claim", "--next", "--sync", "--actor", "far")
		p.cr("create", "Meanwhile")
		if r := p.try("cr", "claim", "t-0"); r.status != 4 {
			t.Errorf("a local claim of the issue being pushed exited %d, want 4", r.status)
		}
		if next := ask[crumb.View](p, "claim", "--next"); next.ID != "t-1" {
			t.Errorf("a local claimer got %s, want t-1", next.ID)
		}
		if status := finish(false); status != 0 || !slices.Equal(p.ids("list", "--assignee", "far"), []string{"t-0"}) {
			t.Errorf("claim --sync exited %d, and should hold t-0", status)
		}
		p.cr("sync")
		syncCheckBranch(p)
	})
}

func TestSyncSurvivesKill(t *testing.T) {
	t.Parallel()
	for hook, wantStatus := range map[string]crumb.Status{"pre-receive": crumb.Open, "post-receive": crumb.InProgress} {
		t.Run(hook, func(t *testing.T) {
			p := syncClones(t, 1, 1)[0]
			p.cr("create", "--id", "t-new", "Unsent")
			syncHold(p, hook, "claim", "t-0", "--sync")(true)
			p.cr("sync")
			if got := ask[crumb.View](p, "show", "t-0").Status; got != wantStatus {
				t.Errorf("t-0 is %s, want %s", got, wantStatus)
			} else if got == crumb.Open {
				p.cr("claim", "t-0")
			}
			p.cr("close", "t-new")
			p.cr("sync")
			syncCheckBranch(p)
		})
	}
}

func TestSyncClaimWinsIfItsFailedPushLanded(t *testing.T) {
	t.Parallel()
	clones := syncClones(t, 2, 3)
	p := clones[0]
	// The second time, another clone has pushed on top before this one looks.
	for i, meanwhile := range []string{"", "cr -C ../c1 create Other && cr -C ../c1 sync;"} {
		p.run("git", "config", "remote.origin.receivepack", syncScript(p, "../drop", `git receive-pack "$@"; (`+meanwhile+` :) >&2; exit 1`))
		if got := ask[crumb.View](p, "claim", "--next", "--sync"); got.ID != "t-"+strconv.Itoa(i) {
			t.Errorf("claimed %s, want t-%d", got.ID, i)
		}
	}
	if ids := p.ids("list", "--status", "in_progress"); len(ids) != 2 || len(p.ids("search", "Other")) != 1 {
		t.Errorf("in progress: %v, want one issue for each claim, and the other clone's issue absorbed", ids)
	}
	syncCheckBranch(p)
}

func TestSyncNeverPromptsWithoutTerminal(t *testing.T) {
	t.Parallel()
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("WWW-Authenticate", `Basic realm="git"`)
		w.WriteHeader(http.StatusUnauthorized)
	}))
	defer server.Close()
	p := syncClones(t, 1, 1)[0]
	p.run("git", "remote", "set-url", "origin", server.URL)
	if r := p.try("cr", "sync", "--remote", "origin"); r.status != 1 || !strings.Contains(r.stderr, "terminal prompts disabled") {
		t.Errorf("sync exited %d: %s", r.status, r.stderr)
	}
}
