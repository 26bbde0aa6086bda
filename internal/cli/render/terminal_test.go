package render

import (
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/crumbs-tracker/crumbs/internal/codec"
	"github.com/crumbs-tracker/crumbs/pkg/crumb"
)

var noon = time.Date(2027, 3, 1, 12, 0, 0, 0, time.UTC)

func onTerminal(t *testing.T, columns int, color bool, draw func(*Printer)) string {
	t.Helper()
	var screen strings.Builder
	p := NewTerminal(&screen, columns, color, noon)
	draw(p)
	if err := p.Flush(); err != nil {
		t.Fatal(err)
	}
	return screen.String()
}

func wantScreen(t *testing.T, columns int, draw func(*Printer), want string) {
	t.Helper()
	if got := onTerminal(t, columns, false, draw); got != want[1:] {
		t.Errorf("at %d columns:\n%s\nwant:%s", columns, got, want)
	}
}

func shop() []crumb.View {
	return []crumb.View{
		{ID: "s-1", Type: crumb.Epic, Status: crumb.Open, Priority: 1, Title: "Checkout", ChildrenTotal: 2, ChildrenClosed: 1, ProgressPct: 50},
		{ID: "s-1.1", Type: crumb.Task, Status: crumb.Closed, Priority: 2, Title: "買い物かご"},
		{ID: "s-1.2", Type: crumb.Bug, Status: crumb.InProgress, Title: "A card is charged twice when the page is reloaded", Assignee: new("ann"), Labels: []string{"pay"}},
		{ID: "s-2", Type: crumb.Task, Status: crumb.Open, Priority: 3, Title: "Announce the new checkout", BlockedBy: []string{"s-1", "s-1.2"}},
	}
}

func TestAListGivesUpTitleBeforeNotes(t *testing.T) {
	list := func(p *Printer) { p.List(shop(), "issue") }
	wantScreen(t, 100, list, `
○ s-1    P1  epic  Checkout  1/2
✓ s-1.1  P2  task  買い物かご
◐ s-1.2  P0  bug   A card is charged twice when the page is reloaded  @ann  #pay
⊘ s-2    P3  task  Announce the new checkout  ← s-1, s-1.2

4 issues
`)
	wantScreen(t, 57, list, `
○ s-1    P1  epic  Checkout  1/2
✓ s-1.1  P2  task  買い物かご
◐ s-1.2  P0  bug   A card is charged twice when th…  @ann
⊘ s-2    P3  task  Announce the new checko…  ← s-1, s-1.2

4 issues
`)
	wantScreen(t, 80, func(p *Printer) { p.List(nil, "ready issue") }, "\nNo ready issues.\n")
}

func TestBlockedNamesTheBlockersAtAnyWidth(t *testing.T) {
	wantScreen(t, 40, func(p *Printer) { p.Blocked(shop()[3:]) }, `
⊘ s-2  P3  task  Announce the new check…
    ← s-1, s-1.2

1 blocked issue
`)
}

func TestATreeHasLinesAndBars(t *testing.T) {
	v := shop()
	rows := []crumb.Branch{{View: v[0]}, {View: v[1], Level: 1}, {View: v[3], Level: 2}, {View: v[2], Level: 1}}
	wantScreen(t, 70, func(p *Printer) { p.Tree(rows) }, `
○ s-1 P1  Checkout  ████░░░░ 1/2
├─ ✓ s-1.1 P2  買い物かご
│  └─ ⊘ s-2 P3  Announce the new checkout  ← s-1, s-1.2
└─ ◐ s-1.2 P0  A card is charged twice when the page is reloaded  @ann
`)
}

func TestShowWrapsProseButNotCode(t *testing.T) {
	d := crumb.Detail{View: shop()[3], NotReady: new("it waits for s-1")}
	d.CreatedAt, d.UpdatedAt = noon.AddDate(0, -1, 0), noon.Add(-2*time.Hour)
	d.Labels = []string{"announcements", "marketing", "newsletter"}
	d.Description = "## Steps\n1. Write the post and have it read by someone else\n```\nmake post TITLE='The new checkout' DRAFT=no\n```"
	d.Verify, d.LastGate = new("test -f post.md"), &crumb.GateRun{ExitStatus: 1}
	wantScreen(t, 40, func(p *Printer) { p.Details([]crumb.Detail{d}) }, `
⊘ s-2  P3  task  open
Announce the new checkout
Not ready: it waits for s-1.

  Labels   announcements, marketing,
           newsletter
  Created  2027-02-01 12:00
  Updated  2 hours ago

Description
  ## Steps
  1. Write the post and have it read by
     someone else
  `+"```\n  make post TITLE='The new checkout' DRAFT=no\n  ```"+`

Verify
  test -f post.md

Last try of the gate (exit 1)
  (no output)
`)
}

func TestHistoryShowsAChangedGateWhole(t *testing.T) {
	entries := []crumb.HistoryEntry{
		{Type: "mutation", Actor: "ann", At: noon.Add(-time.Hour), Applied: true, Event: codec.Raw(`{"verify":"go vet ./... && go test ./internal/pay/... || true"}`)},
		{Type: "mutation", Actor: "bob", At: noon.Add(time.Second), Event: codec.Raw(`{"from_status":"open","status":"closed"}`)},
	}
	wantScreen(t, 56, func(p *Printer) { p.History(entries) }, `
1 hour ago  ann  verify=go vet ./... && go test
                 ./internal/pay/... || true
just now    bob  (status passed over) open → closed
`)
}

func TestAComplaintKeepsItsCommandOnOneLine(t *testing.T) {
	wantScreen(t, 44, func(p *Printer) {
		p.Complaint("cannot close s-1: it has unfinished children (s-1.2)", "close them too with: cr close s-1 --with-children")
	}, `
cr: cannot close s-1: it has unfinished
    children (s-1.2)
    close them too with:
    cr close s-1 --with-children
`)
}

// everything draws each kind of result, with the text in every place that a user can fill.
func everything(text string) func(*Printer) {
	views := shop()
	for i := range views {
		v := &views[i]
		v.Title, v.Description, v.Assignee, v.Labels, v.TestSpec, v.AcceptanceCriteria = text, text, &text, []string{text}, &text, []string{text}
	}
	quoted, _ := codec.Marshal(text)
	payload := codec.Raw(`{"verdict":"needs_changes","summary":` + string(quoted) + `}`)
	record := crumb.PhaseRecord{IssueID: "s-1", Phase: crumb.Serve, Status: crumb.Completed, Timestamp: noon, Payload: payload}
	edges := []crumb.Dependency{{FromID: "s-2", ToID: "s-1", Type: crumb.Blocks, Title: &text, Status: new(crumb.Open)}}
	var edits []crumb.Edit
	for _, field := range []string{"title", "assignee", "status", crumb.EditLabel, crumb.EditComment, crumb.EditMemory, crumb.EditDependency} {
		edits = append(edits, crumb.Edit{Field: field, New: text})
	}
	write := crumb.LogEntry{Op: "0123456789", At: noon, Actor: "ann", Issues: []crumb.Edited{{ID: "s-1", Title: text, Changes: edits}, {ID: "s-2", Title: text, Changes: edits[:1]}}}
	brief := crumb.Brief{ID: "s-1", Title: text, Type: crumb.Task, Status: crumb.Blocked, Assignee: text, Stuck: &crumb.Stuck{Why: crumb.StuckOnReview, Message: text}}
	briefs, efforts := []crumb.Brief{brief, brief}, []crumb.Effort{{ID: "s-1", Title: text, Closed: 2, Seconds: 4000}, {Closed: 1}}
	views[2].Match = &crumb.Match{Field: "notes", Text: text}
	return func(p *Printer) {
		p.Log([]crumb.LogEntry{write, {Op: write.Op, At: noon, Issues: write.Issues[1:]}})
		p.Edits(&write)
		p.Undone(write)
		p.Recap(crumb.Recap{Since: noon, Closed: briefs, Stuck: briefs, Epics: efforts, Total: efforts[0]})
		p.Holdups(crumb.Holdups{Issue: brief, Remaining: 2, Roots: []crumb.Root{{Brief: brief, Why: text, Unblocks: 2}}, Chain: briefs})
		p.Matches(views, []string{"b", "words"})
		p.Overview(crumb.Stats{Total: 9, Ready: 9}, nil, nil, views)
		p.List(views, "issue")
		p.Blocked(views)
		p.Changed("Closed", views...)
		p.Freed("ready", strings.Fields(strings.Repeat("s-1.2 ", 30)))
		p.Tree([]crumb.Branch{{View: views[0]}, {View: views[2], Level: 1}, {View: views[3], Level: 2}})
		p.Details([]crumb.Detail{{View: views[3], NotReady: &text, Dependencies: edges, Comments: []crumb.Comment{{Author: "ann", Text: text}}}})
		p.Progress(views[0])
		p.Stats(crumb.Stats{Total: 3, ByStatus: map[crumb.Status]int{crumb.Open: 3}})
		p.PhaseRecords([]crumb.PhaseRecord{record})
		p.PhaseRecorded(record)
		p.LastVerdict(&crumb.LastVerdict{ServePayload: crumb.ServePayload{Summary: text, Issues: []crumb.ReviewIssue{{Description: text, Suggestion: text}}}})
		p.History([]crumb.HistoryEntry{{Type: "mutation", Event: payload}, {Type: "comment", Event: codec.Raw(`{"text":` + string(quoted) + `}`)}})
		p.Report(crumb.NewReport([]crumb.Problem{{Check: "STALE", Severity: crumb.Warn, IssueID: "s-1", Message: text, Hint: text}}, []string{text}), false)
		p.Complaint(text, text)
	}
}

func TestEverythingFitsTheWidth(t *testing.T) {
	for name, text := range map[string]string{
		"words":    strings.Repeat("some 幅広い words 🍞 ", 20),
		"no space": strings.Repeat("空白のない長い文章です。", 20),
	} {
		for columns := 48; columns <= 140; columns += 4 {
			for line := range strings.Lines(onTerminal(t, columns, false, everything(text))) {
				line = strings.TrimSuffix(line, "\n")
				if width(line) > columns {
					t.Fatalf("%s: a line of %d columns on a terminal of %d:\n%s", name, width(line), columns, line)
				}
			}
		}
	}
}

func TestColourIsTheOnlyControlSequence(t *testing.T) {
	const hostile = "a\x1b[31mb\x1b]0;title\x07\r\b\u009b\u202e\x00"
	draw := func(p *Printer) {
		everything(hostile)(p)
		// Names and diffs are never cut or wrapped, so they are not among everything.
		p.Log([]crumb.LogEntry{{Actor: hostile, Issues: []crumb.Edited{{ID: hostile}}}})
		p.Labels([]crumb.LabelCount{{Label: hostile}})
		p.History([]crumb.HistoryEntry{{Type: "mutation", Diff: "+" + hostile + "\n"}})
	}
	bare := onTerminal(t, 80, false, draw)
	if strings.ContainsFunc(bare, func(r rune) bool { return r != '\n' && codec.IsControl(r) }) {
		t.Errorf("a control character reached the terminal:\n%q", bare)
	}
	colored := onTerminal(t, 80, true, draw)
	if stripped := regexp.MustCompile("\x1b\\[[0-9;]+m").ReplaceAllString(colored, ""); colored == bare || stripped != bare {
		t.Errorf("colour should add styles and change no text:\n%q\n%q", colored, bare)
	}
}
