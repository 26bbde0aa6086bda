package main

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"strconv"
	"time"

	"github.com/crumbs-tracker/crumbs/internal/event"
	"github.com/crumbs-tracker/crumbs/pkg/crumb"
)

// prefix starts every generated id.
const prefix = "gen"

// shape is a kind of project.
type shape struct {
	name, about string
	// size is the number of issues at which the shape makes its point.
	size int
	// layout adds the next few issues.
	layout func(*generator)
	// description is the mean size of one in bytes, if not the usual.
	description int
	// events is the least number of events that an issue has.
	events int
	beads  bool
	// end is the time of the project's last event.
	end time.Time
}

func shapes() []shape {
	return []shape{
		{name: "realistic", about: "epics, features and tasks", size: 10_000, layout: (*generator).epic},
		{name: "flat", about: "no edges and no parents", size: 10_000, layout: (*generator).loose},
		{name: "wide", about: "one epic holds all", size: 50_001, layout: (*generator).wide},
		{name: "chain", about: "each waits for the last", size: 100_000, layout: (*generator).chain},
		{name: "busy", about: "50 events an issue", size: 10_000, layout: (*generator).epic, events: 50},
		{name: "long", about: "200 KB descriptions", size: 500, layout: (*generator).epic, description: 200_000},
		{name: "beads", about: "a beads file read in place", size: 10_000, layout: (*generator).epic, beads: true},
	}
}

// findShape returns the named shape with n issues, or with its own size for 0. Its work goes on until now.
func findShape(name string, n int) (shape, error) {
	var names []string
	for _, s := range shapes() {
		s.size, s.end = cmp.Or(n, s.size), time.Now()
		if s.name == name && s.size < 20 {
			return s, fmt.Errorf("a project needs at least 20 issues, not %d", n)
		} else if s.name == name {
			return s, nil
		}
		names = append(names, s.name)
	}
	return shape{}, crumb.OneOf("shape", name, names)
}

// issue is what the generator remembers of an issue once its text is written out.
type issue struct {
	event.Ref
	kind                   crumb.Type
	status                 crumb.Status
	priority               crumb.Priority
	parent, blocker        *issue
	children               int
	openChildren           int
	rare                   bool
	verdict                crumb.Verdict
	comments               int
	phases                 int
	title, label, assignee string
	// filed and closed are when it was.
	filed, closed event.Time
}

// step is one thing that happened to an issue after it was created.
type step struct {
	at      event.Time
	actor   string
	change  event.Fields
	comment string
	phase   *event.PhaseEvent
	// phaseText is the phase as a comment, which is how beads holds it.
	phaseText string
}

// story is an issue with all its text.
type story struct {
	*issue
	created event.Fields
	steps   []step
}

// generator writes a project a few issues at a time, so that its text is never all in memory.
type generator struct {
	shape
	*prose
	issues []*issue
	// probe is a task in mid-project that has some of everything, for the commands that take an id.
	probe *issue
	// writes has the time of each write, in order.
	writes []event.Time
	roots  int64
}

// generate writes a project into dir. The same shape and seed give the same bytes.
func generate(dir string, s shape, seed uint64) (*answers, error) {
	g := &generator{shape: s, prose: newProse(rand.New(rand.NewPCG(seed, 0)))}
	out, err := newOutput(dir, s.beads)
	if err != nil {
		return nil, err
	}
	for g.room() && err == nil {
		first := len(g.issues)
		g.layout(g)
		stories := make([]story, len(g.issues)-first)
		for i := range stories {
			stories[i] = g.plan(first + i)
		}
		for i := range stories {
			g.work(&stories[i])
		}
		g.schedule(stories)
		err = out.write(stories)
	}
	return g.answers(), cmp.Or(err, out.close())
}

func (g *generator) room() bool { return len(g.issues) < g.size }

func (g *generator) chance(percent int) bool { return g.IntN(100) < percent }

// add appends an issue, which with the given chance waits for the one before it.
func (g *generator) add(kind crumb.Type, status crumb.Status, parent, before *issue, waits int) *issue {
	is := &issue{kind: kind, status: status, parent: parent, priority: pick[crumb.Priority](g.Rand, 0, 1, 1, 2, 2, 2, 2, 3, 3, 4)}
	is.UID = fmt.Sprintf("%012x", g.Uint64()>>16)
	if parent == nil {
		// A stride that shares no factor with the space visits each id once, in no visible order.
		const space = 36 * 36 * 36 * 36 * 36
		g.roots++
		is.ID = prefix + "-" + strconv.FormatInt(space+g.roots*37_370_237%space, 36)[1:]
	} else {
		parent.children++
		if status != crumb.Closed {
			parent.openChildren++
		}
		is.ID = parent.ID + "." + strconv.Itoa(parent.children)
	}
	if g.chance(waits) {
		is.blocker = before
	}
	if g.probe == nil && kind.IsLeaf() && len(g.issues) >= g.size/2 && (before != nil || waits == 0) {
		g.probe, is.blocker = is, before
	}
	g.issues = append(g.issues, is)
	return is
}

// leaf adds a task, bug or chore that is closed with the given chance.
func (g *generator) leaf(parent, before *issue, closed, waits int) *issue {
	status := crumb.Open
	if g.chance(closed) {
		status = crumb.Closed
	} else if g.chance(10) {
		status = crumb.InProgress
	}
	return g.add(pick(g.Rand, crumb.Task, crumb.Task, crumb.Task, crumb.Task, crumb.Bug, crumb.Chore), status, parent, before, waits)
}

// epic adds one with all under it. Old work is nearly all closed, and new work is half done.
func (g *generator) epic() {
	finish := func(is *issue) {
		if is.openChildren == 0 && g.chance(97) {
			is.status = crumb.Closed
			if is.parent != nil {
				is.parent.openChildren--
			}
		}
	}
	epic := g.add(crumb.Epic, crumb.Open, nil, nil, 0)
	var feature *issue
	for features := 3 + g.IntN(4); features > 0 && g.room(); features-- {
		feature = g.add(crumb.Feature, crumb.Open, epic, feature, 25)
		var task *issue
		for tasks := 3 + g.IntN(6); tasks > 0 && g.room(); tasks-- {
			closed := 99
			if len(g.issues) > g.size*2/3 {
				closed = 54
			}
			task = g.leaf(feature, task, closed, 40)
		}
		finish(feature)
	}
	finish(epic)
}

func (g *generator) loose() { g.leaf(nil, nil, 80, 0) }

func (g *generator) wide() {
	switch len(g.issues) {
	case 0:
		g.add(crumb.Epic, crumb.Open, nil, nil, 0)
	case 1:
		g.leaf(g.issues[0], nil, 80, 20)
	default:
		g.leaf(g.issues[0], g.issues[len(g.issues)-1], 80, 20)
	}
}

func (g *generator) chain() {
	var last *issue
	if len(g.issues) > 0 {
		last = g.issues[len(g.issues)-1]
	}
	g.add(crumb.Task, crumb.Open, nil, last, 100)
}

// schedule spreads the writes of the latest issues over their share of the nine months that a project spans.
func (g *generator) schedule(stories []story) {
	var times []*event.Time
	for i := range stories {
		times = append(times, &stories[i].created.CreatedAt)
	}
	for _, s := range stories {
		for i := range s.steps {
			times = append(times, &s.steps[i].at)
		}
	}
	share := 270 * 24 * time.Hour / time.Duration(g.size)
	last, gap := g.end.Add(-share*time.Duration(g.size-len(g.issues))), share*time.Duration(len(stories))/time.Duration(len(times))
	for i, at := range times {
		*at = event.At(last.Add(-gap * time.Duration(len(times)-1-i)).Truncate(time.Microsecond))
		g.writes = append(g.writes, *at)
	}
	for _, s := range stories {
		s.filed = s.created.CreatedAt
		if s.status == crumb.Closed {
			s.closed = s.steps[len(s.steps)-1].at
		}
	}
}

// plan writes the text that the i-th issue is created with.
func (g *generator) plan(i int) story {
	is := g.issues[i]
	is.title = g.line()
	f := event.Fields{
		Title: is.title, Type: is.kind, Status: crumb.Open, Priority: event.To(is.priority),
		Description: event.To(g.text(cmp.Or(g.description, 850))),
	}
	is.rare = i%(g.size/5) == 1
	if is.rare {
		f.Description.Value += " See " + rareWord + "."
	}
	if is.parent != nil {
		f.SetParent(is.parent.Ref)
	}
	if g.chance(60) {
		f.LabelsAdd = []string{pick(g.Rand, "backend", "frontend", "api", "docs", "infra", "tests", "security", "ux")}
		is.label = f.LabelsAdd[0]
	}
	if is.kind == crumb.Feature {
		f.UserStory = event.To("As a user, I want this so that work goes on: " + g.line())
		f.AcceptanceCriteria = event.To([]string{g.line(), g.line(), g.line()})
	} else if is.kind.IsLeaf() && g.chance(80) {
		f.Deliverables = event.To([]string{g.line()})
	}
	return story{issue: is, created: f}
}

// work gives an issue the events that bring it to its status.
func (g *generator) work(s *story) {
	actor := "agent-" + strconv.Itoa(1+g.IntN(8))
	add := func(st step) {
		st.actor = actor
		if st.phase != nil {
			s.phases++
		}
		if st.comment != "" || st.phase != nil && g.beads {
			s.comments++
		}
		s.steps = append(s.steps, st)
	}
	from, isProbe := crumb.Open, s.issue == g.probe
	if s.kind.IsLeaf() && s.status != crumb.Open {
		add(step{change: event.Fields{FromStatus: from, Status: crumb.InProgress, Assignee: event.To(actor)}})
		s.assignee = actor
		from = crumb.InProgress
	}
	for isProbe && s.comments < 2 || g.chance(35) {
		add(step{comment: g.text(200)})
	}
	if isProbe || from == crumb.InProgress && g.chance(45) {
		for attempt := 1; s.verdict != crumb.Approved && (attempt == 1 || s.status == crumb.Closed); attempt++ {
			s.verdict = crumb.NeedsChanges
			if s.status == crumb.Closed && g.chance(75) {
				s.verdict = crumb.Approved
			}
			intent, summary := g.line(), g.text(100)
			add(phaseStep(s, crumb.Cook, attempt, "Intent: "+intent, crumb.CookPayload{Intent: intent, FilesChanged: []string{"internal/" + s.UID[:4] + ".go"}}))
			add(phaseStep(s, crumb.Serve, attempt, fmt.Sprintf("Verdict: %s\nSummary: %s", s.verdict, summary),
				crumb.ServePayload{Verdict: s.verdict, Summary: summary, Issues: []crumb.ReviewIssue{}}))
		}
	}
	for len(s.steps)+2 < g.events {
		if g.chance(25) {
			add(step{comment: g.line()})
		} else {
			add(step{change: event.Fields{Notes: event.To(g.line())}})
		}
	}
	if s.status == crumb.Closed {
		add(step{change: event.Fields{FromStatus: from, Status: crumb.Closed, CloseReason: event.To(g.line())}})
	}
}

func phaseStep(s *story, phase crumb.Phase, attempt int, text string, payload any) step {
	return step{
		phaseText: fmt.Sprintf("PHASE: %s\nStatus: completed\n%s", phase, text),
		phase:     &event.PhaseEvent{IssueID: s.ID, IssueUID: s.UID, Phase: phase, Status: crumb.Completed, Attempt: attempt, Payload: marshal(payload)},
	}
}
