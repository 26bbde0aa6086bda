package beans

import (
	"strings"
	"testing"

	"github.com/crumbs-tracker/crumbs/internal/event"
	"github.com/crumbs-tracker/crumbs/internal/foreign"
	"github.com/crumbs-tracker/crumbs/internal/foreign/yamldoc"
	"github.com/crumbs-tracker/crumbs/internal/index"
)

// load converts files, given as name and text in turn, into an index.
func load(t *testing.T, files ...string) (*index.Index, *foreign.Source) {
	t.Helper()
	folder, ix := new(Folder), index.New(0)
	for i := 0; i < len(files); i += 2 {
		data, err := yamldoc.Text(strings.NewReader(files[i+1]))
		if err != nil {
			t.Fatal(err)
		}
		folder.add(files[i], data)
	}
	src, _ := folder.Convert(foreign.Project{Index: ix})
	if err := src.Load(ix); err != nil {
		t.Fatal(err)
	}
	return ix, src
}

const sample = "---\nid: 3.10\ntitle: Café\nlabels: [a]\ndependencies: [3.1]\ncreated_at: 2026-01-02T03:04:05Z\nslug: x\n---\n\nOne\n\nTwo\n"

func TestWaysOfSavingGiveOneResult(t *testing.T) {
	_, want := load(t, "3.10-x.md", sample)
	for name, text := range map[string]string{
		"Windows":     "\ufeff" + strings.ReplaceAll(sample, "\n", "\r\n"),
		"blank lines": "\n" + strings.ReplaceAll(sample, "---", "--- ") + "\n\n",
		"plain YAML":  "ID: '3.10'\nTitle: Café\nlabels: a\ndependencies: 3.1\nnotes:\ncreated_at: 2026-01-02 04:04:05+01:00\nslug: x\ndescription: |\n  One\n\n  Two\n",
	} {
		if _, got := load(t, "3.10-x.md", text); len(got.Batches) != 1 || string(got.Batches[0][event.Issues]) != string(want.Batches[0][event.Issues]) ||
			string(got.Batches[0][event.Deps]) != string(want.Batches[0][event.Deps]) {
			t.Errorf("%s: got %s %v, want %s", name, got.Batches, got.Problems, want.Batches)
		}
	}
}

func TestChildrenOfAnIDUsedTwiceFindTheirOwnParent(t *testing.T) {
	ix, _ := load(t,
		"archive/1-a.md", "title: January\ncreated_at: 2026-01-01", "archive/1.1-a.md", "title: January\ncreated_at: 2026-01-02",
		"1-b.md", "title: March\ncreated_at: 2026-03-01", "1.1-b.md", "title: March\nparent: 1\ncreated_at: 2026-03-02")
	children := ix.Lookup("1.1")
	if len(children) != 2 {
		t.Fatalf("%d beans came in as 1.1, want 2", len(children))
	}
	for _, child := range children {
		if parent := child.ParentNode(); parent.Title != child.Title {
			t.Errorf("the child from %s is under the parent from %s", child.Title, parent.Title)
		}
	}
}

// FuzzBeans checks that every file becomes an issue or is accounted for.
func FuzzBeans(f *testing.F) {
	f.Add(sample, "id: 3.1\ntitle: &t T\nparent: 3.10\nx: {<<: {a: *t}}\nattempts: 2\nstatus: closed\n")
	f.Add("id: 1\ntitle: a\npriority: [1]\n", "id: 1\ntitle: b\nacceptance:\n- Given: x\ndependencies: [1, '', {a: b}]\n")
	f.Fuzz(func(t *testing.T, first, second string) {
		ix, src := load(t, "1-a.md", first, "archive/b.yaml", second)
		count := src.NotIssues
		for range ix.All() {
			count++
		}
		if leftOut := strings.Count(strings.Join(src.Problems, "\n"), "was left out"); count+leftOut < 2 {
			t.Errorf("a file was lost in silence: %q", src.Problems)
		}
	})
}
