package store

import (
	"context"
	"errors"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/crumbs-tracker/crumbs/internal/event"
	"github.com/crumbs-tracker/crumbs/internal/index"
	"github.com/crumbs-tracker/crumbs/pkg/crumb"
)

// feedBudget bounds the changes kept for subscribers, counted in ids and changes alike.
const feedBudget = 50_000

// ErrFellBehind means that changes were forgotten before the subscriber took them.
var ErrFellBehind = errors.New("the subscriber fell too far behind")

// feed keeps the recent changes once, for all subscribers. Each reads at its
// own pace, so a slow one costs no memory and delays nobody.
type feed struct {
	run string

	mu sync.Mutex
	// changes[i] has the number first+i+1.
	changes []crumb.Change
	first   uint64
	weight  int
	grown   chan struct{}
}

func (f *feed) cursor(number uint64) string { return f.run + ":" + strconv.FormatUint(number, 10) }

func (f *feed) add(delta index.Delta) {
	ids, ready := index.IDs(delta.Changed), index.IDs(delta.BecameReady)
	slices.Sort(ids)
	slices.Sort(ready)
	f.mu.Lock()
	defer f.mu.Unlock()
	for f.weight += 1 + len(ids); f.weight > feedBudget && len(f.changes) > 0; f.first++ {
		f.weight -= 1 + len(f.changes[0].IDs)
		f.changes[0], f.changes = crumb.Change{}, f.changes[1:]
	}
	f.changes = append(f.changes, crumb.Change{Cursor: f.cursor(f.first + uint64(len(f.changes)) + 1), IDs: ids, BecameReady: ready})
	close(f.grown)
	f.grown = make(chan struct{})
}

func (s *Store) publish(delta index.Delta) {
	if s.pending != nil {
		s.pending.BecameReady = append(s.pending.BecameReady, delta.BecameReady...)
		s.pending.BecameCloseable = append(s.pending.BecameCloseable, delta.BecameCloseable...)
	}
	if s.feed != nil && len(delta.Changed) > 0 {
		s.feed.add(delta)
	}
}

// Subscription is one reader's place in the stream of changes.
type Subscription struct {
	// Cursor is where it began. Reset is true if that is not where it was asked to.
	Cursor string
	Reset  bool

	feed *feed
	at   uint64
}

// Subscribe returns the changes after the cursor since, or from now on if that is "".
func (s *Store) Subscribe(since string) (*Subscription, error) {
	s.LeaveCache()
	if err := s.Read(func(*State) error { return nil }); err != nil {
		return nil, err
	}
	s.mu.Lock()
	if s.feed == nil {
		s.feed = &feed{run: event.RandomID()[:8], grown: make(chan struct{})}
	}
	f := s.feed
	s.mu.Unlock()
	s.Watch()

	f.mu.Lock()
	defer f.mu.Unlock()
	sub := &Subscription{feed: f, at: f.first + uint64(len(f.changes)), Reset: since != ""}
	if digits, ok := strings.CutPrefix(since, f.run+":"); ok {
		if number, err := strconv.ParseUint(digits, 10, 64); err == nil && number >= f.first && number <= sub.at {
			sub.at, sub.Reset = number, false
		}
	}
	sub.Cursor = f.cursor(sub.at)
	return sub, nil
}

// Next waits for the next change.
func (sub *Subscription) Next(ctx context.Context) (crumb.Change, error) {
	for {
		change, grown, err := sub.take()
		if grown == nil {
			return change, err
		}
		select {
		case <-grown:
		case <-ctx.Done():
			return change, context.Cause(ctx)
		}
	}
}

// take returns the next change, or else a channel to wait on.
func (sub *Subscription) take() (crumb.Change, <-chan struct{}, error) {
	f := sub.feed
	f.mu.Lock()
	defer f.mu.Unlock()
	if sub.at < f.first {
		return crumb.Change{}, nil, ErrFellBehind
	}
	if sub.at-f.first == uint64(len(f.changes)) {
		return crumb.Change{}, f.grown, nil
	}
	sub.at++
	return f.changes[sub.at-f.first-1], nil, nil
}

// withOtherWorkflow adds to the changed issues those whose workflow an edit of the config has changed.
func (s *Store) withOtherWorkflow(changed []*index.Node) []*index.Node {
	if reflect.DeepEqual(s.flows.All, s.state.Workflows.All) {
		return changed
	}
	known := map[*index.Node]bool{}
	for _, n := range changed {
		known[n] = true
	}
	for n := range s.state.All() {
		_, children := n.Progress()
		if !slices.Equal(s.flows.For(n.Type, children > 0), s.state.Workflows.For(n.Type, children > 0)) && !known[n] {
			changed = append(changed, n)
		}
	}
	return changed
}
