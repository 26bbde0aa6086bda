package test

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/crumbs-tracker/crumbs/pkg/crumb"
)

func readmePage(t *testing.T, name string) string {
	t.Helper()
	data, err := os.ReadFile(filepath.Join("..", name))
	check(t, err)
	return string(data)
}

// readmeScript joins a page's sh examples into one script.
func readmeScript(t *testing.T, name string) string {
	t.Helper()
	return readmeExamples(readmePage(t, name))
}

// readmeSection is readmeScript for the part of a page under one heading.
func readmeSection(t *testing.T, name, heading string) string {
	t.Helper()
	_, section, found := strings.Cut(readmePage(t, name), "\n## "+heading+"\n")
	if !found {
		t.Fatalf("%s has no section %q", name, heading)
	}
	section, _, _ = strings.Cut(section, "\n## ")
	return readmeExamples(section)
}

func readmeExamples(text string) string {
	var script strings.Builder
	for _, block := range regexp.MustCompile("(?ms)^```sh\n(.*?)^```$").FindAllStringSubmatch(text, -1) {
		script.WriteString(block[1])
	}
	return script.String()
}

// readmeRun runs a script, which must succeed and print each of wants.
func readmeRun(p *project, script string, wants ...string) {
	p.t.Helper()
	out := p.run("sh", "-euc", script)
	for _, want := range wants {
		if !strings.Contains(out, want) {
			p.t.Errorf("the output lacks %q:\n%s", want, out)
		}
	}
}

func TestReadmeExamplesRun(t *testing.T) {
	needs(t, "make")
	p := newFolder(t)
	readmeRun(p, readmeSection(t, "README.md", "First steps"), "shop-cart.2\tnow ready\n")
	if tracked := p.run("git", "ls-files"); tracked != ".crumbs/.gitignore\n.crumbs/config.yaml\n" {
		t.Errorf("the commit holds:\n%s", tracked)
	}

	p.write("Makefile", "test:\n\ttest -f cart.go\n")
	p.run("sh", "-ec", "git add -A; git commit -m 'Store the cart'")
	p.write("../agents/codex", `#!/bin/sh
cat >/dev/null
[ "$CRUMBS_PHASE" != cook ] || echo total >total.go
echo '{"verdict":"approved"}' >"$CRUMBS_RESULT"
`)
	p.run("chmod", "+x", "../agents/codex")
	readmeRun(p, `PATH="$PWD/../agents:$PATH"; `+readmeSection(t, "README.md", "A night's run"), "closed\tshop-cart.2\t")
	if got := p.read("total.go"); got != "total\n" {
		t.Errorf("the merge brought %q", got)
	}
}

func TestGuideExamplesRun(t *testing.T) {
	needs(t, "make")
	needs(t, "jq")
	p := newProject(t)
	p.write("Makefile", "test:\n\ttrue\n")
	readmeRun(p, readmeScript(t, "docs/cli.md"), "shop-input\tP2\tclosed\t")
	if v := ask[crumb.View](p, "show", "shop-store"); v.Status != crumb.Open || v.Claim != nil || v.Attempts != 0 {
		t.Errorf("the examples left %+v", v)
	}
}

func TestWorkflowExampleReworks(t *testing.T) {
	p := newProject(t)
	_, config, _ := strings.Cut(readmePage(t, "docs/workflows.md"), "```yaml\n")
	config, _, _ = strings.Cut(config, "```")
	p.appendTo(".crumbs/config.yaml", config)
	p.cr("create", "--id", "t-total", "Show the total")
	readmeRun(p, readmeSection(t, "docs/workflows.md", "Recording phases"), "Tax is missing")
	if v := ask[crumb.View](p, "show", "t-total"); v.Status != crumb.Closed || v.Attempt != 2 || v.HasRework {
		t.Errorf("the example left %+v", v)
	}
}

func TestStorageExampleAppends(t *testing.T) {
	inBothModes(t, func(t *testing.T, enter func(*project) *project) {
		p := enter(newProject(t))
		if r := p.try("sh", "-euc", readmeScript(t, "docs/storage.md")); r.status != 0 || r.stderr != "" || !strings.Contains(r.stdout, "approved") {
			t.Errorf("got %+v, want the verdict and no warning", r)
		}
		if got := p.ids("ready", "--priority", "1"); !slices.Equal(got, []string{"shop-42"}) {
			t.Errorf("ready: %v", got)
		}
	})
}
