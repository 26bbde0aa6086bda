package importer

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/crumbs-tracker/crumbs/internal/beads"
	"github.com/crumbs-tracker/crumbs/internal/event"
	"github.com/crumbs-tracker/crumbs/internal/index"
	"github.com/crumbs-tracker/crumbs/internal/store"
	"github.com/crumbs-tracker/crumbs/internal/workspace"
	"github.com/crumbs-tracker/crumbs/pkg/crumb"
)

type clone struct {
	*store.Store
	t *testing.T
}

func newClone(t *testing.T) clone {
	t.Helper()
	dir := t.TempDir()
	st := store.Open(&workspace.Workspace{Root: dir, Tree: dir}, time.Now)
	t.Cleanup(st.Close)
	return clone{st, t}
}

func (c clone) check(err error) {
	c.t.Helper()
	if err != nil {
		c.t.Fatal(err)
	}
}

// bring imports a beads file, and checks that doing so again would add nothing.
func (c clone) bring(file string) *Report {
	c.t.Helper()
	path := filepath.Join(c.t.TempDir(), "issues.jsonl")
	c.check(os.WriteFile(path, []byte(file), 0o666))
	src, err := ReadBeads(beads.Source{Issues: path}, "")
	c.check(err)
	report, err := Run(c.t.Context(), c.Store, src, Options{Config: c.Workspace().DefaultConfig()})
	c.check(err)
	c.check(c.Read(func(state *store.State) error {
		if again := newPlan(state.Index, src, readRecords(src)).lines(); !again.Empty() {
			c.t.Errorf("a second import would add %s", again)
		}
		return nil
	}))
	return report
}

// edit changes the issue a as cr would.
func (c clone) edit(change func(*store.Tx, *index.Node)) {
	c.t.Helper()
	c.check(c.Write(c.t.Context(), "cook", "", func(tx *store.Tx) error {
		n, err := tx.Find("a")
		if err == nil {
			change(tx, n)
		}
		return err
	}, func(*store.Outcome) error { return nil }))
}

// state sums up the issue a.
func (c clone) state() (state string) {
	c.t.Helper()
	c.check(c.Read(func(s *store.State) error {
		n, err := s.Find("a")
		if err != nil {
			return err
		}
		words := slices.Clone(n.Labels)
		for _, e := range n.Edges() {
			words = append(words, ">"+e.To.ID)
		}
		if n.Parent.ID != "" {
			words = append(words, "^"+n.Parent.ID)
		}
		slices.Sort(words)
		state = strings.Join(append([]string{string(n.Status), fmt.Sprint("P", n.Priority)}, words...), " ")
		return nil
	}))
	return state
}

// file is a beads file in which a was last updated on one day of the month, and b on another.
func file(dayA, dayB int, keys ...string) string {
	line := func(id string, day int, keys []string) string {
		return fmt.Sprintf(`{"id":%q,"title":"T","created_at":"2026-01-01","updated_at":"2026-01-%02d"%s}`+"\n", id, day, strings.Join(append([]string{""}, keys...), ","))
	}
	return line("a", dayA, keys) + line("b", dayB, nil)
}

const (
	label   = `"labels":["x"]`
	edge    = `"depends_on":["b"]`
	parent  = `"dependencies":[{"depends_on_id":"b","type":"parent-child"}]`
	deleted = `"status":"tombstone"`
)

func TestFilesImportedInTurn(t *testing.T) {
	const later = `{"id":"c","title":"T","created_at":"2026-02-01"}`
	for name, c := range map[string]struct {
		files []string
		want  string
	}{
		"a later edit comes in":                      {[]string{file(1, 1), file(2, 1, `"priority":0`)}, "open P0"},
		"an earlier one does not":                    {[]string{file(2, 1), file(1, 1, `"priority":0`, edge)}, "open P2"},
		"a label comes without a new time":           {[]string{file(1, 1), file(1, 1, label)}, "open P2 x"},
		"and so do several, in order":                {[]string{file(1, 1), file(1, 1, label), file(1, 1, `"labels":["y"]`), file(1, 1, `"labels":["z"]`)}, "open P2 z"},
		"and a parent":                               {[]string{file(1, 1), file(1, 1, parent)}, "open P2 ^b"},
		"an old copy leaves the label":               {[]string{file(1, 1), file(1, 1, label), file(1, 1)}, "open P2 x"},
		"even one that was never imported":           {[]string{file(1, 2, label, edge), file(1, 1)}, "open P2 >b x"},
		"or one that only lacks a later issue":       {[]string{file(1, 1, label) + later, file(1, 1)}, "open P2 x"},
		"a file that has moved on takes it away":     {[]string{file(1, 1), file(1, 1, label), file(1, 2)}, "open P2"},
		"a removed edge goes":                        {[]string{file(1, 1, edge), file(1, 1)}, "open P2"},
		"an old copy does not bring it back":         {[]string{file(1, 1, edge), file(1, 1), file(1, 1, edge)}, "open P2"},
		"but a later file does":                      {[]string{file(1, 1, edge), file(2, 1), file(3, 1, edge)}, "open P2 >b"},
		"and can remove it again":                    {[]string{file(1, 1, edge), file(2, 1), file(3, 1, edge), file(4, 1)}, "open P2"},
		"an old copy does not remove a new edge":     {[]string{file(1, 1), file(1, 1, edge), file(1, 1)}, "open P2 >b"},
		"a deleted issue stays deleted":              {[]string{file(1, 1), file(2, 1, deleted), file(1, 1)}, "tombstone P2"},
		"though its time is the same":                {[]string{file(1, 1, deleted), file(1, 2)}, "tombstone P2"},
		"an issue that the file lacks is left alone": {[]string{file(1, 1, edge), later}, "open P2 >b"},
	} {
		t.Run(name, func(t *testing.T) {
			one, other := newClone(t), newClone(t)
			for _, file := range c.files {
				one.bring(file)
				other.bring(file)
			}
			if got := one.state(); got != c.want {
				t.Errorf("got %q, want %q", got, c.want)
			}
			for log := range event.LogCount {
				ours, err := os.ReadFile(one.Workspace().Log(log))
				one.check(err)
				theirs, err := os.ReadFile(other.Workspace().Log(log))
				if one.check(err); string(ours) != string(theirs) {
					t.Errorf("one clone wrote\n%sand another\n%s", ours, theirs)
				}
			}
		})
	}
}

func TestEditsMadeInCrumbsStand(t *testing.T) {
	link := func(to string, removed bool) func(*store.Tx, *index.Node) {
		return func(tx *store.Tx, n *index.Node) {
			e := event.NewEdgeEvent(n.Ref(), event.Ref{ID: to, UID: event.HashUID("beads", to)}, crumb.Blocks)
			e.Removed = removed
			tx.Add(n.UID, e)
		}
	}
	c := newClone(t)
	c.bring(file(1, 1, edge))
	c.edit(func(tx *store.Tx, n *index.Node) {
		f := tx.Mutate(n)
		f.Status, f.LabelsAdd = crumb.Closed, []string{"mine"}
	})
	c.edit(link("b", true))
	c.edit(link("c", false))
	c.bring(file(1, 1, edge, label))
	c.bring(strings.Replace(file(2, 1, edge, label, `"priority":0`), "2026-01-02", "2199-01-01", 1))
	if got, want := c.state(), "closed P0 >c mine x"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestHierarchyIsFreedOnlyForWhatDoesNotFit(t *testing.T) {
	for types, want := range map[string]string{
		"epic feature task":     "",
		"epic bug":              "",
		"task task":             "the task a has children",
		"feature feature":       "the feature a.1 is under the feature a",
		"epic epic":             "the epic a.1 has a parent",
		"epic story story task": "a.1.1.1 is below the third tier",
	} {
		file, id := "", "a"
		for issueType := range strings.FieldsSeq(types) {
			file, id = file+fmt.Sprintf(`{"id":%q,"title":"T","issue_type":%q}`+"\n", id, issueType), id+".1"
		}
		c, got := newClone(t), ""
		c.bring(`{"id":"b","title":"T"}`)
		if why := c.bring(file).FreedHierarchy; why != nil {
			got = *why
		}
		config, err := c.Workspace().LoadConfig()
		if c.check(err); got != want || (config.Hierarchy == workspace.Free) != (want != "") {
			t.Errorf("%s: the hierarchy is %s because %q, want %q", types, config.Hierarchy, got, want)
		}
	}
}
