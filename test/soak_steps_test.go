package test

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/crumbs-tracker/crumbs/pkg/crumb"
)

// lease has a claim lapse, be renewed and lapse again. Then one of two rivals takes it over, which shuts out its holder.
func (s *soak) lease(ctx context.Context, random *rand.Rand) {
	id := soakID(random)
	s.expect(random, 0, "create", "--type", "bug", "Lease", "--id", id)
	first := soakClaim(s.expect(random, 0, "--actor", "ann", "claim", id, "--lease", "100ms", "--fields", "claim"))
	asAnn := func(args ...string) []string { return append(args, "--actor", "ann", "--claim", first.Token) }
	lapsed := s.awaitLapse(random, id)
	s.expect(random, 0, asAnn("heartbeat", id)...)
	if again := s.awaitLapse(random, id); again.Token != first.Token || !again.Expired || !lapsed.Expired || !again.ExpiresAt.After(*lapsed.ExpiresAt) {
		s.t.Errorf("the claim on %s was %+v, and after a heartbeat %+v", id, lapsed, again)
		return
	}

	ways := []*project{s.eitherWay(random), s.eitherWay(random)}
	tries := raceAll(len(ways), func(i int) result {
		return ways[i].try("cr", "--actor", fmt.Sprint("rival-", i), "claim", id, "--lease", "1h", "--fields", "claim")
	})
	slices.SortFunc(tries, func(a, b result) int { return a.status - b.status })
	if tries[0].status != 0 || tries[1].status != 4 {
		s.t.Errorf("two took over %s: %+v", id, tries)
		return
	}
	s.expect(random, 4, asAnn("heartbeat", id)...)
	s.expect(random, 4, asAnn("close", id)...)
	won := soakClaim(tries[0].stdout)
	if stands := soakClaim(s.agreed("show", id)); stands.Token != won.Token || stands.Expired {
		s.t.Errorf("%+v won %s, and %+v stands", won, id, stands)
	}
	s.expect(random, 0, "close", id, "--actor", won.Actor, "--claim", won.Token)
	s.takeovers.Add(1)
	soakPause(ctx, random, 200*time.Millisecond)
}

// soakClaim returns the claim in a view, or the zero one.
func soakClaim(view string) crumb.Claim {
	var v struct{ Claim crumb.Claim }
	_ = json.Unmarshal([]byte(view), &v)
	return v.Claim
}

// awaitLapse is for any goroutine. Its limit is there only to end a test that has failed.
func (s *soak) awaitLapse(random *rand.Rand, id string) (claim crumb.Claim) {
	for deadline := time.Now().Add(time.Minute); !claim.Expired && !s.t.Failed() && time.Now().Before(deadline); {
		claim = soakClaim(s.expect(random, 0, "show", id, "--fields", "claim"))
	}
	return claim
}

const soakSecret = "hunter2-"

// erase takes a secret out of two logs. The rest of the issue must stay.
func (s *soak) erase(ctx context.Context, random *rand.Rand) {
	id, file := soakID(random), filepath.Join(s.outside, "secret")
	secret := fmt.Sprintf("%s%016x", soakSecret, random.Uint64())
	if err := os.WriteFile(file, []byte(secret), 0o600); err != nil {
		s.t.Error(err)
	}
	s.expect(random, 0, "create", "--type", "bug", "Leak", "--id", id, "--description", "Rotate "+secret)
	s.expect(random, 0, "phase", "complete", id, "serve", "--payload", `{"verdict":"needs_changes","summary":"Used `+secret+`"}`)
	// If a daemon is killed just before it answers, cr tries again and finds nothing left.
	if r := s.eitherWay(random).try("cr", "erase", "--yes", "--text-file", file); r.status != 0 && r.status != 3 {
		s.t.Errorf("erase: %+v", r)
	}
	stars := strings.Repeat("*", len(secret))
	if got := s.agreed("show", id) + s.agreed("phase", "history", id); !strings.Contains(got, "Rotate "+stars) || !strings.Contains(got, "Used "+stars) {
		s.t.Errorf("after an erasure, %s is %s", id, got)
	}
	if r := s.try("grep", "-rlF", secret, ".git/crumbs/spare"); r.stdout != "" {
		s.t.Errorf("the text of %s is still in %s", id, r.stdout)
	}
	s.erasures.Add(1)
	soakPause(ctx, random, 3*time.Second) // or no cache would last
}

const soakAgent = `if [ "$CRUMBS_PHASE" = probe ]; then echo {} >"$CRUMBS_RESULT"; else echo done >"$CRUMBS_ISSUE"; fi`

// fleet kills a cr run at one of its steps, and starts it again. Each issue must close, and land once.
func (s *soak) fleet(ctx context.Context, random *rand.Rand) {
	label := soakID(random)
	ids := []string{label + "a", label + "b", label + "c"}
	for _, id := range ids {
		s.expect(random, 0, "create", "--type", "bug", "Fleet", "--id", id, "--label", label)
	}
	args := []string{"run", "--json", "--workers", "2", "--into", "landed", "--label", label, "--", "sh", "-c", soakAgent}

	var stderr bytes.Buffer
	killed := s.eitherWay(random).command("cr", args...)
	killed.Stderr = &stderr
	stdout, err := killed.StdoutPipe()
	if err == nil {
		err = killed.Start()
	}
	if err != nil {
		s.t.Error(err)
		return
	}
	for lines, left := bufio.NewScanner(stdout), random.IntN(16); lines.Scan(); left-- {
		if left == 0 {
			_ = killed.Process.Kill() // it may have ended
		}
	}
	_ = killed.Wait() // the status says it all
	if killed.ProcessState.ExitCode() > 0 {
		s.t.Errorf("the first run of %s exited %d: %s", label, killed.ProcessState.ExitCode(), &stderr)
	}
	s.expect(random, 0, args...)

	landed := strings.Fields(s.try("git", "log", "--format=%(trailers:key=Crumbs-Issue,valueonly)", "--grep", label, "landed", "--").stdout)
	slices.Sort(landed)
	if closed := s.agreed("list", "--label", label, "--status", "closed", "--fields", "id"); !slices.Equal(landed, ids) || strings.Count(closed, label) != len(ids) {
		s.t.Errorf("of %v, %v have landed and %s are closed", ids, landed, closed)
	}
	s.runs.Add(1)
	soakPause(ctx, random, time.Second)
}
