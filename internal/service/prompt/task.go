// Package prompt words the task of one phase for an agent that knows nothing else.
//
// An issue's text is data here: it is never read as a template, and it is
// quoted wherever the prompt gives a command line.
package prompt

import (
	"cmp"
	"reflect"
	"slices"
	"strings"

	"github.com/crumbs-tracker/crumbs/internal/codec"
	"github.com/crumbs-tracker/crumbs/internal/event"
	"github.com/crumbs-tracker/crumbs/internal/index"
	"github.com/crumbs-tracker/crumbs/internal/service/present"
	"github.com/crumbs-tracker/crumbs/pkg/crumb"
)

const (
	// The issue's own text is given whole. What surrounds it is bounded, so that a long history cannot crowd it out.
	maxNeighbours = 12
	maxComments   = 20
	maxGoal       = 2000
	maxComment    = 4000
	maxMemories   = 12000
)

// Task is what a template is given. docs/workflows.md lists its fields for users.
type Task struct {
	Issue crumb.Detail
	Phase crumb.Phase
	// Reviews is the phase under review, or "".
	Reviews              crumb.Phase
	Attempt, MaxAttempts int
	// Resumed is set if the phase was started and never ended.
	Resumed bool
	// Later is set if another phase comes before this one in the workflow.
	Later bool
	// Goals are the ancestors, outermost first. Finished are the closed children, and the blockers that have closed.
	Goals, Finished []Neighbour
	// Reports are what this round's phases said.
	Reports []Report
	// Review is the last one, if it asked for changes or said blocked.
	Review *crumb.LastVerdict
	// Failure is why the last try came to nothing, if it did.
	Failure  string
	Comments []crumb.Comment
	// Omitted counts the finished issues and the comments that were left out.
	Omitted int
	// Memories are the notes for the whole project, newest first, and MoreMemories counts those left out.
	Memories     []crumb.Memory
	MoreMemories int
	// Ahead are the phases still to come, reviews aside.
	Ahead []crumb.Phase
	// Run is set inside cr run.
	Run *crumb.Worktree
}

// Neighbour is another issue that bears on the task.
type Neighbour struct {
	ID, Title string
	Type      crumb.Type
	// Text is an ancestor's goal, or what a finished issue left behind.
	Text string
}

// Report is the gist of a phase that completed.
type Report struct {
	Phase crumb.Phase
	Text  string
}

// Gather returns the task of the phase that is due.
func Gather(n *index.Node, position crumb.Position, step crumb.Step, issue crumb.Detail) *Task {
	records := n.RoundRecords()
	t := &Task{
		Issue: issue, Phase: step.Phase, Reviews: step.Reviews,
		Attempt: position.Attempt, MaxAttempts: position.MaxAttempts, Resumed: position.State == crumb.PhaseRunning,
		// A workflow takes no record out of turn, so a round begins with its first phase.
		Later:   issue.Workflow != nil && len(records) > 0 && records[0].Phase() != step.Phase,
		Reports: reports(records), Failure: lastFailure(n),
	}
	ancestors := n.Ancestors()
	for _, above := range slices.Backward(ancestors[:min(len(ancestors), maxNeighbours)]) {
		t.Goals = append(t.Goals, Neighbour{above.ID, above.Title, above.Type, goal(above)})
	}
	finished := finishedBefore(n, ancestors)
	for _, done := range finished[:min(len(finished), maxNeighbours)] {
		t.Finished = append(t.Finished, Neighbour{done.ID, done.Title, done.Type, leftBehind(done)})
	}
	if review := present.LastVerdict(n); review != nil && review.Verdict != crumb.Approved {
		t.Review = review
	}
	for _, c := range issue.Comments[max(0, len(issue.Comments)-maxComments):] {
		c.Text = cut(c.Text, maxComment)
		t.Comments = append(t.Comments, c)
	}
	t.Omitted = len(finished) - len(t.Finished) + len(issue.Comments) - len(t.Comments)
	return t
}

// Recall adds the memories that there is room for.
func (t *Task) Recall(all []crumb.Memory) {
	room := maxMemories
	for _, m := range all {
		m.Text = cut(m.Text, maxComment)
		if size := len(m.ID) + len(m.Text); size <= room {
			t.Memories, room = append(t.Memories, m), room-size
		}
	}
	t.MoreMemories = len(all) - len(t.Memories)
}

// Sample returns a task with something in every field, to try a template on.
func Sample(step crumb.Step) *Task {
	t := &Task{
		Phase: step.Phase, Reviews: step.Reviews, Attempt: 1, MaxAttempts: 1, Resumed: true, Failure: "-",
		Goals: make([]Neighbour, 1), Finished: make([]Neighbour, 1), Reports: make([]Report, 1), Comments: make([]crumb.Comment, 1),
		Memories: make([]crumb.Memory, 1),
		Review:   &crumb.LastVerdict{ServePayload: crumb.ServePayload{Issues: make([]crumb.ReviewIssue, 1)}},
	}
	for field, value := range reflect.ValueOf(&t.Issue.View).Elem().Fields() {
		if field.Type.Kind() == reflect.Pointer {
			value.Set(reflect.New(field.Type.Elem()))
		}
	}
	t.Issue.LastGate, t.Issue.LastFailure, t.Run = new(crumb.GateRun), new(crumb.PhaseFailure), new(crumb.Worktree)
	return t
}

// finishedBefore returns the closed issues that n, or an ancestor, waited for, and its closed children.
func finishedBefore(n *index.Node, ancestors []*index.Node) (finished []*index.Node) {
	seen := map[*index.Node]bool{}
	add := func(done *index.Node) {
		if done.Status == crumb.Closed && !seen[done] {
			seen[done], finished = true, append(finished, done)
		}
	}
	for _, child := range n.Children() {
		add(child)
	}
	for _, waiter := range append([]*index.Node{n}, ancestors...) {
		for _, e := range waiter.Edges() {
			if e.Type.CanWait() {
				add(e.To)
			}
		}
	}
	return finished
}

func goal(n *index.Node) string {
	var parts []string
	text := n.Text()
	for _, part := range []*string{text.UserStory, text.Description} {
		if part != nil && *part != "" {
			parts = append(parts, strings.TrimSpace(*part))
		}
	}
	if len(text.AcceptanceCriteria) > 0 {
		parts = append(parts, "It is done when:\n"+crumb.Bullets(text.AcceptanceCriteria))
	}
	return cut(strings.Join(parts, "\n\n"), maxGoal)
}

func leftBehind(n *index.Node) string {
	var parts []string
	if n.Resolution() != crumb.Done {
		parts = append(parts, "It was not done ("+string(n.Resolution())+").")
	}
	if n.CloseReason != "" {
		parts = append(parts, n.CloseReason)
	}
	for _, report := range reports(n.RoundRecords()) {
		parts = append(parts, report.Text)
	}
	if comments := n.LinesOf(event.Comment); len(comments) > 0 {
		parts = append(parts, "Last comment: "+comments[len(comments)-1].Body().Text)
	}
	return cut(strings.Join(parts, "\n"), maxGoal)
}

// reports returns what each phase that is no review said when it first and last completed:
// the report of a rework tends to name only the fix.
func reports(records []*event.Line) (all []Report) {
	first := map[crumb.Phase]string{}
	for _, l := range records {
		if l.PhaseStatus() != crumb.Completed || l.IsReview() {
			continue
		}
		var payload struct {
			Summary string `json:"summary"`
			crumb.CookPayload
			crumb.TidyPayload
		}
		_ = codec.Unmarshal(l.Body().Payload, &payload) // as far as it has these keys
		parts := []string{payload.Summary, payload.Intent, payload.Approach}
		if len(payload.FilesChanged) > 0 {
			parts = append(parts, "Files: "+strings.Join(payload.FilesChanged, ", "))
		}
		if payload.CommitSHA != "" {
			parts = append(parts, "Commit: "+payload.CommitSHA)
		}
		parts = slices.DeleteFunc(parts, func(part string) bool { return part == "" })
		phase, text := l.Phase(), cut(strings.Join(parts, "\n"), maxGoal)
		if text == "" {
			continue
		}
		first[phase] = cmp.Or(first[phase], text)
		if text != first[phase] {
			text = cut(first[phase], maxGoal/2) + "\nAfter rework: " + cut(text, maxGoal/2)
		}
		all = append(slices.DeleteFunc(all, func(r Report) bool { return r.Phase == phase }), Report{phase, text})
	}
	return all
}

// lastFailure returns the reason of the last failed phase or release, unless a phase has completed since.
func lastFailure(n *index.Node) string {
	ended := n.LastEndedPhase()
	for _, l := range slices.Backward(n.LinesOf(event.Mutation)) {
		if ended != nil && event.Compare(l, ended) < 0 {
			break
		}
		if body := l.Body(); !l.PassedOver && body.Reason != "" && body.Stuck != string(crumb.StuckOnReview) {
			return "It was given up: " + cut(body.Reason, maxComment)
		}
	}
	if ended == nil || ended.PhaseStatus() != crumb.Failed {
		return ""
	}
	return "The " + string(ended.Phase()) + " phase failed: " + cut(cmp.Or(ended.Body().Reason, ended.Review().Summary, "no reason was given."), maxComment)
}

func cut(text string, limit int) string {
	if len(text) <= limit {
		return strings.TrimSpace(text)
	}
	return strings.ToValidUTF8(text[:limit], "") + " […]"
}
