package merge

import (
	"strings"

	"github.com/crumbs-tracker/crumbs/internal/event"
)

// blankID is what event.Batch.Add has in place of a line's id while it hashes the line.
const blankID = "0000000000000000"

const orderKey = `,"order":"`

func withID(l *event.Line, id string) string { return strings.Replace(l.Raw, l.ID, id, 1) }

// converted reports whether an importer wrote the line: no other writer's id is a hash of this kind.
func converted(l *event.Line) bool { return event.HashEventID(withID(l, blankID)) == l.ID }

// content is a line less its id and any order that after gave it.
func content(l *event.Line) string {
	text := withID(l, blankID)
	if i := strings.LastIndex(text, orderKey); i >= 0 && strings.Count(text[i+len(orderKey):], `"`) == 1 && !strings.HasSuffix(text, "}}") {
		return text[:i] + "}"
	}
	return text
}

// after returns the line, moved to just behind order if it would not come later by itself.
// The step is too small for an edit made in Crumbs to fall inside it.
func after(l line, order event.Time) *line {
	if l.Order <= order {
		l.Order = order + 1
		stamp, _ := l.Order.MarshalText() // it cannot fail
		l.rehash(strings.TrimSuffix(content(&l.Line), "}") + orderKey + string(stamp) + `"}`)
	}
	return &l
}

// rehash replaces the line with text, whose id is blank.
func (l *line) rehash(text string) {
	l.ID = event.HashEventID(text)
	l.Raw = strings.Replace(text, blankID, l.ID, 1)
}

// removal returns the line that removes the edge which added adds. No source says
// when it dropped an edge, so the removal comes straight after, and any later line overrules it.
func removal(added *line) *line {
	e := event.NewEdgeEvent(added.Issue, added.Link.To, added.Link.Type)
	e.Removed, e.CreatedAt = true, added.Order+1
	return lineOf(e)
}

// lineOf encodes an event that is made of what other lines held.
func lineOf(e event.Event) *line {
	var batch event.Batch
	_ = batch.Add(e) // it is no longer than they are
	return decode(e.Log(), strings.TrimSpace(string(batch[e.Log()])))
}

// headOf reads a line that is known to be whole.
func headOf(log event.Log, raw string) (h event.Head) {
	_ = new(event.Decoder).Decode(log, raw, &h)
	return h
}

func decode(log event.Log, raw string) *line {
	h := headOf(log, raw)
	return &line{h.Line, h.Issue, h.Time, h.Link}
}
