package plan

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/crumbs-tracker/crumbs/internal/event"
	"github.com/crumbs-tracker/crumbs/internal/foreign"
	"github.com/crumbs-tracker/crumbs/internal/index"
)

// project is an index with a clock that hardly moves.
type project struct {
	*testing.T
	*index.Index
	now time.Time
	// file names the next plan.
	file string
}

func newProject(t *testing.T) *project {
	return &project{t, index.New(0), time.Date(2027, 1, 2, 0, 0, 0, 0, time.UTC), ""}
}

// take imports a plan, and returns how many lines were new.
func (p *project) take(text string) (added int) {
	p.Helper()
	plan, err := parse("plan", []byte(text))
	if err != nil {
		p.Fatal(err)
	}
	p.now = p.now.Add(time.Microsecond)
	plan.file = p.file
	plan.now = func() time.Time { return p.now }
	src, err := plan.Convert(foreign.Project{Index: p.Index, Prefix: "t"})
	if err != nil {
		p.Fatal(err)
	}
	before := p.lines()
	if err := src.Load(p.Index); err != nil {
		p.Fatal(err)
	}
	return p.lines() - before
}

func (p *project) lines() (count int) {
	for n := range p.All() {
		count += len(n.Lines())
	}
	return count
}

func (p *project) inOrder() []*index.Node { return slices.Collect(p.Select(index.Query{}, false)) }

func TestEditsKeepIDsAndFollowThePlansOrder(t *testing.T) {
	random, p := rand.New(rand.NewPCG(1, 2)), newProject(t)
	features, ids := [][]string{{"T0"}, {}, {}}, map[string]string{}
	for round := 1; round < 150; round++ {
		task := fmt.Sprint("T", round)
		if from := &features[random.IntN(3)]; len(*from) > 0 && random.IntN(2) == 0 {
			i := random.IntN(len(*from))
			task = (*from)[i]
			*from = slices.Delete(*from, i, i+1)
		}
		// Most go to the front, which uses up the gap between two times.
		to := &features[random.IntN(3)]
		*to = slices.Insert(*to, random.IntN(2)*random.IntN(len(*to)+1), task)

		text, want := "epics:\n- title: E\n  features:\n", []string{"E"}
		for i, tasks := range features {
			text += fmt.Sprintf("  - {title: F%d, tasks: [%s]}\n", i, strings.Join(tasks, ", "))
			want = append(append(want, fmt.Sprint("F", i)), tasks...)
		}
		p.take(text)
		var got []string
		for _, n := range p.inOrder() {
			if was, known := ids[n.Title]; known && was != n.ID || n.Contested() {
				t.Fatalf("round %d: %s was %s, and is %s", round, n.Title, was, n.ID)
			}
			got, ids[n.Title] = append(got, n.Title), n.ID
		}
		if !slices.Equal(got, want) {
			t.Fatalf("round %d:\n got %v\nwant %v", round, got, want)
		}
		if added := p.take(text); added != 0 {
			t.Fatalf("round %d: a second import added %d lines", round, added)
		}
	}
}

func TestWhichPlansAreEditsOfTheFirst(t *testing.T) {
	const cart = "epics: [{title: Base, features: [{title: Cart, id: f1, tasks: [Store, Test, Document]}]}]"
	for _, c := range []struct {
		name, first, second, file string
		issues                    int
	}{
		{"a renamed file", cart, cart, "new", 5},
		{"a renamed file that has grown", cart, "epics: [{title: Base, features: [{title: Cart, tasks: [Store, Test, Document, A, B, C, D, E]}]}]", "new", 10},
		{"a retitled feature", cart, "epics: [{title: Base, features: [{title: Basket, id: f1, tasks: [Store, Test, Document]}]}]", "old", 5},
		{"an epic that was bare", "epics: [Base]", cart, "old", 5},
		{"the same chores for another feature", cart, "epics: [{title: Base, features: [{title: Search, id: f1, tasks: [Store, Test, Document]}]}]", "new", 10},
		{"other work in the same file", cart, "epics: [{title: Base, features: [{title: Search, id: f1, tasks: [Index, Rank, Test]}]}]", "old", 10},
		{"one template for two epics", "epics: [{title: Cart, tasks: [Build, Test]}]", "epics: [{title: Search, tasks: [Build, Test]}]", "new", 6},
		{"a copy under a new title", cart, strings.Replace(cart, "Base", "Next", 1), "new", 10},
		{"a copy with one new title", "epics: [{title: One, tasks: [A]}, {title: Test, tasks: [B]}, {title: Ship, tasks: [C]}]", "epics: [{title: Two, tasks: [A]}, {title: Test, tasks: [B]}, {title: Ship, tasks: [C]}]", "new", 12},
		{"a retitled epic", cart, strings.Replace(cart, "Base", "Next", 1), "old", 5},
		{"a last phase that every plan has", "epics: [{title: Cart, tasks: [A]}, {title: Ship, tasks: [Tag]}]", "epics: [{title: Search, tasks: [B]}, {title: Ship, tasks: [Tag]}]", "new", 8},
	} {
		p := newProject(t)
		p.file = "old"
		p.take(c.first)
		p.file = c.file
		if p.take(c.second); p.Size() != c.issues {
			t.Errorf("%s: %d issues, want %d", c.name, p.Size(), c.issues)
		}
		if added := p.take(c.second); added != 0 {
			t.Errorf("%s: importing again added %d lines", c.name, added)
		}
	}
}

func TestAPlanAndItsCopyEachKeepTheirIssues(t *testing.T) {
	const rest = ", {title: Test, tasks: [B]}, {title: Ship, tasks: [C]}]"
	p := newProject(t)
	for _, step := range [][2]string{
		{"first", "epics: [{title: One, tasks: [A]}"},
		{"copy", "epics: [{title: Two, tasks: [A]}"},
		{"copy", "epics: [{title: Two, tasks: [A, X, Y]}"},
	} {
		p.file = step[0]
		p.take(step[1] + rest)
	}
	p.file = "first"
	p.take("epics: [{title: One, tasks: [A]}, {title: Test, tasks: [B]}, {title: Ship, tasks: [C, D]}]")
	for n := range p.All() {
		if n.Title == "D" && earlierOf(n.ParentNode()).file() != "first" {
			t.Errorf("the first plan's new task is %s, under the copy's epic", n.ID)
		}
	}
	if p.Size() != 15 {
		t.Errorf("%d issues, want 15", p.Size())
	}
}

func TestMovingOneTaskRewritesOneIssue(t *testing.T) {
	p := newProject(t)
	p.take("epics: [{title: E, tasks: [A, B, C, D]}]")
	if added := p.take("epics: [{title: E, tasks: [D, A, B, C]}]"); added != 1 {
		t.Errorf("added %d lines, want 1", added)
	}
}

func TestAnEpicTakesNoIDThatIsInUse(t *testing.T) {
	const text = "epics: [{title: E, tasks: [A]}]"
	first, second := newProject(t), newProject(t)
	first.take(text)
	var h event.Head
	if err := new(event.Decoder).Decode(event.Issues, `{"id":"`+first.inOrder()[0].ID+`","uid":"1","title":"Older"}`, &h); err != nil {
		t.Fatal(err)
	}
	second.Add(&h)
	second.Settle(0)
	second.take(text)
	if nodes := second.inOrder(); len(nodes) != 3 || slices.ContainsFunc(nodes, (*index.Node).Contested) {
		t.Errorf("got %v, want three issues with ids of their own", index.IDs(nodes))
	}
}

func TestFaults(t *testing.T) {
	for text, want := range map[string]string{
		"tasks:\n- title: " + strings.Repeat("é", 501):                                                              "plan:2: the title has 501 characters",
		"tasks:\n- {title: A, tdd: maybe}":                                                                          `plan:2: tdd is "maybe"`,
		"tasks:\n- {title: A, id: x}\n- {title: B, bead: x}":                                                        `plan:3: the id "x" is already that of "A" (line 2)`,
		"tasks:\n- title: A\n  tasks: [B]":                                                                          `plan:3: the task "A" cannot hold tasks`,
		"tasks:\n- {title: A, depends_on: A}":                                                                       `plan:2: deadlock: "A" (line 2) waits for "A" (line 2)`,
		"tasks:\n- {title: A, blocks: B, depends_on: B}\n- B":                                                       "plan:2: deadlock",
		"features:\n- {title: F, blocks: G, tasks: [{title: A, depends_on: B}]}\n- {title: G, tasks: [B]}":          "plan:2: deadlock",
		"features:\n- {title: F, tasks: [A]}\n- {title: G, tasks: [A]}\n- {title: H, depends_on: A}":                `plan:4: depends_on names "A", which is the title on both line 2 and line 3`,
		"t: &t [" + strings.Repeat("T,", 500) + "]\nepics: [" + strings.Repeat("{title: E, tasks: *t},", 500) + "]": "more than the limit of 200,000",
		"about: " + strings.Repeat("x", 1<<20) + "\nepics: [" + strings.Repeat("E,", 20) + "]":                      "plan:1: the keys at the top are too long",
		"": "plan: is not a menu plan",
	} {
		if _, err := parse("plan", []byte(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.60q: got %v, want %s", text, err, want)
		}
	}
}

func TestTextThatYAMLCutsShortIsNamed(t *testing.T) {
	p, err := parse("plan", []byte("tasks:\n- title: Fix #12 first\n  priority: 1 #2 before\n  acceptance_criteria:\n  - Closes #7\n- 'Fix #13' #4\n- Ship # 1st\n"))
	if err != nil {
		t.Fatal(err)
	}
	if w := p.warnings; len(w) != 2 || !strings.HasPrefix(w[0].Message, `plan:2: "#12 first" is a comment`) || !strings.HasPrefix(w[1].Message, `plan:5: "#7"`) {
		t.Errorf("the warnings are %v", w)
	}
}

// FuzzPlan checks that a plan which passes its checks comes in whole, and once, over any other.
func FuzzPlan(f *testing.F) {
	f.Add("epics: [{title: E, features: [{title: F, id: 1, tasks: [A, {title: B, depends_on: A, tdd: true}]}]}]",
		"x: &x {tracer: [a, {b: c}]}\nphases:\n- title: E\n  tasks: [A]\n  features:\n  - {title: G, id: 1, <<: *x, blocks: H, tasks: [B]}\n  - {title: H, bdd_tests: y}\n")
	f.Fuzz(func(t *testing.T, first, second string) {
		p := newProject(t)
		for _, text := range []string{first, second} {
			plan, err := parse("plan", []byte(text))
			if err != nil {
				continue
			}
			p.take(text)
			if p.Size() < len(plan.items) || slices.ContainsFunc(p.inOrder(), (*index.Node).Contested) {
				t.Fatalf("%d items gave the issues %v", len(plan.items), index.IDs(p.inOrder()))
			}
			if added := p.take(text); added != 0 {
				t.Fatalf("a second import added %d lines", added)
			}
		}
	})
}
