package service

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/crumbs-tracker/crumbs/internal/event"
	"github.com/crumbs-tracker/crumbs/internal/store"
	"github.com/crumbs-tracker/crumbs/pkg/crumb"
	"github.com/crumbs-tracker/crumbs/pkg/rpc"
)

// Memories implements rpc.API.
func (s *Service) Memories(ctx context.Context, _ *rpc.NoParams) ([]crumb.Memory, error) {
	return read(ctx, s, func(state *store.State) ([]crumb.Memory, error) { return memories(state), nil })
}

// Remember implements rpc.API. A text that is remembered already is not added again, since agents repeat themselves.
func (s *Service) Remember(ctx context.Context, p *rpc.RememberParams) (crumb.Memory, error) {
	text := strings.TrimSpace(p.Text)
	if text == "" {
		return crumb.Memory{}, crumb.Errorf(crumb.Invalid, "the memory is empty")
	}
	if excerpt(p.Key, maxKey) != p.Key || len(p.Key) > maxKey {
		return crumb.Memory{}, crumb.Errorf(crumb.Invalid, "a memory's key must be one line of at most %d bytes, with no space at either end", maxKey)
	}
	var known crumb.Memory
	return write(ctx, s, p.Write, func(tx *store.Tx) error {
		for _, m := range memories(tx.State) {
			named := p.Key != "" && event.MemoryID(m.ID) == event.MemoryID(p.Key)
			switch {
			case m.Text == text && (named || p.Key == ""):
				known = m
				return nil
			case named && rpc.RoleOf(ctx) == rpc.WorkerRole:
				return crumb.Errorf(crumb.Refused, "an agent inside cr run cannot replace the memory %s", m.ID).WithHint("add one of your own, without --key")
			}
		}
		e := event.NewMemoryEvent(cmp.Or(p.Key, event.RandomMemoryID()))
		e.Text = text
		tx.Add(e.ID, e)
		return nil
	}, func(o *store.Outcome) (crumb.Memory, error) {
		if len(o.Written) == 0 {
			return known, nil
		}
		l := o.Written[0].Line
		if before := memoryBefore(o.State, l); before.Shown() {
			warnOfEffect(ctx, o, "that replaces what "+before.Name()+" said: "+excerpt(before.Text, 200))
		}
		return memoryOf(l), nil
	})
}

const maxKey = 200

// Forget implements rpc.API. It answers with the memory as it was.
func (s *Service) Forget(ctx context.Context, p *rpc.ForgetParams) (crumb.Memory, error) {
	id := event.MemoryID(p.ID)
	return write(ctx, s, p.Write, func(tx *store.Tx) error {
		if l := tx.Memory(id); l == nil || !new(l.Memory()).Shown() {
			return crumb.Errorf(crumb.NotFound, "there is no memory %q", p.ID).WithHint("list them with: cr memories")
		}
		e := event.NewMemoryEvent(id)
		e.Removed = true
		tx.Add(id, e)
		return nil
	}, func(o *store.Outcome) (was crumb.Memory, _ error) {
		for _, l := range o.MemoryLines(id) {
			if m := memoryOf(l); m.Text != "" && event.Compare(l, o.Written[0].Line) < 0 {
				was = m
			}
		}
		return was, nil
	})
}

// memories returns those that stand, newest first.
func memories(state *store.State) []crumb.Memory {
	all := []crumb.Memory{}
	for _, id := range state.MemoryIDs() {
		if l := state.Memory(id); new(l.Memory()).Shown() {
			all = append(all, memoryOf(l))
		}
	}
	slices.SortFunc(all, func(a, b crumb.Memory) int {
		return cmp.Or(b.UpdatedAt.Compare(a.UpdatedAt), strings.Compare(a.ID, b.ID))
	})
	return all
}

func memoryOf(l *event.Line) crumb.Memory {
	said, body := l.Memory(), l.Body()
	m := crumb.Memory{ID: said.Name(), Text: said.Text, Author: body.Actor}
	if body.UpdatedAt != "" {
		m.UpdatedAt = body.At
	}
	return m
}

// memoryBefore returns what a memory said before one of its lines.
func memoryBefore(state *store.State, l *event.Line) (before event.MemoryBody) {
	for _, earlier := range state.MemoryLines(l.Memory().ID) {
		if event.Compare(earlier, l) < 0 {
			before = earlier.Memory()
		}
	}
	return before
}
