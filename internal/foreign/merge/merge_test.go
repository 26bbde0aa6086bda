package merge

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/crumbs-tracker/crumbs/internal/event"
	"github.com/crumbs-tracker/crumbs/internal/foreign"
	"github.com/crumbs-tracker/crumbs/internal/foreign/beads"
	"github.com/crumbs-tracker/crumbs/internal/index"
	"github.com/crumbs-tracker/crumbs/internal/service/present"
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
	src, err := beads.Read(beads.Source{Issues: path}, "")
	c.check(err)
	report, err := Run(c.t.Context(), c.Store, src, Options{Config: c.Workspace().DefaultConfig()})
	c.check(err)
	c.check(c.Read(func(state *store.State) error {
		src, err := src.Convert(foreign.Project{Index: state.Index})
		c.check(err)
		if again := newDraft(state.Index, src, readRecords(src)).lines(); !again.Empty() {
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
		n := tx.Lookup("a")[0]
		change(tx, n)
		return nil
	}, func(*store.Outcome) error { return nil }))
}

// state sums up the issue a.
func (c clone) state() (state string) {
	c.t.Helper()
	c.check(c.Read(func(s *store.State) error {
		n := s.Lookup("a")[0]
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
				one.check(err)
				if string(ours) != string(theirs) {
					t.Errorf("one clone wrote\n%sand another\n%s", ours, theirs)
				}
			}
		})
	}
}

func TestEditsMadeInCrumbsStand(t *testing.T) {
	link := func(to string, removed bool) func(*store.Tx, *index.Node) {
		return func(tx *store.Tx, n *index.Node) {
			e := event.NewEdgeEvent(n.Ref(), event.Ref{ID: to}, crumb.Blocks)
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

func (c clone) export() (line string) {
	c.t.Helper()
	c.check(c.Read(func(s *store.State) error {
		n := s.Lookup("a")[0]
		line = string(beads.Export(n, new(present.View(n, nil)), func() []crumb.PhaseRecord { return present.PhaseHistory(n) }))
		return nil
	}))
	return line
}

func (c clone) set(fields event.Fields) {
	c.t.Helper()
	c.edit(func(tx *store.Tx, n *index.Node) { *tx.Mutate(n) = fields })
}

// inBd returns a record with some keys changed, as of a time.
func inBd(t *testing.T, line string, at time.Time, keys string) string {
	t.Helper()
	record := map[string]any{}
	for _, object := range []string{line, fmt.Sprintf(`{"updated_at":%q,%s}`, at.Format(time.RFC3339Nano), keys)} {
		if err := json.Unmarshal([]byte(object), &record); err != nil {
			t.Fatal(err)
		}
	}
	data, _ := json.Marshal(record)
	return string(data)
}

func TestOnlyWhatBdChangedInAnExportComesBack(t *testing.T) {
	starts := map[string]func(clone){
		"imported": func(c clone) { c.bring(file(1, 1)) },
		"created here": func(c clone) {
			c.bring(`{"id":"b","title":"T"}`)
			c.check(c.Write(c.t.Context(), "cook", "", func(tx *store.Tx) error {
				e := event.NewIssueEvent(event.Mutation, event.Ref{ID: "a", UID: "0123456789ab"})
				e.Title, e.CreatedAt = "T", event.At(time.Now())
				tx.Add(e.UID, e)
				return nil
			}, func(*store.Outcome) error { return nil }))
		},
	}
	for origin, start := range starts {
		for name, test := range map[string]struct {
			keys, want string
			early      bool
		}{
			"a priority":                     {keys: `"priority":0`, want: "closed P0 late"},
			"before the edits here":          {keys: `"labels":["early","bd"]`, want: "closed P3 bd late", early: true},
			"a field that changed here too":  {keys: `"priority":0`, want: "closed P3 late", early: true},
			"back to a value that it had":    {keys: `"priority":2`, want: "closed P2 late"},
			"nothing but the time":           {keys: `"owner":"ann"`, want: "closed P3 late"},
			"with the metadata of no export": {keys: `"metadata":null,"labels":["early","bd"]`, want: "closed P3 bd late"},
		} {
			t.Run(origin+"/"+name, func(t *testing.T) {
				c := newClone(t)
				start(c)
				c.set(event.Fields{Priority: event.To[crumb.Priority](1), LabelsAdd: []string{"early"}, Notes: event.To("old")})
				exported, at := c.export(), time.Now()
				c.set(event.Fields{
					Status: crumb.Closed, Priority: event.To[crumb.Priority](3), Notes: event.To("new"), Verify: event.To("true"),
					LabelsAdd: []string{"late"}, LabelsRemove: []string{"early"},
				})
				if report := c.bring(exported); report.UpdatedIssues+len(report.Outdated) > 0 {
					t.Errorf("the export as it left gave %+v", report)
				}
				if !test.early {
					at = time.Now()
				}
				c.bring(inBd(t, exported, at, test.keys))
				if got := c.state(); got != test.want {
					t.Errorf("got %q, want %q", got, test.want)
				}
				if got := c.export(); !strings.Contains(got, `"notes":"new"`) || !strings.Contains(got, `"verify":"true"`) {
					t.Errorf("the text was undone: %s", got)
				}
			})
		}
	}
}

func TestAnExportFromAnotherCloneUndoesNothing(t *testing.T) {
	c, other := newClone(t), newClone(t)
	c.bring(file(1, 1))
	other.bring(file(1, 1))
	c.set(event.Fields{LabelsAdd: []string{"mine"}})
	other.set(event.Fields{Priority: event.To[crumb.Priority](0)})
	c.bring(other.export())
	if got, want := c.state(), "open P0 mine"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestACloseInBdIsNoEchoOfAnEarlierOne(t *testing.T) {
	c := newClone(t)
	c.bring(file(1, 1))
	c.set(event.Fields{Status: crumb.Closed})
	c.set(event.Fields{Status: crumb.Open})
	line, _, _ := strings.Cut(file(1, 1), "\n")
	c.bring(inBd(t, line, time.Now(), `"status":"closed","closed_at":"2199-01-01"`))
	if got, want := c.state(), "closed P2"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestNoWriterComesBetweenTheConverterAndItsLines(t *testing.T) {
	c := newClone(t)
	c.bring(file(1, 1))
	rival := store.Open(c.Workspace(), time.Now)
	defer rival.Close()
	_, err := Run(t.Context(), c.Store, converterFunc(func(foreign.Project) (*foreign.Source, error) {
		ctx, cancel := context.WithTimeout(t.Context(), 50*time.Millisecond)
		defer cancel()
		if rival.Append(ctx, func(*store.State) (event.Batch, error) { return event.Batch{}, nil }, nil) == nil {
			t.Error("another writer got the lock")
		}
		return new(foreign.Source), nil
	}), Options{})
	c.check(err)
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
		c.check(err)
		if got != want || (config.Hierarchy == workspace.Free) != (want != "") {
			t.Errorf("%s: the hierarchy is %s because %q, want %q", types, config.Hierarchy, got, want)
		}
	}
}

func TestARefusedImportLeavesTheHierarchyStrict(t *testing.T) {
	c := newClone(t)
	c.bring(file(1, 1))
	ws := c.Workspace()
	_, err := Run(t.Context(), c.Store, converterFunc(func(foreign.Project) (*foreign.Source, error) {
		// The log becomes one that cannot be written, whoever runs the test.
		c.check(os.Remove(ws.Log(event.Issues)))
		c.check(os.Mkdir(ws.Log(event.Issues), 0o777))
		src, epic := new(foreign.Source), event.NewIssueEvent(event.Import, event.Ref{ID: "a.1", UID: "0123456789ab"})
		epic.Title, epic.Type = "An epic with a parent", crumb.Epic
		epic.SetParent(event.Ref{ID: "a", UID: "ba9876543210"})
		return src, src.Add(epic, nil, 0)
	}), Options{})
	if err == nil {
		t.Fatal("the import was not refused")
	}
	config, err := ws.LoadConfig()
	c.check(err)
	if config.Hierarchy == workspace.Free {
		t.Error("the hierarchy was freed")
	}
}

func TestAMovedLineKeepsItsBytes(t *testing.T) {
	const record = `{"id":"a","title":"<é\u2028>","updated_at":"2026-01-01T00:00:00Z","k":"\u00e9","labels":[%q]}` + "\n"
	c := newClone(t)
	c.bring(fmt.Sprintf(record, "x"))
	c.bring(fmt.Sprintf(record, "y"))
	data, err := os.ReadFile(c.Workspace().Log(event.Issues))
	c.check(err)
	const want = `{"event_id":"118c49845c64b42b","event_type":"import","id":"a","uid":"27b9d160abaf","updated_at":"2026-01-01T00:00:00.000000Z","created_at":"2026-01-01T00:00:00.000000Z","title":"<é\u2028>","issue_type":"task","status":"open","priority":2,"labels":["y"],"extra":{"_beads":{"no_priority":true},"k":"\u00e9"},"order":"2026-01-01T00:00:00.000000001Z"}`
	if _, got, _ := strings.Cut(string(data), "\n"); got != want+"\n" {
		t.Errorf("got  %swant %s", got, want)
	}
}

type converterFunc func(foreign.Project) (*foreign.Source, error)

func (f converterFunc) Convert(project foreign.Project) (*foreign.Source, error) { return f(project) }
