package test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/crumbs-tracker/crumbs/internal/runner"
	"github.com/crumbs-tracker/crumbs/pkg/crumb"
)

// landingFolder returns a folder with a space in its name. Scripts leave their notes in $NOTES.
func landingFolder(t *testing.T) *project {
	t.Helper()
	t.Parallel()
	root := newFolder(t).direct()
	root.write("notes/.keep", "")
	root.write("my shop/.keep", "")
	return root.with("XDG_STATE_HOME="+filepath.Join(root.dir, "my state"), "NOTES="+filepath.Join(root.dir, "notes")).in("my shop")
}

// landingStart makes a repository with a tracker, and with a file of several lines.
func landingStart(p *project) *project {
	p.t.Helper()
	landingSh(p, `git init -q; cr init --prefix t; seq 9 > list; git add -A; git commit -qm Start`)
	return p.with("CHECKOUT=" + p.dir)
}

func landingProject(t *testing.T) *project {
	t.Helper()
	return landingStart(landingFolder(t))
}

// landingNewGit has a project use the git in CRUMBS_NEW_GIT, if that names one.
func landingNewGit(p *project) *project {
	if dir := os.Getenv("CRUMBS_NEW_GIT"); dir != "" {
		return p.with("PATH=" + dir + ":" + bin + ":" + os.Getenv("PATH"))
	}
	return p
}

func landingSh(p *project, script string) string {
	p.t.Helper()
	return strings.TrimSpace(p.run("sh", "-ec", script))
}

func landingWant(p *project, script, want string) {
	p.t.Helper()
	if got := landingSh(p, script); got != want {
		p.t.Errorf("%s\ngot:\n%s\nwant:\n%s", script, got, want)
	}
}

// landingTask files an issue, whose agent runs the script, with its prompt in $prompt.
func landingTask(p *project, name, script string, flags ...string) {
	p.t.Helper()
	p.run("sh", "-c", `printf %s "$1" > "$NOTES/t-$0.sh"`, name, script)
	p.cr(append([]string{"create", "--id", "t-" + name, "Do " + name}, flags...)...)
}

// landingAwait defines a shell function that waits for a note.
const landingAwait = `await() { until [ -e "$NOTES/$1" ]; do sleep 0.02; done; }; `

const landingAgent = landingAwait + `if [ $CRUMBS_PHASE = probe ]; then echo {} > "$CRUMBS_RESULT"; exit; fi
prompt=$(cat); echo $CRUMBS_PHASE $CRUMBS_ATTEMPT >> "$NOTES/$CRUMBS_ISSUE.turns"; . "$NOTES/$CRUMBS_ISSUE.sh"`

// landingRun is a cr run in the background.
type landingRun struct {
	p      *project
	output string
	pid    int
	ended  chan struct{}
	status int
}

func landingBegin(p *project, flags ...string) *landingRun {
	p.t.Helper()
	out, err := os.Create(filepath.Join(p.t.TempDir(), "output"))
	check(p.t, err)
	defer out.Close()
	cmd := p.command("cr", slices.Concat([]string{"--json", "run", "--timeout", "2m"}, flags, []string{"--", "sh", "-ec", landingAgent})...)
	cmd.Stdout, cmd.Stderr = out, out
	cmd.Cancel = func() error { return cmd.Process.Signal(syscall.SIGINT) }
	check(p.t, cmd.Start())
	r := &landingRun{p: p, output: out.Name(), pid: cmd.Process.Pid, ended: make(chan struct{})}
	go func() {
		_ = cmd.Wait()
		r.status = cmd.ProcessState.ExitCode()
		close(r.ended)
	}()
	p.t.Cleanup(func() {
		if <-r.ended; p.t.Failed() {
			p.t.Logf("cr run %q printed:\n%s", flags, r.printed())
		}
	})
	return r
}

func (r *landingRun) printed() string {
	data, _ := os.ReadFile(r.output)
	return string(data)
}

func (r *landingRun) hasEnded() bool {
	select {
	case <-r.ended:
		return true
	default:
		return false
	}
}

func (r *landingRun) awaitText(text string) {
	r.p.t.Helper()
	eventually(r.p.t, "the run says "+text, func() bool { return r.hasEnded() || strings.Contains(r.printed(), text) })
	if !strings.Contains(r.printed(), text) {
		r.p.t.Fatalf("the run ended without saying %q", text)
	}
}

// end waits for the run, which must exit so and have said these things.
func (r *landingRun) end(status int, says ...string) *landingRun {
	r.p.t.Helper()
	eventually(r.p.t, "the run ends", r.hasEnded)
	if r.status != status {
		r.p.t.Fatalf("the run exited %d, want %d", r.status, status)
	}
	for _, text := range says {
		r.awaitText(text)
	}
	return r
}

// failures lists the issue of each failed attempt.
func (r *landingRun) failures() (issues []string) {
	for line := range strings.Lines(r.printed()) {
		var e runner.Event
		if json.Unmarshal([]byte(line), &e) == nil && e.Kind == runner.Failed {
			issues = append(issues, e.Issue)
		}
	}
	return issues
}

func (r *landingRun) wantFailures(issues ...string) {
	r.p.t.Helper()
	if got := r.failures(); !slices.Equal(got, issues) {
		r.p.t.Errorf("the attempts that failed were of %q, want %q", got, issues)
	}
}

func landingAwaitNote(p *project, name string) {
	p.t.Helper()
	path := filepath.Join(landingSh(p, `echo "$NOTES"`), name)
	eventually(p.t, "there is a note "+name, func() bool {
		_, err := os.Stat(path)
		return err == nil
	})
}

func landingShowA(p *project) crumb.Detail {
	p.t.Helper()
	return ask[crumb.Detail](p, "show", "t-a")
}

const (
	landingSubjects = `git log --reverse --no-merges --format=%s main..crumbs/landed`
	landingFiles    = `git diff --name-only main crumbs/landed`
)
