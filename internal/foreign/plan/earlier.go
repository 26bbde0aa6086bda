package plan

import (
	"strings"

	"github.com/crumbs-tracker/crumbs/internal/codec"
	"github.com/crumbs-tracker/crumbs/internal/event"
	"github.com/crumbs-tracker/crumbs/internal/foreign"
	"github.com/crumbs-tracker/crumbs/internal/index"
)

// earlier is an issue as its plan last had it, whatever was edited in Crumbs since.
type earlier struct {
	Node *index.Node
	event.Values
	// First and Last are the times of its first and last import lines.
	First, Last event.Time
	// Erased is set if text was erased from the issue.
	Erased bool
	line   *event.Line
}

// earlierOf returns nil for an issue that no plan made.
func earlierOf(n *index.Node) *earlier {
	lines := foreign.Imports(n, actor)
	if len(lines) == 0 {
		return nil
	}
	last := foreign.HeadOf(lines[len(lines)-1])
	return &earlier{n, last.Change.Values, lines[0].Order, last.Time, len(n.Holes()) > 0, &last.Line}
}

// Text decodes the long fields.
func (e *earlier) Text() (text event.Text) {
	text.Apply(e.line)
	return text
}

func (e *earlier) extra() (x extra) {
	_ = codec.Unmarshal(e.line.Body().Extra, &x) // it may have none
	return x
}

// file is the one that a root belongs to, or "" if that is not known.
func (e *earlier) file() string {
	if file := e.extra().File; !e.Erased || !strings.Contains(file, "*") {
		return file
	}
	return ""
}

// Is reports whether the event is the last import line over again.
func (e *earlier) Is(issue *event.IssueEvent) bool {
	h, err := foreign.Encode(issue)
	return err == nil && (h.Raw == e.line.Raw || e.Erased && foreign.Repeats(&h.Line, e.line, true))
}

// Hides reports whether a stored text is the given one with erased parts masked.
func (e *earlier) Hides(stored, text string) bool {
	masked, _ := codec.Marshal(stored) // strings always encode
	plain, _ := codec.Marshal(text)
	return e.Erased && foreign.Fits(string(masked), string(plain))
}
