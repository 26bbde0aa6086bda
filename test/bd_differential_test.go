package test

import (
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"
)

// The differences that a run may meet. Each is named by words that docs/bd.md must have.
var (
	// bdRefusals are the shim's reasons for refusing what bd may do.
	bdRefusals = map[string]string{
		"A parent with unfinished children does not close":     `has unfinished children`,
		"an issue that waits through a parent or another edge": `still waits for`,
		"an edge or a move that would make a deadlock":         `deadlock`,
		"to delete a parent without its children":              `still has children`,
		"to claim an epic, or an issue that is not ready":      `cannot claim`,
		"to make a closed issue `blocked` or `deferred`":       `it is closed`,
		"the id of a deleted issue":                            `was deleted`,
		"a filter or an edge that names an issue that is not":  `no issue has the id "[^"]*"[^,]`,
		"an epic under another type":                           `only under an epic`,
	}
	// bdOnlyKeys are left out of the shim's JSON.
	bdOnlyKeys   = []string{"owner", "created_by", "metadata", "events_removed", "recent_activity"}
	bdAllowances = []string{"Held parents", "`conditional-blocks`", "changes all or none", "keys that `bd` leaves out", "Ties", "Deleted epics", "`updated_at`", "comment numbers"}
)

// bdIssue is what the test needs to know of an issue.
type bdIssue struct {
	ID, Status   string
	DeferUntil   *time.Time `json:"defer_until"`
	Dependencies []struct {
		To   string `json:"depends_on_id"`
		Type string
	}
}

// bdPair is one project twice: under the shim, and under the real bd.
type bdPair struct {
	t            *testing.T
	ours, theirs *project
	shim         string
	issues       map[string]bdIssue
	history      []string
	outcomes     map[string]int
}

func TestShimDoesWhatBdDoesOrRefuses(t *testing.T) {
	importNeedsBd(t)
	docs, err := os.ReadFile("../docs/bd.md")
	check(t, err)
	for _, words := range slices.Concat(slices.Collect(maps.Keys(bdRefusals)), bdOnlyKeys, bdAllowances) {
		if !strings.Contains(strings.Join(strings.Fields(string(docs)), " "), words) {
			t.Errorf("the docs do not list the difference %q", words)
		}
	}
	seeds := []string{"1", "2"}
	if chosen := os.Getenv("BD_SEEDS"); chosen != "" {
		seeds = strings.Fields(chosen)
	}
	for _, seed := range seeds {
		t.Run(seed, func(t *testing.T) {
			number, err := strconv.ParseUint(seed, 10, 64)
			check(t, err)
			script := newBdScript(number)
			pair := newBdPair(t, script.project())
			const steps = 150
			for range steps {
				pair.step(script.next(pair.issues))
			}
			pair.step(bdStep{args: append([]string{"show"}, slices.Sorted(maps.Keys(pair.issues))...)})
			t.Log(pair.outcomes)
			if pair.outcomes["the same answer"] < steps/2 {
				t.Errorf("too few commands were compared: %v", pair.outcomes)
			}
		})
	}
}

func newBdPair(t *testing.T, file string) *bdPair {
	shim, err := filepath.Abs("../scripts/bd")
	check(t, err)
	theirs, imported := importIntoBd(t, file, "t")
	if imported.status != 0 {
		t.Fatal(imported.stderr)
	}
	ours := newFolder(t)
	ours.write(importFile, file)
	ours.cr("init")
	pair := &bdPair{t: t, ours: ours.with("BD_ACTOR=ann"), theirs: theirs.with("BD_ACTOR=ann"), shim: shim, outcomes: map[string]int{}}
	pair.compareState()
	return pair
}

func (p *bdPair) fail(format string, args ...any) {
	p.t.Helper()
	p.t.Fatalf("after:\n%s\n\n%s", strings.Join(p.history, "\n"), fmt.Sprintf(format, args...))
}

func bdTry(in *project, program string, step bdStep) (answer any, complaint string, ok bool) {
	var stdout, stderr strings.Builder
	cmd := in.command(program, append([]string{"--json"}, step.args...)...)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = strings.NewReader(step.stdin), &stdout, &stderr
	err := cmd.Run()
	if json.Unmarshal([]byte(stdout.String()), &answer) != nil {
		answer = nil // a preview, which is text
	}
	// bd often reports a failure only by printing nothing.
	return answer, strings.ReplaceAll(stdout.String()+stderr.String(), `\"`, `"`), err == nil && stdout.Len() > 0
}

func (p *bdPair) step(step bdStep) {
	p.history = append(p.history, fmt.Sprintf("bd %q", step.args))
	eventually(p.t, "both will see the same day", func() bool { return time.Now().UTC().Format("15:04:05") < "23:59:15" })
	got, ourWords, weDid := bdTry(p.ours, p.shim, step)
	listed := slices.ContainsFunc(slices.Collect(maps.Values(bdRefusals)), func(pattern string) bool { return regexp.MustCompile(pattern).MatchString(ourWords) })
	if !weDid && (listed || step.several) {
		p.outcomes["a listed refusal"]++
		p.history[len(p.history)-1] += " (refused, and not given to bd)"
		p.compareState()
		return
	}
	want, theirWords, theyDid := bdTry(p.theirs, os.Getenv("BD"), step)
	switch {
	case weDid != theyDid:
		p.fail("only one refused.\nthe shim: %s\nbd: %s", ourWords, theirWords)
	case !weDid:
		p.outcomes["both refused"]++
	default:
		p.outcomes["the same answer"]++
		if step.args[0] == "ready" {
			got, want = p.alike(got, want)
		}
		if epics, isList := want.([]any); isList && step.args[0] == "epic" {
			want = slices.DeleteFunc(epics, func(epic any) bool { return strings.Contains(fmt.Sprint(epic), "status:tombstone") })
		}
		if step.tiesOn != "" {
			got, want = bdUntie(got, step.tiesOn), bdUntie(want, step.tiesOn)
		}
		if fault := bdDiff("", got, want, step.args[0] == "show"); fault != "" {
			p.fail("%s\nthe shim: %s\nbd: %s", fault, ourWords, theirWords)
		}
	}
	if step.writes {
		p.compareState()
	}
}

// compareState compares every issue, with its edges and counts, and keeps what the next steps need.
func (p *bdPair) compareState() {
	all := bdStep{args: []string{"list", "--all", "--sort", "id"}}
	got, text, _ := bdTry(p.ours, p.shim, all)
	want, _, _ := bdTry(p.theirs, os.Getenv("BD"), all)
	if fault := bdDiff("", got, want, true); fault != "" {
		p.fail("the projects differ: %s", fault)
	}
	var issues []bdIssue
	data, _ := json.Marshal(got)
	if err := json.Unmarshal(data, &issues); err != nil || len(issues) == 0 {
		p.fail("the list is %s", text)
	}
	p.issues = map[string]bdIssue{}
	for _, issue := range issues {
		p.issues[issue.ID] = issue
	}
}

// alike keeps, of two ready lists, the issues on which the two ready rules agree.
func (p *bdPair) alike(got, want any) (any, any) {
	ours, _ := got.([]any)
	theirs, _ := want.([]any)
	differs := func(item any) bool { return p.ruleDiffers(item.(map[string]any)["id"].(string), false) }
	return slices.DeleteFunc(ours, differs), slices.DeleteFunc(theirs, differs)
}

func (p *bdPair) ruleDiffers(id string, isAncestor bool) bool {
	issue := p.issues[id]
	if isAncestor && (issue.DeferUntil != nil || slices.Contains([]string{"blocked", "deferred", "closed"}, issue.Status)) {
		return true
	}
	for _, edge := range issue.Dependencies {
		far := p.issues[edge.To].Status
		if edge.Type == "parent-child" && p.ruleDiffers(edge.To, true) || edge.Type == "conditional-blocks" && far == "hooked" {
			return true
		}
	}
	return false
}

// bdUntie orders by id the neighbours in a list that have the same value of a key.
func bdUntie(list any, key string) any {
	items, _ := list.([]any)
	field := func(item any, key string) string { return fmt.Sprint(item.(map[string]any)[key]) }
	name := func(item any) string {
		return field(item, "id") + field(item, "dependency_type") + field(item, "depends_on_id") + field(item, "type")
	}
	for start, end := 0, 1; start < len(items); end++ {
		if end == len(items) || field(items[end], key) != field(items[start], key) {
			slices.SortFunc(items[start:end], func(x, y any) int {
				return strings.Compare(name(x), name(y))
			})
			start = end
		}
	}
	return items
}

// bdDiff names the first difference. Unless it is strict, the shim may have keys that bd leaves out, or at zero.
func bdDiff(path string, got, want any, strict bool) string {
	switch want := want.(type) {
	case map[string]any:
		if object, ok := got.(map[string]any); ok {
			return bdDiffObjects(path, object, want, strict)
		}
	case []any:
		if list, ok := got.([]any); ok && len(list) == len(want) {
			for i := range want {
				if fault := bdDiff(fmt.Sprint(path, "/", i), list[i], want[i], strict); fault != "" {
					return fault
				}
			}
			return ""
		}
	case float64:
		if n, ok := got.(float64); ok && math.Abs(n-want) < 0.5 {
			return "" // a lead time in hours has a fraction
		}
	default:
		ours, err := time.Parse(time.RFC3339, fmt.Sprint(got))
		theirs, theirErr := time.Parse(time.RFC3339, fmt.Sprint(want))
		if got == want || err == nil && theirErr == nil && ours.Sub(theirs).Abs() < 30*time.Minute {
			return ""
		}
	}
	return fmt.Sprintf("%s is %v, and in bd %v", path, got, want)
}

func bdDiffObjects(path string, got, want map[string]any, strict bool) string {
	keys := slices.Collect(maps.Keys(want))
	if strict {
		keys = slices.AppendSeq(keys, maps.Keys(got))
	}
	for _, key := range slices.Sorted(slices.Values(keys)) {
		ours, theirs := got[key], want[key]
		switch {
		case slices.Contains(bdOnlyKeys, key),
			key == "id" && want["author"] != nil,
			key == "parent" && bdParents(want) > 1,
			key == "updated_at", key == "created_at" && want["depends_on_id"] != nil,
			!strict && (key == "dependency_count" || key == "dependent_count") && theirs == 0.0,
			ours == nil && theirs == "":
			continue
		case key == "dependencies" || key == "dependents" || key == "unblocked":
			ours, theirs = bdUntie(ours, "priority"), bdUntie(theirs, "priority")
		case key == "labels" || key == "blocked_by" || key == "orphaned_issues":
			ours, theirs = bdSorted(ours), bdSorted(theirs)
		}
		if fault := bdDiff(fmt.Sprint(path, "(", want["id"], ")/", key), ours, theirs, strict && key == "comments"); fault != "" {
			return fault
		}
	}
	return ""
}

func bdParents(issue map[string]any) int {
	return strings.Count(fmt.Sprint(issue["dependencies"]), "parent-child")
}

func bdSorted(list any) []any {
	items, _ := list.([]any)
	return slices.SortedFunc(slices.Values(items), func(x, y any) int { return strings.Compare(x.(string), y.(string)) })
}
