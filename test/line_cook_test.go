package test

import (
	"os"
	"path/filepath"
	"slices"
	"testing"
)

// scriptedCook stands in for the agent that Line Cook starts, and makes the calls that each phase's prompt asks for.
const scriptedCook = `#!/bin/sh
set -e
set -- $2
say() { printf '{"type":"assistant","message":{"content":[{"type":"text","text":"%s"}]}}\n' "$1"; }
case $1 in
/line:cook)
	bd update "$2" --status=in_progress
	echo "$2" >"$2.txt"
	bd close "$2" ;;
/line:serve)
	say 'SERVE_RESULT verdict: APPROVED' ;;
/line:tidy)
	git add -A && git commit -qm Work && bd sync && git push -q -u origin HEAD ;;
/line:plate | /line:close-service)
	bd close "$2" ;;
esac
say '<phase_complete>DONE</phase_complete>'
`

func TestLineCookFinishesAnEpicOnTheShim(t *testing.T) {
	checkout := os.Getenv("LINE_COOK")
	if checkout == "" {
		t.Skip("LINE_COOK names no checkout of Line Cook")
	}
	scripts, err := filepath.Abs("../scripts")
	check(t, err)
	agent := newFolder(t)
	check(t, os.WriteFile(filepath.Join(agent.dir, "claude"), []byte(scriptedCook), 0o777))
	agent.run("git", "init", "-q", "--bare", "origin")
	p := newFolder(t).with("PATH="+agent.dir+":"+scripts+":"+bin+":"+os.Getenv("PATH"), "PYTHONDONTWRITEBYTECODE=1")
	p.run("git", "init", "-q")
	p.run("git", "remote", "add", "origin", filepath.Join(agent.dir, "origin"))
	p.write(importFile, `{"id":"t-a","title":"Cart","issue_type":"epic"}
{"id":"t-a.1","title":"Totals","issue_type":"feature"}
{"id":"t-a.1.1","title":"Sum"}
{"id":"t-a.1.2","title":"Tax","depends_on":["t-a.1.1"]}
{"id":"t-b","title":"Another epic","issue_type":"epic"}
{"id":"t-b.1","title":"More urgent","priority":0}
`)
	p.cr("import-beads")
	p.run("git", "add", "--all")
	p.run("git", "commit", "-qm", "Start")
	p.run("git", "push", "-qu", "origin", "main")

	printed := p.run("python3", filepath.Join(checkout, "core", "line-loop-cli.py"), "--epic", "t-a", "--max-iterations", "4")
	if left := p.ids("list", "--sort", "id"); !slices.Equal(left, []string{"t-b", "t-b.1"}) {
		t.Fatalf("%v are left after:\n%s", left, printed)
	}
	if got := p.run("git", "show", "origin/main:t-a.1.2.txt"); got != "t-a.1.2\n" {
		t.Errorf("main has %q", got)
	}
}
