package runner

import (
	"context"
	"errors"
	"testing"
)

// queued joins a commit whose id is its base's and then name, and returns the context of its check.
func queued(t *testing.T, q *queue, name string) (*ticket, context.Context) {
	t.Helper()
	ctx, cancel := context.WithCancel(t.Context())
	joined, err := q.join(cancel, func() (commit, error) { return commit{id: "tip"}, nil }, func(base commit) (commit, error) {
		if name == "" {
			return commit{}, nil
		}
		return commit{id: base.id + " " + name}, nil
	})
	if err != nil {
		t.Fatal(err)
	}
	return joined, ctx
}

func wantCounts(t *testing.T, joined *ticket, want bool) {
	t.Helper()
	if got, err := joined.counts(t.Context()); got != want || err != nil {
		t.Errorf("the result of %q counts: %v, %v; want %v", joined.commit.id, got, err, want)
	}
}

func TestAResultCountsOnceAllBeneathItHasLanded(t *testing.T) {
	var q queue
	a, _ := queued(t, &q, "a")
	b, checking := queued(t, &q, "b")
	wantCounts(t, a, true)
	ended, cancel := context.WithCancel(t.Context())
	cancel()
	if counts, err := b.counts(ended); counts || !errors.Is(err, context.Canceled) {
		t.Errorf("b did not wait for a: %v, %v", counts, err)
	}
	q.leave(a, true)
	q.leave(a, false) // as each does at its end
	wantCounts(t, b, true)
	if c, _ := queued(t, &q, "c"); c.commit.id != "tip a b c" || checking.Err() != nil {
		t.Errorf("the next commit is %q, and the check of b has ended with %v", c.commit.id, checking.Err())
	}
}

func TestAFailureTakesOutOnlyThoseBehindIt(t *testing.T) {
	var q queue
	_, ahead := queued(t, &q, "a")
	b, _ := queued(t, &q, "b")
	c, behind := queued(t, &q, "c")
	d, _ := queued(t, &q, "d")
	q.leave(b, false)
	wantCounts(t, c, false)
	wantCounts(t, d, false)
	if ahead.Err() != nil || behind.Err() == nil {
		t.Errorf("the check ahead has ended with %v, and the one behind with %v", ahead.Err(), behind.Err())
	}
	queued(t, &q, "d")
	q.leave(c, false)
	if again, _ := queued(t, &q, "c"); again.commit.id != "tip a d c" {
		t.Errorf("the next commit is %q", again.commit.id)
	}
}

func TestAConflictTakesNoPlaceAndCountsOnlyIfItsCauseLands(t *testing.T) {
	for _, lands := range []bool{true, false} {
		var q queue
		a, _ := queued(t, &q, "a")
		conflict, _ := queued(t, &q, "")
		if b, _ := queued(t, &q, "b"); b.ahead != a {
			t.Errorf("b stands on %q", b.base.id)
		}
		q.leave(a, lands)
		wantCounts(t, conflict, lands)
	}
}
