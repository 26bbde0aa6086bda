package test

import (
	"strings"
	"testing"
)

func TestLandingMakesOneCommitOfTheWorkAlone(t *testing.T) {
	p := landingProject(t)
	landingSh(p, `echo plain > config; git add config; git commit -qm Config`)
	landingTask(p, "a", `
		if [ $CRUMBS_PHASE = serve ]; then echo x > review; echo x >> a; git add -A; git commit -qm Review; echo '{"verdict":"approved"}' > "$CRUMBS_RESULT"; exit; fi
		test -e made; echo a > a; echo {} > "$CRUMBS_RESULT"; git add -A; git commit -qm One
		{ echo first; cat list; } > new; mv new list; echo b > b; echo y >> made`)
	landingBegin(p, "--review", "--setup", "echo x > made; echo local >> config; echo local >> list").end(0, "unless you commit those first: made").wantFailures()
	landingWant(p, `git log --format=%B main..crumbs/landed`, "Do a\n\nCrumbs-Issue: t-a\nCrumbs-Round: "+landingShowA(p).UID+"/1")
	landingWant(p, landingFiles, "a\nb\nlist")
	landingWant(p, `git show crumbs/landed:a crumbs/landed:list | xargs`, "a first 1 2 3 4 5 6 7 8 9")
	landingWant(p, `git for-each-ref refs/crumbs/work; git worktree list | grep -c .`, "1")
}

func TestLandingSurvivesWhatAnAgentDoesWithGit(t *testing.T) {
	for name, script := range map[string]string{
		"a new branch":       `git switch -qc mine; echo b > b; git add b; git commit -qm Mine`,
		"an older branch":    `git switch -qc mine main; echo b > b`,
		"a reset":            `git reset -q --hard main; echo b > b; git add b; git commit -qm Mine`,
		"the landing branch": `git switch -q crumbs/landed; echo b > b`,
		"an orphan":          `git checkout -q --orphan mine; echo b > b`,
		"no .git":            `rm .git; echo b > b`,
		"a .git of its own":  `rm .git; git init -q; echo b > b; git add -A; git commit -qm Mine`,
	} {
		t.Run(name, func(t *testing.T) {
			p := landingProject(t)
			landingTask(p, "a", `echo a > a`)
			landingTask(p, "b", script, "--depends-on", "t-a")
			landingTask(p, "c", `cat a b > c`, "--depends-on", "t-b")
			landingBegin(p).end(0).wantFailures()
			landingWant(p, landingSubjects+";"+landingFiles, "Do a\nDo b\nDo c\na\nb\nc")
		})
	}
}

func TestLandingRefusesConflictMarkers(t *testing.T) {
	p := landingProject(t)
	landingSh(p, `printf 'list -diff\nnews merge=union\n' > .gitattributes; echo 0 > news; git add -A; git commit -qm Attributes`)
	landingTask(p, "a", `await b; echo a > list; echo a >> news`)
	landingTask(p, "b", `case $(grep -c . "$NOTES/t-b.turns") in
		1) touch "$NOTES/b"; await landed; echo b > list; echo b >> news;;
		2) echo "$prompt" | grep 'CONFLICT.*list'; grep '^<<<<<<<' list;;
		3) echo both > list;;
		esac`)
	run := landingBegin(p, "--workers", "2")
	run.awaitText(`"event":"landed"`)
	landingSh(p, `touch "$NOTES/landed"`)
	run.end(0, "it conflicts with", "it left conflict markers").wantFailures("t-b", "t-b")
	landingWant(p, `git show crumbs/landed:list crumbs/landed:news | xargs`, "both 0 a b")
}

func TestLandingRefusesMarkersThatAPersonWavesThrough(t *testing.T) {
	p := landingProject(t)
	landingTask(p, "a", `if [ -e "$NOTES/asked" ]; then echo a > list; exit; fi
		touch "$NOTES/asked"; printf '<<<<<<< a\n=======\n>>>>>>> b\n' > list; echo '{"verdict":"blocked"}' > "$CRUMBS_RESULT"`)
	landingBegin(p).end(1)
	p.cr("update", "t-a", "--status", "open")
	landingBegin(p).end(0)
	landingWant(p, `git show crumbs/landed:list`, "a")
}

func TestLandingTestsTheVeryCommitAndKeepsTheWorkUntilThen(t *testing.T) {
	p := landingProject(t)
	const note = `test -z "$(git status --porcelain)" && git rev-parse HEAD > "$NOTES/`
	landingTask(p, "a", `echo a > a`, "--verify", note+`gate"`)
	run := landingBegin(p, "--check", landingAwait+note+`check" && echo formatted > list && if [ -e a ]; then touch "$NOTES/checking"; await go; fi`)
	landingAwaitNote(p, "checking")
	ref := "refs/crumbs/work/" + landingShowA(p).UID
	if shown := p.cr("show", "t-a"); !strings.Contains(shown, ref) {
		t.Errorf("show does not name %s:\n%s", ref, shown)
	}
	landingWant(p, `git show `+ref+`:a`, "a")
	// Someone else moves the branch.
	landingSh(p, `git branch -f crumbs/landed $(git commit-tree -p main -m Theirs main^{tree}); touch "$NOTES/go"`)
	run.end(0).wantFailures()
	landingWant(p, landingSubjects+";"+landingFiles, "Theirs\nDo a\na")
	landingWant(p, `sort -u "$NOTES/check" "$NOTES/gate"`, landingSh(p, `git rev-parse crumbs/landed`))
	if kept := landingShowA(p).WorkRef; kept != nil {
		t.Errorf("show still names %s", *kept)
	}
}

func TestLandingTestsWithoutTheFilesThatGitLeftOut(t *testing.T) {
	const rule = `[ ! -e app ] || cat "$(cat app)"`
	for name, flags := range map[string]struct{ issue, run []string }{
		"the check": {run: []string{"--check", rule}},
		"the gate":  {issue: []string{"--verify", rule}},
	} {
		t.Run(name, func(t *testing.T) {
			p := landingProject(t)
			landingSh(p, `echo lib/ > .gitignore; git add -A; git commit -qm Ignore`)
			landingTask(p, "a", `if [ -e app ]; then mv lib src; echo src/part > app; else mkdir lib; echo a > lib/part; echo lib/part > app; fi`, flags.issue...)
			landingBegin(p, flags.run...).end(0).wantFailures("t-a")
			landingWant(p, landingFiles+`; git worktree list | grep -c .`, "app\nsrc/part\n1")
		})
	}
}

func TestLandingMakesTheChecksOfCloseAgain(t *testing.T) {
	for name, change := range map[string]string{
		"a new child":   `cr create --parent t-a --assignee someone More`,
		"a new blocker": `cr create --id t-b --assignee someone First; cr dep add t-a t-b`,
		"a new holder":  `cr update t-a --status open --assignee someone --force`,
		"a new gate":    `cr update t-a --verify false --force`,
	} {
		t.Run(name, func(t *testing.T) {
			p := landingProject(t)
			landingTask(p, "a", `echo a > a`, "--type", "feature")
			run := landingBegin(p, "--check", landingAwait+`if [ -e a ]; then touch "$NOTES/checking"; await go; fi`)
			landingAwaitNote(p, "checking")
			landingSh(p, change+`; touch "$NOTES/go"`)
			run.end(1)
			landingWant(p, landingSubjects, "")
			if issue := landingShowA(p); issue.Status.Finished() || issue.WorkRef == nil {
				t.Errorf("it is %s, and its work is at %v", issue.Status, issue.WorkRef)
			}
		})
	}
}

// In each case b joins the queue behind a, and the check of a does not end until that of b has begun.
func TestLandingChecksSideBySide(t *testing.T) {
	for name, c := range map[string]struct {
		rule, order string
		failures    []string
	}{
		"both pass":            {`true`, "Do a\nDo b", nil},
		"the one ahead fails":  {`! grep -s first a`, "Do b\nDo a", []string{"t-a"}},
		"they break only both": {`! { [ -e a ] && grep -s first b; }`, "Do a\nDo b", []string{"t-b"}},
	} {
		t.Run(name, func(t *testing.T) {
			p := landingProject(t)
			landingTask(p, "a", `if [ -e a ]; then await landed; echo second > a; else echo first > a; fi`)
			landingTask(p, "b", `await ahead; if [ -e b ]; then echo "$prompt" | grep -q first; echo second > b; else echo first > b; fi`)
			run := landingBegin(p, "--workers", "2", "--check",
				landingAwait+`if [ -e a ] && [ -e b ]; then touch "$NOTES/behind"; elif [ -e a ]; then touch "$NOTES/ahead"; await behind; fi; `+c.rule)
			run.awaitText(`"event":"landed"`)
			landingSh(p, `touch "$NOTES/landed"`)
			run.end(0).wantFailures(c.failures...)
			landingWant(p, landingSubjects, c.order)
		})
	}
}

func TestLandingGivesEachTaskAWholeCheckout(t *testing.T) {
	for name, script := range map[string]string{
		"a sparse checkout": `git sparse-checkout set --no-cone /a; echo a > a`,
		"a hidden edit":     `git update-index --skip-worktree list; echo hidden > list; echo a > a`,
		"a merge":           `git merge -q --no-commit --no-ff $(git commit-tree -p HEAD -m Other HEAD^{tree}); echo a > a`,
	} {
		t.Run(name, func(t *testing.T) {
			p := landingProject(t)
			landingTask(p, "a", script)
			landingBegin(p, "--check", `git show HEAD:list | cmp - list`).end(0).wantFailures()
			landingWant(p, `git show crumbs/landed:a; git cat-file -t crumbs/landed:list`, "a\nblob")
		})
	}
}

func TestLandingDoesNotTakeAnAgentsCommitOnTheBranchUnchecked(t *testing.T) {
	p := landingProject(t)
	landingTask(p, "a", `if [ -e a ]; then mv a b; exit; fi; git switch -q crumbs/landed; echo a > a; git add a; git commit -qm Mine`)
	landingBegin(p, "--check", `test ! -e a`).end(0).wantFailures("t-a")
	landingWant(p, landingSubjects+";"+landingFiles, "Do a\nb")
}

func TestLandingGoesOnWhileAnAgentIsOnTheBranch(t *testing.T) {
	p := landingProject(t)
	landingTask(p, "a", `await b; git switch -q crumbs/landed; echo a > a; git add a; git commit -qm Mine; touch "$NOTES/a"; await landed`)
	landingTask(p, "b", `touch "$NOTES/b"; await a; echo b > b`)
	run := landingBegin(p, "--workers", "2")
	run.awaitText(`"event":"landed"`)
	landingSh(p, `touch "$NOTES/landed"`)
	run.end(0).wantFailures()
	landingWant(p, landingSubjects+";"+landingFiles, "Do b\nDo a\na\nb")
}
