package render

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/crumbs-tracker/crumbs/pkg/crumb"
)

// Log prints one write a line, on a terminal under a heading for each day.
func (p *Printer) Log(entries []crumb.LogEntry) {
	if len(entries) == 0 {
		p.Note("No writes.")
	}
	var (
		rows []row
		last string
	)
	for i := range entries {
		e := &entries[i]
		if !p.Terminal {
			ids := make([]string, len(e.Issues))
			for i, issue := range e.Issues {
				ids[i] = issue.ID
			}
			p.Fields(e.Op, p.when(e.At), e.Actor, strings.Join(ids, ","), p.tell(e))
			continue
		}
		at := e.At.In(p.now.Location())
		r := row{cells: []cell{{yellow.of(e.Op)}, {dim.of(at.Format("15:04"))}, {magenta.of(e.Actor)}, {cyan.of(e.Issues[0].ID)}}, text: plain.of(snippet(p.tell(e), 240)), whole: true}
		if more := len(e.Issues) - 1; more > 0 {
			r.cells[3] = append(r.cells[3], dim.f(" +%d", more))
		} else {
			r.aside = dim.of(e.Issues[0].Title)
		}
		if e.Undone {
			r.text.style = dim
		}
		if day := p.day(at); day != last {
			// Each day has columns of its own, so that a long name last year does not squeeze today.
			p.table("", rows)
			if last != "" {
				p.line()
			}
			p.line(bold.of(day))
			rows, last = nil, day
		}
		rows = append(rows, r)
	}
	p.table("", rows)
}

func (p *Printer) day(t time.Time) string {
	switch t.Format(time.DateOnly) {
	case p.now.Format(time.DateOnly):
		return "Today"
	case p.now.AddDate(0, 0, -1).Format(time.DateOnly):
		return "Yesterday"
	}
	return t.Format("Monday 2 January 2006")
}

// alike is some issues to which a write did the same.
type alike struct {
	ids   []string
	edits []string
}

// group gathers the edits that were made to the same issues. Those made to all come first, with no ids.
func (p *Printer) group(issues []crumb.Edited) (groups []alike) {
	var edits []string
	idsOf := map[string][]string{}
	for _, issue := range issues {
		for _, change := range issue.Changes {
			edit := p.edit(change)
			if idsOf[edit] == nil {
				edits = append(edits, edit)
			}
			idsOf[edit] = append(idsOf[edit], issue.ID)
		}
	}
	groups, place := []alike{{}}, map[string]int{"": 0}
	for _, edit := range edits {
		ids := slices.Compact(idsOf[edit])
		if len(ids) == len(issues) {
			ids = nil
		}
		key := strings.Join(ids, " ")
		if _, known := place[key]; !known {
			place[key], groups = len(groups), append(groups, alike{ids: ids})
		}
		groups[place[key]].edits = append(groups[place[key]].edits, edit)
	}
	if edits == nil {
		groups[0].edits = []string{"no change"}
	}
	return slices.DeleteFunc(groups, func(g alike) bool { return g.edits == nil })
}

// tell gives all that a write did, as one line.
func (p *Printer) tell(e *crumb.LogEntry) string {
	groups := p.group(e.Issues)
	parts := make([]string, len(groups))
	for i, g := range groups {
		parts[i] = strings.Join(g.edits, ", ")
		if g.ids != nil {
			parts[i] = fewIDs(g.ids) + ": " + parts[i]
		}
	}
	text := strings.Join(parts, "; ")
	if e.Undoes != "" {
		text = "undo of " + e.Undoes + ": " + text
	}
	if e.Undone {
		text = "(undone) " + text
	}
	return text
}

func fewIDs(ids []string) string {
	if len(ids) > 3 {
		return Count(len(ids), "issue")
	}
	return strings.Join(ids, " ")
}

func (p *Printer) edit(e crumb.Edit) string {
	switch e.Field {
	case crumb.EditIssue:
		return e.New
	case "status":
		return strings.NewReplacer("tombstone", "deleted").Replace(e.Old + " → " + e.New)
	case "claim":
		return "claim taken up under a new token"
	case "close_reason":
		if e.Old == "" {
			return "reason " + p.value(e.Field, e.New)
		}
	case "round":
		return "round " + e.New
	case crumb.EditLabel, crumb.EditDependency:
		name := cmp.Or(e.New, e.Old)
		if e.Field == crumb.EditLabel {
			name = "#" + name
		} else if id, blocks := strings.CutPrefix(name, string(crumb.Blocks)+" "); blocks {
			name = "depends on " + id // "blocks" would be read the wrong way round
		}
		if e.New == "" {
			return "-" + name
		}
		return "+" + name
	case crumb.EditMemory:
		if e.Old == "" {
			return "remembered: " + snippet(e.New, 120)
		} else if e.New == "" {
			return "forgotten: " + snippet(e.Old, 120)
		}
	case crumb.EditComment, crumb.EditPhase, crumb.EditGate:
		if e.New == "" {
			return e.Field + " taken back: " + snippet(e.Old, 60)
		} else if e.Field == crumb.EditPhase {
			return snippet(e.New, 120)
		}
		return e.Field + ": " + snippet(e.New, 120)
	}
	name := strings.NewReplacer("issue_type", "type", "due_at", "due", "defer_until", "defer", "_", " ").Replace(e.Field)
	if added, ok := strings.CutPrefix(e.New, e.Old+"\n"); ok && e.Old != "" {
		return name + " + " + p.value(e.Field, added)
	}
	// Long texts are shown from where they begin to differ.
	same := 0
	for same < min(len(e.Old), len(e.New)) && e.Old[same] == e.New[same] {
		same++
	}
	if word := strings.LastIndexAny(e.Old[:same], " \n"); word > 20 {
		e.Old, e.New = "…"+e.Old[word+1:], "…"+e.New[word+1:]
	}
	return name + " " + p.value(e.Field, e.Old) + " → " + p.value(e.Field, e.New)
}

func (p *Printer) value(field, text string) string {
	if at, err := time.Parse(time.RFC3339, text); err == nil && (field == "defer_until" || field == "due_at") && p.Terminal {
		return p.date(at)
	}
	switch {
	case text == "":
		return "none"
	case text == "none" || strings.ContainsAny(text, " \n\t,;→"):
		return `"` + snippet(text, 48) + `"`
	}
	return snippet(text, 80)
}

// date gives a day, with the time unless that is midnight.
func (p *Printer) date(t time.Time) string {
	return strings.TrimSuffix(t.In(p.now.Location()).Format("2006-01-02 15:04"), " 00:00")
}

func snippet(text string, limit int) string {
	return truncate(CleanLine(text[:min(len(text), 8*limit)]), limit)
}
