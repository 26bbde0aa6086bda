package test

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// From git 2.54 a hook can be set up in the config, where core.hooksPath does not stop it.
func TestSyncRunsNoHookFromTheConfig(t *testing.T) {
	t.Parallel()
	p := syncClones(t, 1, 1)[0]
	if dir := os.Getenv("CRUMBS_NEW_GIT"); dir != "" {
		p = p.with("PATH=" + dir + ":" + os.Getenv("PATH"))
	}
	for _, event := range []string{"pre-push", "reference-transaction"} {
		p.run("git", "config", "--add", "hook.my=check.event", event)
	}
	ran := filepath.Join(p.dir, "ran")
	p.run("git", "config", "hook.my=check.command", "touch '"+ran+"'; true")
	p.run("sh", "-c", "git branch probe")
	if os.Remove(ran) != nil {
		if os.Getenv("CRUMBS_NEW_GIT") != "" {
			t.Fatal("the git in CRUMBS_NEW_GIT runs no hooks from its config")
		}
		t.Skip("this git is older than 2.54, and CRUMBS_NEW_GIT names no other")
	}
	p.cr("claim", "t-0", "--sync")
	if os.Remove(ran) == nil {
		t.Error("the hook ran")
	}
}

func TestSyncSignsItsCommitsIfGitIsToldTo(t *testing.T) {
	t.Parallel()
	if _, err := exec.LookPath("ssh-keygen"); err != nil && os.Getenv("CI") == "" {
		t.Skip("there is no ssh-keygen")
	}
	p := syncClones(t, 1, 1)[0]
	key := filepath.Join(t.TempDir(), "key")
	p.run("git", "config", "commit.gpgSign", "true")
	p.run("git", "config", "gpg.format", "ssh")
	p.run("git", "config", "user.signingKey", key)
	p.cr("comment", "add", "t-0", "Signed")
	p.try("cr", "sync").mustFail(t, 1, "cannot commit the events")
	p.run("ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", key)
	p.cr("sync")
	if commit := p.run("git", "-C", "../remote.git", "cat-file", "commit", "crumbs-sync"); !strings.Contains(commit, "\nparent ") || !strings.Contains(commit, "\ngpgsig ") {
		t.Errorf("the commit lacks a parent or a signature:\n%s", commit)
	}
	syncCheckBranch(p)
}
