package test

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/anishathalye/porcupine"

	"github.com/crumbs-tracker/crumbs/pkg/crumb"
)

// claimState is one issue's, claimCall a command on it, and claimReply what the command said.
type (
	claimState struct {
		status       crumb.Status
		actor, token string
		lapsed       bool
	}
	claimCall  struct{ command, actor, token string }
	claimReply struct {
		refusal crumb.Kind
		state   claimState
	}
)

// A lease of 1ns has lapsed by the time that anyone looks, so the model needs no clock.
var (
	claimTakers = []string{"claim --lease 1h", "claim --lease 1ns", "claim --stale 1ns", "claim --resume"}
	claimEnders = []string{"release", "close", "update --status open"}
)

// claimStep is what a command would do if it ran alone. A new claim would get the token fresh.
func claimStep(now claimState, call claimCall, fresh string) claimReply {
	if call.token != "" && call.token != now.token {
		return claimReply{refusal: crumb.ClaimLost}
	}
	next, allowed := now, true
	switch call.command {
	case "claim --lease 1h", "claim --lease 1ns":
		next, allowed = claimState{crumb.InProgress, call.actor, fresh, call.command == "claim --lease 1ns"}, now.status == crumb.Open || now.lapsed
	case "claim --stale 1ns":
		next, allowed = claimState{crumb.InProgress, call.actor, fresh, false}, now.status != crumb.Closed
	case "claim --resume":
		own := now.actor == call.actor
		next, allowed = claimState{crumb.InProgress, call.actor, fresh, own && now.lapsed}, own || now.status == crumb.Open || now.lapsed
	case "release", "update --status open":
		next = claimState{status: crumb.Open}
	case "close":
		next = claimState{status: crumb.Closed}
	case "reopen":
		next, allowed = claimState{status: crumb.Open}, now.status != crumb.InProgress
	}
	if !allowed {
		return claimReply{refusal: crumb.Conflict}
	}
	return claimReply{state: next}
}

func claimRun(p *project, call claimCall) claimReply {
	args := slices.Concat([]string{"--json", "--actor", call.actor}, strings.Fields(call.command), []string{"t-a"})
	type view struct {
		Status crumb.Status
		Claim  *crumb.Claim
	}
	var said struct {
		view
		Closed []view
		Error  crumb.Error
	}
	r := p.with("CRUMBS_CLAIM="+call.token).try("cr", args...)
	if err := json.Unmarshal([]byte(r.stdout+r.stderr), &said); err != nil || (r.status == 4) != (said.Error.Kind != "") {
		p.t.Errorf("cr %q gave %+v", args, r)
	}
	if len(said.Closed) > 0 {
		said.view = said.Closed[0]
	}
	reply := claimReply{said.Error.Kind, claimState{status: said.Status}}
	if c := said.Claim; c != nil {
		reply.state = claimState{said.Status, c.Actor, c.Token, c.Expired}
	}
	return reply
}

// Eight workers have two names between them. Each keeps the last token of its
// name that it saw, so that several have the one that stands, and several a stale one.
func TestNoTwoWorkersEndOneClaim(t *testing.T) {
	p := newProject(t)
	p.cr("create", "--id", "t-a", "Contested")
	way, began := raceMixed(p), time.Now()
	history := slices.Concat(raceAll(8, func(client int) (operations []porcupine.Operation) {
		random, actor, token := rand.New(rand.NewPCG(2, uint64(client))), fmt.Sprint("agent-", client/4), ""
		for range 60 {
			commands := slices.Concat(claimTakers, []string{"reopen", "reopen", "show"})
			if token != "" {
				commands = slices.Concat(claimEnders, []string{"heartbeat", "claim --resume"})
			}
			call := claimCall{commands[random.IntN(len(commands))], actor, token}
			if call.command == "claim --resume" {
				call.token = "" // as after a restart
			}
			called := time.Since(began)
			reply := claimRun(way(client), call)
			operations = append(operations, porcupine.Operation{ClientId: client, Input: call, Call: int64(called), Output: reply, Return: int64(time.Since(began))})
			token = ""
			if reply.state.actor == actor {
				token = reply.state.token
			}
		}
		return operations
	})...)
	model := porcupine.Model{
		Init: func() any { return claimState{status: crumb.Open} },
		Step: func(state, input, output any) (bool, any) {
			got := output.(claimReply)
			want := claimStep(state.(claimState), input.(claimCall), got.state.token)
			if want.refusal != "" {
				return got == want, state
			}
			return got == want, want.state
		},
	}
	if !porcupine.CheckOperations(model, history) {
		t.Errorf("no order of the commands explains their replies: %+v", history)
	}
	ended, stale := map[string]bool{}, 0
	for _, o := range history {
		switch call, reply := o.Input.(claimCall), o.Output.(claimReply); {
		case reply.refusal == crumb.ClaimLost:
			stale++
		case reply.refusal == "" && slices.Contains(claimEnders, call.command):
			if ended[call.token] {
				t.Errorf("the claim %s was ended twice", call.token)
			}
			ended[call.token] = true
		}
	}
	if len(ended) == 0 || stale == 0 {
		t.Errorf("%d claims were ended and %d stale tokens refused, so the race showed nothing", len(ended), stale)
	}
}

func TestOneOfEightWorkersWithOneTokenEndsTheClaim(t *testing.T) {
	p := newProject(t)
	p.cr("create", "--id", "t-a", "Contested")
	way := raceMixed(p)
	for range 5 {
		token := ask[crumb.View](p, "claim", "t-a").Claim.Token
		refusals := raceAll(8, func(i int) crumb.Kind { return claimRun(way(i), claimCall{claimEnders[i%3], "tester", token}).refusal })
		if slices.Sort(refusals); refusals[0] != "" || refusals[1] != crumb.ClaimLost || refusals[7] != crumb.ClaimLost {
			t.Fatalf("the refusals were %q, want claim_lost for all but one", refusals)
		}
		p.cr("reopen", "t-a")
	}
}

func TestOneOfEightRacingTakeoversWins(t *testing.T) {
	p := newProject(t)
	p.cr("create", "--id", "t-a", "Abandoned")
	way := raceMixed(p)
	for range 5 {
		p.cr("claim", "t-a", "--resume", "--lease", "1ns")
		statuses := raceAll(8, func(i int) int { return way(i).try("cr", "claim", "--next").status })
		if slices.Sort(statuses); !slices.Equal(statuses, []int{0, 4, 4, 4, 4, 4, 4, 4}) {
			t.Fatalf("exit statuses %v, want one 0 and seven 4", statuses)
		}
	}
}
