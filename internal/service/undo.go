package service

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/crumbs-tracker/crumbs/internal/event"
	"github.com/crumbs-tracker/crumbs/internal/index"
	"github.com/crumbs-tracker/crumbs/internal/service/present"
	"github.com/crumbs-tracker/crumbs/internal/store"
	"github.com/crumbs-tracker/crumbs/pkg/crumb"
	"github.com/crumbs-tracker/crumbs/pkg/rpc"
)

// An undo is a line that names the lines of a write, which replay then passes by. So it
// brings back all that no ordinary write could: a claim's token, a round, a verdict.

// Undo implements rpc.API.
func (s *Service) Undo(ctx context.Context, p *rpc.UndoParams) (crumb.LogEntry, error) {
	return write(ctx, s, p.Write, func(tx *store.Tx) error {
		w, err := findOp(tx, p.Op)
		if err != nil {
			return err
		}
		tx.Undoes = w.id
		var reversals []*reversal
		for _, lines := range w.byIssue() {
			r, err := reverse(tx, w, lines)
			if err != nil {
				return err
			} else if r != nil {
				reversals = append(reversals, r)
			}
		}
		return checkReversals(tx, w, reversals, p.Force, rpc.RoleOf(ctx))
	}, func(o *store.Outcome) (crumb.LogEntry, error) { return entryOf(o), nil })
}

// findOp returns the write with the given id or, for "", the writer's last. Passing over
// undos and what they took back makes a second undo go further back, as in an editor.
// It also passes over a write that is dated far ahead, which would be the last for ever.
func findOp(tx *store.Tx, id string) (*op, error) {
	var all ops
	all.addMemories(tx.State)
	found := latestOps(tx.State, index.Query{Scope: index.Everything}, &all, func(w *op) bool {
		return w.id == id || id == "" && w.actor == tx.Actor && w.undoes == "" && !w.undone && !w.isHeartbeat() && !w.at.Std().After(tx.Now.Add(time.Hour))
	}, 1)
	switch {
	case len(found) == 0 && id == "":
		return nil, crumb.Errorf(crumb.NotFound, "%s has made no write that is not undone", tx.Actor).WithHint("find another's op with: cr log")
	case len(found) == 0:
		return nil, crumb.Errorf(crumb.NotFound, "no write has the op %.40q", id).WithHint("find it with: cr log")
	case id == "" && found[0].at.Std().After(tx.Now):
		return nil, crumb.Errorf(crumb.Conflict, "cannot tell your last write: %s is dated later than now, so some clock is wrong", found[0].id).
			WithHint("name the write; find its op with: cr log --by @me")
	case found[0].undone:
		return nil, crumb.Errorf(crumb.Conflict, "%s has been undone already", id).WithHint("to bring it back, undo that undo; find it with: cr log")
	}
	for _, l := range found[0].lines {
		if kind := l.Line.Kind; kind == event.Import || kind == event.Erasure {
			return nil, crumb.Errorf(crumb.Refused, "cannot undo %s: an %s of %s cannot be taken back", found[0].id, kind, l.Issue.ID).
				WithHint("name another write; find its op with: cr log")
		}
	}
	return found[0], nil
}

// reversal is what an undo does to one issue.
type reversal struct {
	issue *index.Node
	// then is the issue as the undo will leave it, or nil if that deletes it.
	then *index.Past
}

// reverse drafts the undoing of a write's lines of one issue or memory.
func reverse(tx *store.Tx, w *op, lines []index.Written) (*reversal, error) {
	n := lines[0].Issue
	if n == nil {
		return nil, reverseMemory(tx, w, lines[0].Line)
	}
	undo := event.NewIssueEvent(event.Undo, n.Ref())
	own := map[*event.Line]bool{}
	for _, l := range lines {
		own[l.Line], undo.Lines = true, append(undo.Lines, l.Line.Key())
	}
	past, effect := tx.Past(n), effect{changed: map[present.Key]string{}}
	for _, l := range n.Recorded() {
		if own[l] {
			effect.takeOwn(past, l)
		} else if later := effect.takeOther(past, l); later != "" {
			return nil, laterChange(w, n.ID, later, l)
		}
	}
	if effect.created {
		return &reversal{issue: n}, nil
	}
	now := present.FactsOf(past, true)
	past.TakeBack(undo.Lines)
	// Without the write, a line that was passed over or changed nothing may come into force.
	then := present.FactsOf(past, true)
	for _, key := range slices.Concat(now.Differences(then), slices.SortedFunc(maps.Keys(effect.changed), compareKeys)) {
		if was, changed := effect.changed[key]; !changed || then.Get(key) != was {
			return nil, crumb.Errorf(crumb.Conflict, "cannot undo %s: a later write to %s would then decide its %s", w.id, n.ID, key.Field).
				WithHint("set it yourself; see its events with: cr history %s", n.ID)
		}
	}
	tx.Add(n.UID, undo)
	return &reversal{n, past}, nil
}

func compareKeys(a, b present.Key) int { return strings.Compare(a.Field, b.Field) }

// effect is what a write did to one issue.
type effect struct {
	// changed has the value that each fact had before.
	changed map[present.Key]string
	// created is set if it made the issue, course if it added a phase record or began a round, and checked if it added a phase record or a try of the gate.
	created, course, checked bool
}

// takeOwn has past take one of the write's lines.
func (e *effect) takeOwn(past *index.Past, l *event.Line) {
	existed, before := past.Exists(), present.FactsOf(past, true)
	past.Take(l)
	for _, key := range before.Differences(present.FactsOf(past, true)) {
		if _, changed := e.changed[key]; !changed {
			e.changed[key], e.course = before.Get(key), e.course || key.Field == crumb.EditPhase || key.Field == "round"
		}
	}
	e.created = e.created || !existed && past.Exists()
	e.checked = e.checked || l.Kind == event.Phase || l.Kind == event.Gate
}

// takeOther has past take any other line. If that overwrites or builds on what the write did, it names the field.
func (e *effect) takeOther(past *index.Past, l *event.Line) (field string) {
	switch {
	case len(e.changed) == 0 || l.Undone || l.Kind == event.Undo || l.Kind == event.Erasure || l.Kind == event.Renewal:
		past.Take(l)
		return ""
	case e.created:
		return l.Kind.String()
	case e.course && l.Kind == event.Phase:
		return crumb.EditPhase
	}
	wasClosed, before := past.Status == crumb.Closed, present.FactsOf(past, false)
	past.Take(l)
	// A close rests on the reviews and the tries before it.
	if e.checked && !wasClosed && past.Status == crumb.Closed {
		return "status"
	}
	for _, key := range before.Differences(present.FactsOf(past, false)) {
		if _, changed := e.changed[key]; changed {
			return key.Field
		}
	}
	return ""
}

func laterChange(w *op, id, field string, l *event.Line) error {
	body := l.Body()
	what := "changed the " + field + " of"
	if field == l.Kind.String() {
		what = "wrote to"
	}
	who, hint := cmp.Or(body.Actor, "someone"), "change it yourself, or first take that back with: cr undo "+l.Op(&body)
	if l.Kind == event.Import {
		who, hint = "an import", "change it yourself"
	}
	return crumb.Errorf(crumb.Conflict, "cannot undo %s: %s %s %s after it, at %s", w.id, who, what, id, minute(body.At)).WithHint("%s", hint)
}

// reverseMemory says again what a memory said before the line.
func reverseMemory(tx *store.Tx, w *op, l *event.Line) error {
	said := l.Memory()
	if last := tx.Memory(said.ID); last.Memory().Text != said.Text {
		return laterChange(w, said.Name(), "text", last)
	}
	before, again := memoryBefore(tx.State, l), event.NewMemoryEvent(said.ID)
	again.Key, again.Text, again.Extra, again.Removed = before.Key, before.Text, before.Extra, !before.Shown()
	tx.Add(said.ID, again)
	return nil
}
