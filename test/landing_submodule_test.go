package test

import "testing"

// landingSubmodules returns a project with the submodule lib, which has the submodule deep.
func landingSubmodules(t *testing.T) *project {
	t.Helper()
	p := landingProject(t).with("GIT_CONFIG_COUNT=2", "GIT_CONFIG_KEY_1=protocol.file.allow", "GIT_CONFIG_VALUE_1=always")
	landingSh(p, `for name in deep lib; do git init -q ../$name; echo $name > ../$name/file; done
		(cd ../deep; git add -A; git commit -qm Deep)
		(cd ../lib; git submodule -q add ../deep; git add -A; git commit -qm Lib)
		git submodule -q add "file://$(dirname "$PWD")/lib"; git submodule -q update --init --recursive; git commit -qm Lib`)
	return p
}

func TestLandingChecksOutSubmodules(t *testing.T) {
	for name, c := range map[string]struct{ prepare, want string }{
		"from the user's copy":     {`rm -rf ../lib ../deep`, "lib\ndeep"},
		"that the user lacks":      {`git submodule -q deinit --all; rm -rf .git/modules`, "lib\ndeep"},
		"whose own the user lacks": {`git -C lib submodule -q deinit --all; rm -rf .git/modules/lib/modules`, "lib\ndeep"},
		"newer than the user's": {`(cd ../lib; echo newer > file; git commit -qam Newer); git config submodule.lib.url "$PWD/../lib/."
			git update-index --cacheinfo 160000 $(git -C ../lib rev-parse HEAD) lib; git commit -qm Newer`, "newer\ndeep"},
	} {
		t.Run(name, func(t *testing.T) {
			p := landingSubmodules(t)
			const state = landingCheckout + `; find .git/modules -name config -exec cat {} + 2>&1 || true; git submodule status --recursive`
			before := landingSh(p, c.prepare+";"+state)
			landingTask(p, "a", `cat lib/file lib/deep/file > a`)
			landingBegin(p, "--setup", "touch lib/built").end(0).wantFailures()
			landingWant(p, landingFiles+`; git show crumbs/landed:a`, "a\n"+c.want)
			landingWant(p, state, before)
		})
	}
}

func TestLandingMovesASubmoduleToACommitThatIsShared(t *testing.T) {
	p := landingNewGit(landingSubmodules(t))
	landingSh(p, `cd ../lib; echo newer > file; git commit -qam Newer`)
	landingTask(p, "a", `cd lib; git fetch -q origin; git checkout -q origin/main`)
	landingTask(p, "b", `cp lib/file b`, "--depends-on", "t-a")
	landingBegin(p).end(0).wantFailures()
	landingWant(p, `git show crumbs/landed:b; cat lib/file`, "newer\nlib")
}

func TestLandingKeepsWhatWasDoneInASubmoduleAsAPatch(t *testing.T) {
	for name, script := range map[string]string{
		"an edit":       `echo precious > lib/file`,
		"a nested file": `echo precious > lib/deep/new`,
		"a commit":      `cd lib; echo precious > file; git commit -qam Mine; git tag mine`,
		"no .git":       `rm lib/.git; echo precious > lib/file`,
	} {
		t.Run(name, func(t *testing.T) {
			p := landingSubmodules(t)
			landingTask(p, "a", `if [ -e a ]; then cat lib/file >> a; exit; fi; echo a > a; `+script)
			landingBegin(p).end(0, "it changed the submodule lib").wantFailures("t-a")
			landingWant(p, landingFiles+`; git show crumbs/landed:a; cr transcript t-a | grep precious`, "a\na\nlib\n+precious")
		})
	}
}

func TestLandingKeepsTheFilesOfANestedRepository(t *testing.T) {
	for name, script := range map[string]string{
		"with no commit": `git init -q new; echo precious > new/file`,
		"with a commit":  `git init -q new; cd new; echo precious > file; git add -A; git commit -qm New`,
		"a clone":        `git clone -q "$CHECKOUT" new; echo precious > new/file`,
	} {
		t.Run(name, func(t *testing.T) {
			p := landingProject(t)
			landingTask(p, "a", `if [ -e new ]; then echo a > a; exit; fi; `+script)
			landingBegin(p).end(0, "it made a git repository in new").wantFailures("t-a")
			landingWant(p, `git show crumbs/landed:new/file`, "precious")
		})
	}
}
