package test

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/anishathalye/porcupine"

	"github.com/crumbs-tracker/crumbs/pkg/crumb"
)

// raceAll runs n jobs that all start at the same moment, and returns what each gave.
func raceAll[T any](n int, job func(i int) T) []T {
	results, start := make([]T, n), make(chan struct{})
	var wg sync.WaitGroup
	for i := range n {
		wg.Go(func() { <-start; results[i] = job(i) })
	}
	close(start)
	wg.Wait()
	return results
}

// raceMixed returns the project as the i-th racer sees it: every other one goes through the daemon.
func raceMixed(p *project) func(i int) *project {
	ways := []*project{p.direct(), p.withDaemon()}
	return func(i int) *project { return ways[i%2] }
}

func TestOneOfEightRacingClaimersWins(t *testing.T) {
	for name, actor := range map[string]func(int) string{
		"one name":    func(int) string { return "agent" },
		"eight names": func(i int) string { return fmt.Sprint("agent-", i) },
	} {
		for mode, pick := range map[string]func(int) int{
			"direct": func(int) int { return 0 }, "daemon": func(int) int { return 1 }, "mixed": func(i int) int { return i },
		} {
			t.Run(name+"/"+mode, func(t *testing.T) {
				p := newProject(t)
				way := raceMixed(p)
				for range 3 {
					id := ask[crumb.View](p, "create", "Contested").ID
					statuses := raceAll(8, func(i int) int { return way(pick(i)).try("cr", "--actor", actor(i), "claim", id).status })
					if !slices.Equal(slices.Sorted(slices.Values(statuses)), []int{0, 4, 4, 4, 4, 4, 4, 4}) {
						t.Fatalf("exit statuses %v, want one 0 and seven 4", statuses)
					}
					if got, want := *ask[crumb.View](p, "show", id).Assignee, actor(slices.Index(statuses, 0)); got != want {
						t.Errorf("%s holds the issue, but %s was told that it won", got, want)
					}
				}
			})
		}
	}
}

func TestRacingWorkersShareOutTheQueue(t *testing.T) {
	p := newProject(t)
	way := raceMixed(p)
	for range 24 {
		p.cr("create", "Work")
	}
	want := p.ids("list", "--sort", "id")
	got := slices.Concat(raceAll(8, func(i int) (mine []string) {
		for {
			r := way(i).try("cr", "claim", "--next")
			if r.status != 0 {
				if r.status != 4 {
					t.Errorf("claim --next exited %d: %s", r.status, r.stderr)
				}
				return mine
			}
			mine = append(mine, strings.Fields(r.stdout)[0])
		}
	})...)
	slices.Sort(got)
	slices.Sort(want)
	if !slices.Equal(got, want) {
		t.Errorf("claimed %v, want each of %v once", got, want)
	}
}

func TestParallelCreatesUnderOneParentGetDistinctIDs(t *testing.T) {
	p := newProject(t)
	p.cr("create", "--id", "t-e", "--type", "epic", "Parent")
	way := raceMixed(p)
	results := raceAll(200, func(i int) result { return way(i).try("cr", "create", "--parent", "t-e", fmt.Sprint("Child ", i)) })
	titles := map[string]string{}
	for _, child := range ask[[]crumb.View](p, "children", "t-e") {
		titles[child.ID] = child.Title
	}
	for i, r := range results {
		if id, _, _ := strings.Cut(r.stdout, "\t"); r.status != 0 || titles[id] != fmt.Sprint("Child ", i) {
			t.Errorf("create %d exited %d with the id %q, whose title is %q: %s", i, r.status, id, titles[id], r.stderr)
		}
		if id := fmt.Sprint("t-e.", i+1); titles[id] == "" {
			t.Errorf("the numbers have a gap at %s", id)
		}
	}
	if len(titles) != len(results) {
		t.Errorf("%d children, want %d", len(titles), len(results))
	}
}

// raceIssue is the state of one issue, raceCall a command on it, and raceReply what the command said.
type (
	raceIssue struct {
		Status   crumb.Status `json:"status"`
		Assignee string       `json:"assignee"`
	}
	raceCall  struct{ verb, id, actor string }
	raceReply struct {
		status int
		issue  raceIssue
	}
)

// raceStep is what the commands would do if they ran one at a time.
func raceStep(now raceIssue, call raceCall) (next raceIssue, allowed bool) {
	switch call.verb {
	case "claim":
		return raceIssue{crumb.InProgress, call.actor}, now.Status == crumb.Open
	case "release":
		return raceIssue{Status: crumb.Open}, now.Status == crumb.Open || now == raceIssue{crumb.InProgress, call.actor}
	case "reopen":
		return raceIssue{Status: crumb.Open}, now.Status != crumb.InProgress
	case "update":
		return raceIssue{crumb.Closed, now.Assignee}, now == raceIssue{crumb.InProgress, call.actor}
	default:
		return now, true
	}
}

func TestConcurrentCommandsAreLinearizable(t *testing.T) {
	p := newProject(t)
	ids := []string{"t-a", "t-b"}
	for _, id := range ids {
		p.cr("create", "--id", id, "Contested")
	}
	way, began := raceMixed(p), time.Now()
	history := slices.Concat(raceAll(8, func(client int) (operations []porcupine.Operation) {
		random := rand.New(rand.NewPCG(1, uint64(client)))
		for range 30 {
			call := raceCall{[]string{"claim", "claim", "release", "reopen", "update", "show"}[random.IntN(6)], ids[random.IntN(2)], fmt.Sprint("agent-", client)}
			args := []string{"--actor", call.actor, call.verb, call.id, "--fields", "status,assignee"}
			if call.verb == "update" {
				args = append(args, "--if-status", "in_progress", "--status", "closed")
			}
			called := time.Since(began)
			r := way(client).try("cr", args...)
			reply := raceReply{status: r.status}
			_ = json.Unmarshal([]byte(r.stdout), &reply.issue) // a refusal prints none
			operations = append(operations, porcupine.Operation{
				ClientId: client, Input: call, Call: int64(called), Output: reply, Return: int64(time.Since(began)),
			})
		}
		return operations
	})...)
	model := porcupine.Model{
		Partition: func(all []porcupine.Operation) (parts [][]porcupine.Operation) {
			for _, id := range ids {
				parts = append(parts, slices.DeleteFunc(slices.Clone(all), func(o porcupine.Operation) bool { return o.Input.(raceCall).id != id }))
			}
			return parts
		},
		Init: func() any { return raceIssue{Status: crumb.Open} },
		Step: func(state, input, output any) (bool, any) {
			if next, allowed := raceStep(state.(raceIssue), input.(raceCall)); allowed {
				return output == raceReply{0, next}, next
			}
			return output == raceReply{status: 4}, state
		},
	}
	if !porcupine.CheckOperations(model, history) {
		t.Errorf("no order of the commands explains their replies: %+v", history)
	}
}

// Each edge is harmless alone, so only the lock can keep the pair out.
func TestRacingEdgesCannotMakeADeadlock(t *testing.T) {
	p := newProject(t)
	way := raceMixed(p)
	for range 5 {
		pair := []string{ask[crumb.View](p, "create", "A").ID, ask[crumb.View](p, "create", "B").ID}
		statuses := raceAll(2, func(i int) int { return way(i).try("cr", "dep", "add", pair[i], pair[1-i]).status })
		slices.Sort(statuses)
		if !slices.Equal(statuses, []int{0, 1}) {
			t.Errorf("exit statuses %v, want one edge added and one refused", statuses)
		}
	}
}
