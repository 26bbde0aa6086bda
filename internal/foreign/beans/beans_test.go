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

func TestIDsInTheNamesOfHmansBeans(t *testing.T) {
	for stem, want := range map[string]string{
		"my-app-k3v9--add-the-form": "my-app-k3v9", "my-app-k3v9--a--b": "my-app-k3v9", "my-app-k3v9": "my-app-k3v9", "my-app-k3v9-add-it": "my-app-k3v9",
		"my-app-k3v9.add-it": "my-app-k3v9", "k3v9-add-it": "k3v9", "old-k3v9": "old-k3v9", "site.io-k3v9--x": "site.io-k3v9", ".My App-k3v9--x": "My-App-k3v9",
	} {
		if got := (&dialect{prefix: "my-app-"}).idOf(stem, []byte("---\n# old-k3v9\ntitle: T\n")); got != want {
			t.Errorf("%s.md has the id %s, want %s", stem, got, want)
		}
	}
}

func TestABeanWaitsForTheFirstSiblingThatProducesWhatItRequires(t *testing.T) {
	ix, _ := load(t,
		"1.10-a.md", "title: A\nparent: 1\nproduces: [Schema]", "1.9-b.md", "title: B\nparent: 1\nproduces: [Schema]",
		"archive/1.1-c.md", "title: C\nparent: 1\nproduces: [Schema]", "2-d.md", "title: D\nproduces: [Engine]",
		"1.2-e.md", "title: E\nparent: 1\nrequires: [Schema, Engine, Own, Nobody's]\nproduces: Own", "3-f.md", "title: F\nrequires: Engine")
	for id, want := range map[string]string{"1.2": "1.9", "3": "2"} {
		if edges := ix.Lookup(id)[0].Edges(); len(edges) != 1 || edges[0].To.ID != want {
			t.Errorf("%s has the edges %+v, want one to %s", id, edges, want)
		}
	}
}

func TestAFactIsNotWork(t *testing.T) {
	ix, _ := load(t, "1-a.md", "title: The API is JSON\nstatus: open\nbean_type: fact", "2-b.md", "title: Build it\nbean_type: task")
	if ready := index.IDs(index.Take(ix.Select(index.Query{Scope: index.ReadyIssues}, false), 0)); len(ready) != 1 || ready[0] != "2" || ix.Size() != 2 {
		t.Errorf("%v of %d issues are ready, want only 2", ready, ix.Size())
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
