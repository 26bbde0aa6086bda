package merge

import (
	"fmt"

	"github.com/crumbs-tracker/crumbs/internal/codec"
	"github.com/crumbs-tracker/crumbs/internal/event"
	"github.com/crumbs-tracker/crumbs/internal/foreign"
)

// after returns an import or an edge line, moved to just behind order if it would not come
// later by itself. The step is too small for an edit made in Crumbs to fall inside it.
func (d *draft) after(l *line, order event.Time) *line {
	if l.Order > order {
		return l
	}
	// The order is the last key, and not in the envelope's place: all clones must write the same bytes.
	if l.Kind == event.Edge {
		var e struct {
			event.EdgeEvent
			Order event.Time `json:"order"`
		}
		_ = codec.UnmarshalString(l.Raw, &e) // it was encoded from such an event
		e.EventID, e.Order = "", order+1
		return d.encode(&e, l)
	}
	var e struct {
		event.IssueEvent
		Order event.Time `json:"order"`
	}
	_ = codec.UnmarshalString(l.Raw, &e) // as above
	e.EventID, e.Order = "", order+1
	return d.encode(&e, l)
}

// removal returns the line that removes the edge which added adds. No source says
// when it dropped an edge, so the removal comes straight after, and any later line overrules it.
func (d *draft) removal(added *line) *line {
	e := event.NewEdgeEvent(added.Issue, added.Link.To, added.Link.Type)
	e.Removed, e.CreatedAt = true, added.Order+1
	return d.encode(e, added)
}

// encode returns an event that was made for the sake of a line. If it is too long, the draft fails.
func (d *draft) encode(e event.Event, cause *line) *line {
	h, err := foreign.Encode(e)
	if err != nil {
		d.err = fmt.Errorf("%s: cannot update %s, so nothing was imported: %w", d.Source, cause.Issue.ID, err)
		return cause
	}
	return new(lineOf(h))
}
