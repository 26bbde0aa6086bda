package foreign

import (
	"slices"
	"strings"

	"github.com/crumbs-tracker/crumbs/internal/codec"
	"github.com/crumbs-tracker/crumbs/internal/event"
	"github.com/crumbs-tracker/crumbs/internal/index"
)

// HeadOf reads a line that is known to be whole.
func HeadOf(l *event.Line) *event.Head {
	h := new(event.Head)
	_ = new(event.Decoder).Decode(l.Kind.Log(), l.Raw, h)
	return h
}

// Encode returns an event as a line.
func Encode(e event.Event) (*event.Head, error) {
	var batch event.Batch
	if err := batch.Add(e); err != nil {
		return nil, err
	}
	h := new(event.Head)
	return h, new(event.Decoder).Decode(e.Log(), strings.TrimSuffix(string(batch[e.Log()]), "\n"), h)
}

// Imports returns the import lines that actor signed.
func Imports(n *index.Node, actor string) []*event.Line {
	return slices.DeleteFunc(n.Lines(), func(l *event.Line) bool { return l.Kind != event.Import || l.Body().Actor != actor })
}

// LastImport returns the last import among an issue's lines, or nil.
func LastImport(lines []*event.Line) *event.Line {
	for _, l := range slices.Backward(lines) {
		if l.Kind == event.Import {
			return l
		}
	}
	return nil
}

// Repeats reports whether a new import line says what a stored one does, from which text may have been erased.
func Repeats(l, stored *event.Line, erased bool) bool {
	return l.Raw == stored.Raw || content(l) == content(stored) || erased && Fits(content(l), content(stored))
}

// content is an import line less its id and any order that it was given.
func content(l *event.Line) string {
	var keys struct {
		ID    string     `json:"event_id"`
		Order string     `json:"order"`
		Rest  codec.Rest `json:",embed"`
	}
	_ = codec.UnmarshalKeeping([]byte(l.Raw), &keys) // it is whole
	return string(keys.Rest)
}

// Fits reports whether two texts are the same but for what is masked in either.
func Fits(a, b string) bool {
	if len(a) != len(b) {
		return false
	}
	for i := range len(a) {
		if a[i] != b[i] && a[i] != '*' && b[i] != '*' {
			return false
		}
	}
	return true
}

// DottedParent is the id less its last dotted part, or "".
func DottedParent(id string) string { return id[:max(strings.LastIndexByte(id, '.'), 0)] }
