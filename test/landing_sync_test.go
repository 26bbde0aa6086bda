package test

import (
	"strconv"
	"strings"
	"syscall"
	"testing"
)

// landingClones returns clones of ../remote.git.
func landingClones(t *testing.T, count int) []*project {
	t.Helper()
	first := landingProject(t)
	landingSh(first, `git init -q --bare ../remote.git; git remote add origin ../remote.git; git push -qu origin main`)
	all := []*project{first}
	for i := 1; i < count; i++ {
		first.run("git", "clone", "-q", "../remote.git", "../clone"+strconv.Itoa(i))
		all = append(all, first.in("../clone"+strconv.Itoa(i)))
	}
	return all
}

const landingOnRemote = `git -C ../remote.git log --reverse --no-merges --format=%s main..crumbs/landed`

func TestLandingSharesAnEpicBetweenClones(t *testing.T) {
	all := landingClones(t, 2)
	p := all[0]
	p.cr("create", "--id", "t-epic", "--type", "epic", "Epic")
	// Each clone has one worker, so these two can end only if both clones work.
	landingTask(p, "a", `touch "$NOTES/a"; await b; echo a > a`, "--parent", "t-epic")
	landingTask(p, "b", `touch "$NOTES/b"; await a; echo b > b`, "--parent", "t-epic")
	landingTask(p, "c", `cat a b > c`, "--parent", "t-epic", "--depends-on", "t-a,t-b")
	landingTask(p, "d", `cat a b > d`, "--parent", "t-epic", "--depends-on", "t-a,t-b")
	p.cr("sync")
	flags := []string{"--sync", "--epic", "t-epic", "--lease", "20s"}
	for _, run := range []*landingRun{landingBegin(p, flags...), landingBegin(all[1], flags...)} {
		run.end(0).wantFailures()
	}
	landingWant(p, landingOnRemote+` | sort; cat "$NOTES"/*.turns | grep -c .`, "Do a\nDo b\nDo c\nDo d\n4")
	for _, clone := range all {
		landingWant(clone, `git rev-parse crumbs/landed`, landingSh(p, `git -C ../remote.git rev-parse crumbs/landed`))
	}
}

func TestLandingIsTakenOverFromAMachineThatDied(t *testing.T) {
	all := landingClones(t, 2)
	dead, alive := all[0], all[1]
	landingTask(dead, "a", `if [ $CRUMBS_PHASE = cook ]; then test ! -e a; echo a > a; exit; fi
		touch "$NOTES/reviewing"; await go; test -e a; echo '{"verdict":"approved"}' > "$CRUMBS_RESULT"`)
	dead.cr("sync")
	flags := []string{"--sync", "--review", "--lease", "2s"}
	run := landingBegin(dead, flags...)
	landingAwaitNote(dead, "reviewing")
	eventually(t, "the other clone hears of the review", func() bool { return strings.Contains(landingSh(alive, `cr sync; cr phase history t-a`), "serve") })
	check(t, syscall.Kill(run.pid, syscall.SIGKILL))
	run.end(-1)
	landingSh(dead, `touch "$NOTES/go"`)
	landingBegin(alive, flags...).end(0, "its workflow starts again").wantFailures()
	landingBegin(dead, flags...).end(0)
	landingWant(dead, landingOnRemote+`; cat "$NOTES/t-a.turns"`, "Do a\ncook 1\nserve 1\ncook 1\nserve 1")
}

func TestLandingPushesTheCodeAndTheCloseOrNeither(t *testing.T) {
	for _, refused := range []string{"crumbs/landed", "crumbs-sync"} {
		t.Run(refused, func(t *testing.T) {
			all := landingClones(t, 2)
			p := all[0]
			syncScript(p, "../remote.git/hooks/update", `[ $1 != refs/heads/`+refused+` ] || [ ! -e "$NOTES/refuse" ]`)
			landingTask(p, "a", `touch "$NOTES/refuse"; echo a > a`)
			landingBegin(p, "--sync").end(1, "hook declined")
			landingWant(p, landingOnRemote+";"+landingSubjects, "")
			all[1].cr("sync")
			if landingShowA(p).Status.Finished() || landingShowA(all[1]).Status.Finished() {
				t.Error("it is closed, and has not landed")
			}
			landingSh(p, `rm "$NOTES/refuse"`)
			landingBegin(p, "--sync").end(0)
			landingWant(p, landingOnRemote+`; cat "$NOTES/t-a.turns"`, "Do a\ncook 1")
		})
	}
}

func TestLandingUploadsLargeFiles(t *testing.T) {
	needs(t, "git-lfs")
	p := landingClones(t, 1)[0]
	landingSh(p, `git lfs install --local; git lfs track '*.bin'; git add -A; git commit -qm Track; git push -q`)
	landingTask(p, "a", `echo picture > a.bin`)
	landingBegin(p, "--sync").end(0).wantFailures()
	landingWant(p, `git -C ../remote.git show crumbs/landed:a.bin | grep -c '^oid sha256'; cat ../remote.git/lfs/objects/*/*/*`, "1\npicture")
}

func TestLandingWaitsForARemoteThatHasGone(t *testing.T) {
	p := landingClones(t, 1)[0]
	landingTask(p, "a", `mv "$CHECKOUT/../remote.git" "$NOTES"; echo a > a`)
	run := landingBegin(p, "--sync")
	run.awaitText(`"event":"waiting"`)
	landingWant(p, landingSubjects+`; mv "$NOTES/remote.git" ..`, "")
	run.end(0).wantFailures()
	landingWant(p, landingOnRemote, "Do a")
}

func TestLandingPushesNothingUntilARunHasSync(t *testing.T) {
	all := landingClones(t, 2)
	p, other := all[0], all[1]
	landingTask(p, "a", `echo a > a`)
	p.cr("sync")
	before := p.run("git", "ls-remote")
	landingBegin(p).end(0)
	landingWant(p, `git ls-remote`, strings.TrimSpace(before))

	// The close does not leave without its code, although this run has nothing to start.
	syncScript(p, "../remote.git/hooks/update", `[ $1 != refs/heads/crumbs/landed ]`)
	landingBegin(p, "--sync").end(1, "hook declined")
	landingWant(p, `git ls-remote; rm ../remote.git/hooks/update`, strings.TrimSpace(before))
	landingBegin(p, "--sync").end(0)
	other.cr("sync")
	landingTask(other, "b", `cat a > list`, "--depends-on", "t-a")
	landingBegin(other, "--sync").end(0).wantFailures()

	// Both have now landed work that the other lacks.
	landingTask(p, "c", `echo c > list`)
	landingBegin(p).end(0)
	landingBegin(p, "--sync").end(1, "on crumbs/landed, run git merge origin/crumbs/landed")
	landingSh(p, `git switch -q crumbs/landed; git merge origin/crumbs/landed || echo both > list; git commit -qam Merge; git switch -q main`)
	landingBegin(p, "--sync").end(0)
	landingWant(p, landingOnRemote+` | sort`, "Do a\nDo b\nDo c")
}

func TestLandingStartsAfreshInEveryClone(t *testing.T) {
	all := landingClones(t, 2)
	p, other := all[0], all[1]
	landingTask(p, "a", `echo a > list`)
	landingBegin(p, "--sync").end(0)
	landingBegin(other, "--sync").end(0)
	landingSh(p, `git merge -q --squash crumbs/landed; git commit -qm Squash; echo mine > list; git commit -qam Mine; git push -q origin main`)
	landingTask(p, "b", `echo b >> list`)
	landingBegin(p, "--sync").end(0)
	landingTask(other, "c", `echo c >> list`)
	landingBegin(other, "--sync").end(0).wantFailures()
	landingWant(other, landingOnRemote+`; git show crumbs/landed:list | xargs`, "Do b\nDo c\nmine b c")
}

func TestLandingSendsNoCodeToAPlaceThatSyncWouldRefuse(t *testing.T) {
	p := landingClones(t, 1)[0]
	landingTask(p, "a", `echo a > a`)
	p.cr("sync")
	landingBegin(p).end(0)
	landingSh(p, `git init -q --bare ../public.git; git remote set-url --push origin ../public.git`)
	landingBegin(p, "--sync").end(1, "but pushes to")
	landingWant(p, `git ls-remote ../public.git`, "")
}
