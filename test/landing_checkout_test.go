package test

import (
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"
)

const landingCheckout = `git symbolic-ref HEAD; git rev-parse HEAD; git status --porcelain; git diff; git diff --cached; git stash list; cat .git/config`

func TestLandingLeavesTheUserAloneAndTakesInTheirCommits(t *testing.T) {
	p := landingProject(t)
	landingTask(p, "a", `touch "$NOTES/a"; await go; echo a > a`)
	landingTask(p, "b", `cat a mine > b; test ! -e loose`, "--depends-on", "t-a")
	run := landingBegin(p)
	landingAwaitNote(p, "a")
	landingSh(p, `echo mine > mine; git add mine; git commit -qm Mine; echo stashed >> list; git stash -q
		echo staged >> list; git add list; echo edited >> list; echo loose > loose`)
	before := landingSh(p, landingCheckout)
	landingSh(p, `touch "$NOTES/go"`)
	run.end(0).wantFailures()
	landingWant(p, landingCheckout, before)
	landingWant(p, `git merge-base --is-ancestor main crumbs/landed; `+landingFiles, "a\nb")
}

func TestLandingStartsAfreshOnceAllIsMerged(t *testing.T) {
	for name, merge := range map[string]string{
		"merged":         `git merge -q --no-ff -m Merge crumbs/landed`,
		"squashed":       `git merge -q --squash crumbs/landed; git commit -qm Squash`,
		"picked":         `git cherry-pick main..crumbs/landed`,
		"another branch": `git switch -qc next; git merge -q --squash crumbs/landed; git commit -qm Squash`,
	} {
		t.Run(name, func(t *testing.T) {
			p := landingNewGit(landingProject(t))
			landingTask(p, "a", `echo a > list`)
			landingBegin(p).end(0)
			landingSh(p, `echo x > other; git add other; git commit -qm Other; `+merge+`; echo mine > list; git commit -qam Mine`)
			landingTask(p, "b", `echo b >> list`)
			landingBegin(p).end(0).wantFailures()
			landingWant(p, `git log --format=%s HEAD...crumbs/landed; git show crumbs/landed:list`, "Do b\nmine\nb")
		})
	}
}

func TestLandingStopsAtAConflictWithTheUser(t *testing.T) {
	p := landingProject(t)
	landingTask(p, "a", `echo a > list`)
	landingBegin(p).end(0)
	landingSh(p, `echo mine > list; git commit -qam Mine`)
	landingTask(p, "b", `echo b >> list`)
	landingBegin(p).end(1, "main and crumbs/landed conflict", "on main, run git merge crumbs/landed")
	landingWant(p, landingSubjects, "Do a")
	landingSh(p, `git merge crumbs/landed || echo both > list; git commit -qam Merge`)
	landingBegin(p).end(0).wantFailures()
	landingWant(p, `git show crumbs/landed:list`, "both\nb")
}

func TestLandingWaitsForABranchThatIsCheckedOut(t *testing.T) {
	for name, c := range map[string]struct{ busy, says, free, log string }{
		"edits":             {`echo mine >> list`, "has uncommitted changes", `git commit -qam Mine`, "Do a\nMine"},
		"a file in the way": {`echo mine > a`, "would be overwritten", `grep mine a; rm a`, "Do a\nStart"},
		"a rebase": {
			`git commit -q --allow-empty -m Mine; git -c sequence.editor='echo break >>' rebase -qi HEAD~`, "main is in a rebase", `git rebase --continue`, "Do a\nMine",
		},
	} {
		t.Run(name, func(t *testing.T) {
			p := landingProject(t)
			landingTask(p, "a", `touch "$NOTES/a"; await go; echo a > a`)
			run := landingBegin(p, "--into", "main")
			landingAwaitNote(p, "a")
			landingSh(p, c.busy+`; touch "$NOTES/go"`)
			run.awaitText(c.says)
			if landingShowA(p).Status.Finished() {
				t.Error("it was closed before it landed")
			}
			landingSh(p, c.free)
			run.end(0).wantFailures()
			landingWant(p, `git status --porcelain; cat a; git log -2 --format=%s`, "a\n"+c.log)
		})
	}
}

func TestLandingFromAnyKindOfCheckout(t *testing.T) {
	const mine = `git commit -q --allow-empty -m Mine`
	for name, c := range map[string]struct{ prepare, dir string }{
		"a linked worktree": {`git worktree add -q ../linked; cd ../linked; ` + mine, "../linked"},
		"a detached HEAD":   {`git switch -q --detach; ` + mine, "."},
		"a sparse checkout": {`git sparse-checkout set --sparse-index .crumbs; test ! -e far`, "."},
		"a folder within":   {mine, "far"},
	} {
		for git, use := range map[string]func(*project) *project{"git": (*project).direct, "new git": landingNewGit} {
			t.Run(name+"/"+git, func(t *testing.T) {
				p := use(landingProject(t))
				p = p.in(c.dir + landingSh(p, `mkdir far; echo far > far/file; git add far; git commit -qm Far; `+c.prepare))
				before := landingSh(p, `git status --porcelain; ls`)
				landingTask(p, "a", `echo a >> far/file; test "$(git status --porcelain)" = " M far/file"`)
				landingBegin(p).end(0).wantFailures()
				landingWant(p, `git log --format=%s HEAD...crumbs/landed; git show crumbs/landed:far/file`, "Do a\nfar\na")
				landingWant(p, `git status --porcelain; ls`, before)
			})
		}
	}
}

func TestLandingOfAProjectInASubfolder(t *testing.T) {
	p := landingFolder(t)
	landingSh(p, `mkdir 'web app'; (cd 'web app'; cr init --prefix t; seq 9 > list); git init -q; git add -A; git commit -qm Start`)
	app := p.in("web app")
	landingTask(app, "a", `await b; echo a >> list; echo a > ../top; echo {} > "$CRUMBS_RESULT"`)
	landingTask(app, "b", `touch "$NOTES/b"; { echo b; cat list; } > new; mv new list`)
	landingBegin(app, "--workers", "2", "--check", "test -e list").end(0).wantFailures()
	landingWant(p, landingFiles+`; git show 'crumbs/landed:web app/list' | xargs`, "top\nweb app/list\nb 1 2 3 4 5 6 7 8 9 a")
}

func TestLandingNeedsNoIdentity(t *testing.T) {
	p := landingProject(t)
	landingTask(p, "a", `echo a > a`)
	nobody := p.with()
	nobody.env = slices.DeleteFunc(nobody.env, func(e string) bool {
		return strings.HasPrefix(e, "GIT_AUTHOR_") || strings.HasPrefix(e, "GIT_COMMITTER_")
	})
	landingBegin(nobody).end(0)
	landingWant(p, `git log -1 --format=%ae crumbs/landed | cut -d@ -f2`, "crumbs.invalid")
}

func TestLandingSignsIfGitIsToldTo(t *testing.T) {
	if _, err := exec.LookPath("ssh-keygen"); err != nil && os.Getenv("CI") == "" {
		t.Skip("there is no ssh-keygen")
	}
	p := landingProject(t)
	landingSh(p, `git config commit.gpgSign true; git config gpg.format ssh; git config user.signingKey "$NOTES/key"`)
	landingTask(p, "a", `echo a > a`)
	landingBegin(p).end(1, "notes/key")
	landingSh(p, `cd "$NOTES"; ssh-keygen -q -t ed25519 -N '' -f key; echo "tester@example.com $(cat key.pub)" > signers`)
	landingBegin(p).end(0)
	landingWant(p, `git -c gpg.ssh.allowedSignersFile="$NOTES/signers" log --format='%s %G?' main..crumbs/landed; cat "$NOTES/t-a.turns"`, "Do a G\ncook 1")
}

// From git 2.54 a hook can also be set up in the config.
func TestLandingRunsNoHook(t *testing.T) {
	p := landingNewGit(landingClones(t, 1)[0])
	landingTask(p, "a", `echo a > a`)
	hook := syncScript(p, ".git/hook", `echo "$0" >> "$NOTES/hooks"`)
	for _, event := range []string{"pre-commit", "commit-msg", "post-commit", "post-checkout", "post-merge", "post-index-change", "pre-push", "reference-transaction"} {
		landingSh(p, `mkdir -p .git/hooks; cp .git/hook .git/hooks/`+event+`; git config --add hook.mine.event `+event)
	}
	p.run("git", "config", "hook.mine.command", "'"+hook+"'")
	landingSh(p, `git branch probe; test -s "$NOTES/hooks"; : > "$NOTES/hooks"`)
	landingBegin(p, "--sync", "--into", "main").end(0)
	landingWant(p, `cat a "$NOTES/hooks"`, "a")
}
