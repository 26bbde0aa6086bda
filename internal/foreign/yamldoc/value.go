package yamldoc

import (
	"bytes"
	"slices"
	"strings"

	"github.com/crumbs-tracker/crumbs/internal/codec"
)

// Kind is the shape of a Value.
type Kind uint8

// The shapes.
const (
	Null Kind = iota
	Scalar
	List
	Map
)

// Value is a node of a document. Aliases share one, so callers only read it.
type Value struct {
	Kind   Kind
	Line   int
	Text   string
	Items  []*Value
	Fields []Field
	// Comment is the one that ends a text which has no quotes.
	Comment string

	// bare is set for a number or a boolean.
	bare bool
	// size, count and height measure the value with its aliases written out: in bytes, nodes and levels.
	size, count, height int
}

// Field is a key of a Map, with its value.
type Field struct {
	Key   string
	Line  int
	Value *Value
}

// Name is the key as programs spell it, so that Depends-On is depends_on.
func (f Field) Name() string {
	return strings.ReplaceAll(strings.ReplaceAll(strings.ToLower(strings.TrimSpace(f.Key)), "-", "_"), " ", "_")
}

// List returns the items that are not null. A lone value is a list of one.
func (v *Value) List() []*Value {
	items := []*Value{v}
	if v.Kind == List {
		items = slices.Clone(v.Items)
	}
	return slices.DeleteFunc(items, func(item *Value) bool { return item.Kind == Null })
}

// Strings returns the Prose of each item of List that has any.
func (v *Value) Strings() (texts []string) {
	for _, item := range v.List() {
		if text := strings.TrimSpace(item.Prose()); text != "" {
			texts = append(texts, text)
		}
	}
	return texts
}

// Prose returns a scalar's text, and any other value as an indented outline.
// So "- Given: a user", which YAML takes for a map, reads as it was typed.
func (v *Value) Prose() string {
	var out strings.Builder
	v.outline(&out, "\n")
	return out.String()
}

func (v *Value) outline(out *strings.Builder, newline string) {
	out.WriteString(strings.ReplaceAll(strings.TrimRight(v.Text, "\n"), "\n", newline[:min(len(newline), 3)]))
	for i, item := range v.Items {
		if i > 0 {
			out.WriteString(newline)
		}
		out.WriteString("- ")
		item.outline(out, newline+"  ")
	}
	for i, field := range v.Fields {
		if i > 0 {
			out.WriteString(newline)
		}
		out.WriteString(field.Key + ":")
		if field.Value.Kind > Scalar {
			out.WriteString(newline + "  ")
		} else if field.Value.Kind == Scalar {
			out.WriteByte(' ')
		}
		field.Value.outline(out, newline+"  ")
	}
}

// JSON returns the fields as one object, in their order, or nil if there are none.
func JSON(fields []Field) codec.Raw {
	if len(fields) == 0 {
		return nil
	}
	return (&Value{Kind: Map, Fields: fields}).appendJSON(nil)
}

func (v *Value) appendJSON(out []byte) []byte {
	switch v.Kind {
	case Scalar:
		if v.bare && isJSONLiteral(v.Text) {
			return append(out, v.Text...)
		}
		return appendString(out, v.Text)
	case List:
		out = append(out, '[')
		for _, item := range v.Items {
			out = append(item.appendJSON(out), ',')
		}
		return append(bytes.TrimSuffix(out, []byte(",")), ']')
	case Map:
		out = append(out, '{')
		for _, field := range v.Fields {
			out = append(appendString(out, field.Key), ':')
			out = append(field.Value.appendJSON(out), ',')
		}
		return append(bytes.TrimSuffix(out, []byte(",")), '}')
	default:
		return append(out, "null"...)
	}
}

// isJSONLiteral is false for YAML's own spellings, such as 0x1F, 007 and .inf.
func isJSONLiteral(text string) bool {
	return text == "true" || text == "false" || strings.Trim(text, "-.0123456789") == "" && codec.Check([]byte(text)) == nil
}

func appendString(out []byte, s string) []byte {
	quoted, _ := codec.Marshal(s) // strings always encode
	return append(out, quoted...)
}
