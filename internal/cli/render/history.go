package render

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/crumbs-tracker/crumbs/internal/codec"
	"github.com/crumbs-tracker/crumbs/pkg/crumb"
)

// History prints one event a line.
func (p *Printer) History(entries []crumb.HistoryEntry) {
	var rows []row
	born := false
	for _, e := range entries {
		what := describe(e, born)
		born = born || e.Type == "mutation" || e.Type == "import"
		switch {
		case e.Undone:
			what = "(undone) " + what
		case !e.Applied && (e.Type == "phase" || e.Type == "renewal"):
			what = "(passed over) " + what
		case !e.Applied:
			what = "(status passed over) " + what
		}
		if p.Terminal {
			if e.Type != "mutation" && e.Type != "phase" { // those two speak for themselves
				what = e.Type + ": " + what
			}
			rows = append(rows, row{diff: e.Diff, cells: []cell{{yellow.of(e.Op)}, {dim.of(p.when(e.At))}, {magenta.of(e.Actor)}}, text: plain.of(what), whole: e.Type != "comment"})
		} else {
			p.Fields(p.when(e.At), e.Actor, e.Type, what)
			p.diff("", e.Diff)
		}
	}
	p.table("", rows)
}

// diff prints a unified diff. Its lines are not wrapped, so that their first characters keep their meaning.
func (p *Printer) diff(indent, diff string) {
	for line := range strings.Lines(codec.Printable(diff)) {
		s := map[byte]style{'+': green, '-': red, '@': cyan}[line[0]]
		if strings.HasPrefix(line, "--- a/") || strings.HasPrefix(line, "+++ b/") {
			s = bold
		}
		p.line(span{indent + strings.TrimSuffix(line, "\n"), s})
	}
}

// storedLine is a line's values by key. History shows whatever a line holds, known or not.
type storedLine map[string]codec.Raw

func (l storedLine) text(key string) (text string) {
	if codec.Unmarshal(l[key], &text) != nil {
		return string(l[key])
	}
	return text
}

// describe tells an event. born is whether an earlier one created the issue: each import repeats when that was.
func describe(e crumb.HistoryEntry, born bool) string {
	var l storedLine
	_ = codec.Unmarshal(e.Event, &l) // it was read once already
	switch e.Type {
	case "comment":
		return l.text("text")
	case "gate":
		return "exit " + l.text("exit_status") + ": " + l.text("command")
	case "erasure":
		return "text was erased"
	case "undo":
		return "took back " + l.text("undoes")
	case "renewal":
		return "the lease was renewed"
	case "phase":
		outcome, _ := gist(l["payload"])
		return strings.TrimSpace(l.text("phase") + " " + l.text("status") + " " + cmp.Or(string(outcome), l.text("reason")))
	case "dependency":
		verb := "added "
		if l.text("removed") == "true" {
			verb = "removed "
		}
		return verb + cmp.Or(l.text("type"), string(crumb.Blocks)) + " → " + l.text("to_id")
	}
	return describeFields(l, born)
}

func describeFields(l storedLine, born bool) string {
	var parts []string
	if _, created := l["created_at"]; created && !born {
		parts = append(parts, "created "+string(l["title"]))
		delete(l, "title")
	}
	if from := l.text("from_status"); from != "" {
		parts = append(parts, from+" → "+l.text("status"))
		delete(l, "status")
	}
	for _, flag := range []string{"forced", "failed", "retry"} {
		if string(l[flag]) == "true" {
			parts = append(parts, flag)
			delete(l, flag)
		}
	}
	envelope := []string{
		"event_id", "event_type", "id", "uid", "updated_at", "created_at", "actor", "order", "txn", "txn_size", "request", "from_status", "parent_uid", "extra", "claim", "undoes",
	}
	for _, key := range slices.Sorted(maps.Keys(l)) {
		switch {
		case slices.Contains(envelope, key):
		case string(l[key]) == "null":
			parts = append(parts, key+" cleared")
		case key == "verify" || key == "reason": // a changed gate must show whole, and nothing else tells an earlier failure
			parts = append(parts, key+"="+l.text(key))
		default:
			parts = append(parts, key+"="+truncate(CleanLine(l.text(key)), 40))
		}
	}
	return strings.Join(parts, ", ")
}
