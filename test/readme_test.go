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

// readmeScript joins a page's sh examples into one script, but for those that run make.
func readmeScript(t *testing.T, name string) string {
	t.Helper()
	var script strings.Builder
	for _, block := range regexp.MustCompile("(?ms)^```sh\n(.*?)^```$").FindAllStringSubmatch(readmePage(t, name), -1) {
		if !strings.HasPrefix(block[1], "make ") {
			script.WriteString(block[1])
		}
	}
	return script.String()
}

func TestReadmeExamplesRun(t *testing.T) {
	p := newFolder(t)
	out := p.run("sh", "-euc", readmeScript(t, "README.md"))
	for _, want := range []string{"shop-cart.2\tnow ready\n", "Tax is missing", "shop-cart\tnow close-eligible\n"} {
		if !strings.Contains(out, want) {
			t.Errorf("the output lacks %q:\n%s", want, out)
		}
	}
	if v := ask[crumb.View](p, "show", "shop-cart.2"); v.Status != crumb.Closed || v.Attempt != 2 || v.HasRework {
		t.Errorf("the loop left %+v", v)
	}
	if tracked := p.run("git", "ls-files"); tracked != ".crumbs/.gitignore\n.crumbs/config.yaml\n" {
		t.Errorf("the commit holds:\n%s", tracked)
	}
}

func TestReadmeLinksEveryPage(t *testing.T) {
	var links []string
	for _, link := range regexp.MustCompile(`\]\(([^)#:]+)[)#]`).FindAllStringSubmatch(readmePage(t, "README.md"), -1) {
		links = append(links, filepath.Join("..", link[1]))
		if _, err := os.Stat(links[len(links)-1]); err != nil {
			t.Error(err)
		}
	}
	pages, err := filepath.Glob("../docs/*.md")
	check(t, err)
	for _, page := range pages {
		if !slices.Contains(links, page) {
			t.Errorf("the README has no link to %s", page)
		}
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
