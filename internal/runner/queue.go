package runner

import (
	"context"
	"slices"
	"sync"
)

// queue orders the commits that are being checked. Each stands on the one ahead of it, so
// their checks run side by side, and a result counts only once all beneath it has landed.
type queue struct {
	mu      sync.Mutex
	tickets []*ticket
}

// ticket is a place in the queue.
type ticket struct {
	base, commit commit
	// ahead is the ticket that base came from, or nil if it came from the branch.
	ahead *ticket
	// left is closed when the ticket leaves the queue, and landed then says how.
	left   chan struct{}
	landed bool
	// cancel ends its check.
	cancel context.CancelFunc
}

// join makes a commit on the end of the queue. If build gives none, the ticket takes no place, and only says what was ahead.
func (q *queue) join(cancel context.CancelFunc, tip func() (commit, error), build func(base commit) (commit, error)) (t *ticket, err error) {
	q.mu.Lock()
	defer q.mu.Unlock()
	t = &ticket{left: make(chan struct{}), cancel: cancel}
	if len(q.tickets) > 0 {
		t.ahead = q.tickets[len(q.tickets)-1]
		t.base = t.ahead.commit
	} else {
		t.base, err = tip()
	}
	if err == nil {
		t.commit, err = build(t.base)
	}
	if err == nil && t.commit.id != "" {
		q.tickets = append(q.tickets, t)
	}
	return t, err
}

// counts waits until all beneath the ticket has landed, or has not.
func (t *ticket) counts(ctx context.Context) (bool, error) {
	if t.ahead == nil {
		return true, nil
	}
	select {
	case <-t.ahead.left:
		return t.ahead.landed, nil
	case <-ctx.Done():
		return false, context.Cause(ctx)
	}
}

// leave takes a ticket out, if it is still in. Unless it has landed, all those behind it go too.
func (q *queue) leave(t *ticket, landed bool) {
	q.mu.Lock()
	defer q.mu.Unlock()
	at := slices.Index(q.tickets, t)
	if at < 0 {
		return
	}
	end := len(q.tickets)
	if landed {
		end = at + 1
	}
	t.landed = landed
	for _, gone := range q.tickets[at:end] {
		gone.cancel()
		close(gone.left)
	}
	q.tickets = slices.Delete(q.tickets, at, end)
}
