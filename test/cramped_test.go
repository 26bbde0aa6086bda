package test

import (
	"bytes"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
)

// nobody is the uid, and the gid, of a user with no privileges.
const nobody = 65534

// crampedWork takes an issue through a whole loop.
func crampedWork(p *project) {
	p.t.Helper()
	p.cr("create", "--id", "t-a", "First", "--verify", "test -d .crumbs")
	p.cr("create", "--id", "t-b", "Second", "--depends-on", "t-a")
	p.cr("claim", "--next")
	p.cr("phase", "complete", "t-a", "serve", "--payload", `{"verdict":"approved"}`)
	p.cr("close", "t-a")
	if r := p.try("cr", "ready"); !strings.HasPrefix(r.stdout, "t-b\t") || r.stderr != "" {
		p.t.Errorf("ready gave %+v", r)
	}
}

func TestALongPathWithSpacesAndNoHome(t *testing.T) {
	inBothModes(t, func(t *testing.T, enter func(*project) *project) {
		folder := strings.Repeat("a folder with spaces/", 8) + "naïve 'project'"
		top := newFolder(t)
		top.write(folder+"/file", "")
		// Nothing can be made under a file, even by root.
		p := top.in(folder).with("HOME=" + filepath.Join(top.dir, folder, "file", "home"))
		p.run("git", "init", "-q")
		p.cr("init")
		crampedWork(enter(p))
	})
}

func TestAllWorksWithNowhereForASocket(t *testing.T) {
	p := newProject(t)
	folder := filepath.Dir(p.daemonStatus().Socket)
	check(t, os.WriteFile(folder, nil, 0o600))
	p.try("cr", "daemon", "start").mustFail(t, 1, folder, "CRUMBS_SOCKET")
	crampedWork(p)
}

// A limit on file size tears a line, which a full disk does too where space cannot be reserved.
func TestAWriteThatIsCutShortLeavesTheStoreWhole(t *testing.T) {
	p := newProject(t).direct()
	p.cr("create", "--id", "t-a", "Before")
	for _, edge := range []string{"--depends-on t-a", ""} {
		p.try("sh", "-c", `ulimit -f 2; exec cr create --id t-b Torn $1 -d "$0"`, strings.Repeat("long ", 1000), edge).
			mustFail(t, 1, ".crumbs/issues.jsonl", "file too large")
	}
	p.cr("create", "--id", "t-b", "After")
	for _, p := range []*project{p, p.with("CRUMBS_NO_DAEMON=").withDaemon()} {
		if got := p.ids("ready"); !slices.Equal(got, []string{"t-a", "t-b"}) {
			t.Errorf("ready: %v", got)
		}
	}
}

// crampedByModes returns a way to run cr as a user whom file modes bind, which root is not.
func crampedByModes(p *project) func(args ...string) result {
	p.t.Helper()
	var attributes syscall.SysProcAttr
	if os.Getuid() == 0 {
		attributes.Credential = &syscall.Credential{Uid: nobody, Gid: nobody}
		check(p.t, os.Chmod(filepath.Dir(p.dir), 0o755))
		p.run("sh", "-c", `chown -R 65534:65534 . "$XDG_RUNTIME_DIR"`)
	}
	return func(args ...string) result {
		var stdout, stderr bytes.Buffer
		cmd := p.command("cr", args...)
		cmd.Stdout, cmd.Stderr, cmd.SysProcAttr = &stdout, &stderr, &attributes
		if err := cmd.Run(); cmd.ProcessState == nil {
			p.t.Skipf("cannot run cr as another user: %v", err)
		}
		return result{stdout.String(), stderr.String(), cmd.ProcessState.ExitCode()}
	}
}

func TestFilesThatCannotBeWrittenOrRead(t *testing.T) {
	for mode, first := range map[string]string{"direct": "status", "daemon": "start"} {
		t.Run(mode, func(t *testing.T) {
			p := newFolder(t)
			p.run("git", "init", "-q")
			p.cr("init")
			p.cr("create", "--id", "t-a", "Before")
			cr := crampedByModes(p)
			mustWork := func(args ...string) {
				t.Helper()
				if r := cr(args...); r.status != 0 || r.stderr != "" {
					t.Errorf("cr %v: %+v", args, r)
				}
			}
			p.run("chmod", "-R", "a-w", ".")
			defer p.run("chmod", "-R", "u+rw", ".")
			mustWork("daemon", first)
			cr("claim", "t-a").mustFail(t, 1, "cannot write "+p.dir+"/.crumbs/issues.jsonl", "permission denied", "writable", "sandbox")
			mustWork("show", "t-a")

			// Some sandboxes leave the git directory read-only.
			p.run("chmod", "-R", "u+w", ".crumbs")
			mustWork("claim", "t-a")
			mustWork("phase", "start", "t-a", "cook")

			p.appendTo(".crumbs/issues.jsonl", `{"id":"t-b","title":"Unseen","updated_at":"2020-01-01T00:00:00Z"}`+"\n")
			p.run("chmod", "0", ".crumbs/issues.jsonl")
			if mode == "direct" { // a daemon may have read the line in time
				cr("list").mustFail(t, 1, "issues.jsonl", "permission denied")
			}
			p.run("chmod", "644", ".crumbs/issues.jsonl")
			mustWork("show", "t-b")
		})
	}
}

func TestGitCleanLosesNothingWithAReadOnlyGitDirectory(t *testing.T) {
	for mode, first := range map[string]string{"direct": "status", "daemon": "start"} {
		t.Run(mode, func(t *testing.T) {
			p := newFolder(t)
			p.run("git", "init", "-q")
			p.run("chmod", "-R", "a-w", ".git")
			defer p.run("chmod", "-R", "u+w", ".git")
			cr := crampedByModes(p)
			mustWork := func(args ...string) string {
				t.Helper()
				r := cr(args...)
				if r.status != 0 {
					t.Fatalf("cr %v: %+v", args, r)
				}
				return r.stdout
			}
			git := func(args ...string) string {
				return p.run("env", append([]string{"GIT_DIR=.git", "git"}, args...)...) // whoever owns it
			}
			mustWork("init", "--prefix", "kept")
			mustWork("daemon", first)
			for range 3 {
				mustWork("create", "Written")
				git("clean", "-fdxq")
			}
			if status := git("status", "--porcelain", "--untracked-files=all"); strings.Contains(status, "local") {
				t.Errorf("git sees %s", status)
			}
			id := strings.Fields(mustWork("create", "Gated", "--verify", "true"))[0]
			cr("verify", id, "--trust").mustFail(t, 1, p.dir+"/.git/crumbs", "CRUMBS_TRUST=all")

			// Outside the sandbox, the git directory takes over.
			mustWork("daemon", "stop")
			p.run("chmod", "-R", "u+w", ".git")
			mustWork("list")
			git("clean", "-ffdxq")
			if list := mustWork("list"); strings.Count(list, "kept-") != 4 {
				t.Errorf("the issues are:\n%s", list)
			}
		})
	}
}
