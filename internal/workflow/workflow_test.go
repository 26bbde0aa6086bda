package workflow_test

import (
	"fmt"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"

	"github.com/crumbs-tracker/crumbs/internal/workflow"
	"github.com/crumbs-tracker/crumbs/pkg/crumb"
)

func parse(t *testing.T, text string) *workflow.Set {
	t.Helper()
	var document yaml.Node
	if err := yaml.Unmarshal([]byte(text), &document); err != nil {
		t.Fatal(err)
	}
	return workflow.Parse("config.yaml", document.Content[0])
}

func TestWhereRecordsLeaveAnIssue(t *testing.T) {
	steps := parse(t, `task: [{phase: plan}, {phase: vet, reviews: plan, max_attempts: 2},
		{phase: code, max_attempts: 2}, {phase: check, reviews: code}]`).For(crumb.Task, false)
	const planned = "plan vet:approved "
	for _, c := range []struct {
		records, want string
		limit         workflow.Limit
	}{
		{"", "plan 1/3 due", workflow.NoLimit},
		{"plan:started plan:started", "plan 1/3 running", workflow.NoLimit},
		{"plan:started plan:failed", "plan 2/3 due", workflow.NoLimit},
		{"plan:needs_changes", "plan 2/3 due", workflow.NoLimit},
		{"plan:skipped", "vet 1/2 due", workflow.NoLimit},
		{"plan:blocked", "plan 1/3 due", workflow.Blocked},
		{"code vet:approved tidy", "plan 1/3 due", workflow.NoLimit},
		{"plan vet vet:skipped", "vet 1/2 due", workflow.NoLimit},
		{"plan vet:blocked", "vet 1/2 due", workflow.Blocked},
		{"plan vet:needs_changes", "plan 2/3 due", workflow.NoLimit},
		{"plan vet:needs_changes plan vet:needs_changes", "plan 3/3 due", workflow.OutOfReviews},
		{"plan vet:failed vet:failed", "vet 3/3 due", workflow.OutOfAttempts},
		{planned + "code check:needs_changes", "code 2/2 due", workflow.NoLimit},
		{planned + "code check:needs_changes code:failed", "code 3/3 due", workflow.OutOfAttempts},
		{planned + "code check:needs_changes code check:needs_changes", "code 3/3 due", workflow.NoLimit},
		{planned + "code check:approved", "check 1/3 done", workflow.NoLimit},
		{planned + "code check:approved code:started", "code 1/2 running", workflow.NoLimit},
		{planned + "code check:approved plan", "vet 1/2 due", workflow.NoLimit},
	} {
		course, limit := steps.Start(), workflow.NoLimit
		for word := range strings.FieldsSeq(c.records) {
			phase, outcome, _ := strings.Cut(word, ":")
			record := workflow.Record{Phase: crumb.Phase(phase), Status: crumb.Completed, Verdict: crumb.Verdict(outcome)}
			if outcome == "started" || outcome == "failed" {
				record.Status, record.Verdict = crumb.PhaseStatus(outcome), ""
			}
			limit = course.Take(record)
		}
		p := course.Position()
		if got := fmt.Sprintf("%s %d/%d %s", p.Phase, p.Attempt, p.MaxAttempts, p.State); got != c.want || limit != c.limit {
			t.Errorf("%q gave %s and the limit %d, want %s and %d", c.records, got, limit, c.want, c.limit)
		}
	}
}

func TestWhichWorkflowAnIssueHas(t *testing.T) {
	set := parse(t, "Task: &shared [{phase: Cook}]\nchore: *shared\nbug: [{phase: reproduce}]\nfeature: [{phase: plate}]")
	for _, c := range []struct {
		issueType crumb.Type
		children  bool
		want      string
	}{
		{crumb.Task, false, "cook"},
		{crumb.Chore, false, "cook"},
		{crumb.Bug, false, "reproduce"},
		{"spike", false, "cook"},
		{crumb.Feature, false, "cook"},
		{crumb.Feature, true, "plate"},
		{crumb.Epic, true, ""},
		{crumb.Task, true, ""},
	} {
		if got := set.For(c.issueType, c.children).String(); got != c.want {
			t.Errorf("%s, with children %v, has %q, want %q", c.issueType, c.children, got, c.want)
		}
	}
}

func TestAFaultIsNamedByLine(t *testing.T) {
	const cook = "task:\n- phase: cook\n"
	for text, want := range map[string]string{
		"[]":                               "1: workflows takes keys",
		"tasks: [{phase: cook}]":           `1: the workflow "tasks" is not one of`,
		"task:":                            "1: the task workflow takes a list",
		"task:\n- cook":                    "2: a phase takes keys",
		"task:\n- phase: two words":        "2: a phase cannot be named",
		"task:\n- phase: Probe":            "2: a phase cannot be named",
		cook + "TASK: [{phase: x}]":        `3: workflows has "task" twice`,
		cook + "- run: make":               "3: this entry of the task workflow names no phase",
		cook + "- phase: COOK":             "3: the phase cook comes twice",
		cook + "  phase: serve":            `3: a phase has "phase" twice`,
		cook + "  max-attempts: 2":         `3: the key "max-attempts" is not one of`,
		cook + "  max_attempts: 0":         "3: max_attempts",
		cook + "  max_attempts: three":     "3: max_attempts",
		cook + "  reviews: cook":           "3: reviews names",
		cook + "  timeout: 10":             "3: timeout",
		cook + "  run: [make, test]":       "3: run takes one value",
		cook + "  prompt:":                 "3: prompt takes one value",
		cook + "  prompt: ../elsewhere.md": "3: the prompt",
	} {
		set := parse(t, text)
		if set.Fault == nil || !strings.HasPrefix(set.Fault.Error(), "config.yaml:"+want) || set.All != nil {
			t.Errorf("%q gave %v and %v, want only the fault %s", text, set.All, set.Fault, want)
		}
	}
}
