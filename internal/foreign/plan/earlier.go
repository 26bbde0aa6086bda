package merge

import (
	"slices"
	"strings"

	"github.com/crumbs-tracker/crumbs/internal/codec"
	"github.com/crumbs-tracker/crumbs/internal/event"
	"github.com/crumbs-tracker/crumbs/internal/index"
	"github.com/crumbs-tracker/crumbs/internal/store"
)

// Project is what a converter may know of the project that it converts for.
type Project struct {
	*index.Index
	// Prefix starts new ids.
	Prefix string
}

// Preview converts for a project that may have no store yet, and locks nothing.
func Preview(st *store.Store, convert Converter) (src *Source, err error) {
	ws, ran := st.Workspace(), false
	// Beads bring their own ids, so what the project reads in place need not be loaded.
	if file, ok := convert.(*Beads); ok && !ws.HasStore() {
		return file.source(index.New(0)), nil
	}
	err = st.Read(func(state *store.State) (err error) {
		prefix := state.Config.Prefix
		if ran = true; state.InPlace {
			var records []*record
			for _, n := range index.Take(state.Select(index.Query{}, false), 100) {
				records = append(records, &record{line: line{Issue: n.Ref()}})
			}
			prefix = commonPrefix(records, prefix)
		}
		src, err = convert.Convert(Project{state.Index, prefix})
		return err
	})
	if !ran && !ws.HasStore() {
		return convert.Convert(Project{index.New(0), ws.DefaultConfig().Prefix})
	}
	return src, err
}

// Earlier is an issue as its source last had it, whatever was edited in Crumbs since.
type Earlier struct {
	Node *index.Node
	event.Values
	// First and Last are the times of its first and last import lines.
	First, Last event.Time
	// Erased is set if text was erased from the issue.
	Erased bool
	line   *event.Line
}

// EarlierOf returns what the import lines that actor signed say of an issue, or nil if there are none.
func EarlierOf(n *index.Node, actor string) *Earlier {
	lines := slices.DeleteFunc(n.Lines(), func(l *event.Line) bool { return l.Kind != event.Import || l.Body().Actor != actor })
	if len(lines) == 0 {
		return nil
	}
	last := lines[len(lines)-1]
	h := headOf(event.Issues, last.Raw)
	return &Earlier{n, h.Change.Values, lines[0].Order, h.Time, len(n.Holes()) > 0, last}
}

// Text decodes the long fields.
func (e *Earlier) Text() (text event.Text) {
	text.Apply(e.line)
	return text
}

// Extra is what the record held beyond the model.
func (e *Earlier) Extra() codec.Raw { return e.line.Body().Extra }

// Is reports whether the event is the last import line over again.
func (e *Earlier) Is(issue *event.IssueEvent) bool {
	var batch event.Batch
	if batch.Add(issue) != nil {
		return false
	}
	raw := strings.TrimSuffix(string(batch[event.Issues]), "\n")
	return raw == e.line.Raw || e.Erased && repeats(&decode(event.Issues, raw).Line, e.line, true)
}

// Hides reports whether a stored text is the given one with erased parts masked.
func (e *Earlier) Hides(stored, text string) bool {
	masked, _ := codec.Marshal(stored) // strings always encode
	plain, _ := codec.Marshal(text)
	return e.Erased && fits(string(masked), string(plain))
}
