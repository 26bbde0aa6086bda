package codec

import (
	"iter"
	"strings"

	"github.com/goccy/go-json/jsontext"
)

// Span is the bytes from one offset up to another.
type Span [2]int

// Strings yields each string value of a JSON text, keys aside: its JSON
// pointer, and what lies between its quotes. It stops where the text is not JSON.
func Strings(text string) iter.Seq2[string, Span] {
	return func(yield func(string, Span) bool) {
		d := jsontext.NewDecoder(strings.NewReader(text), jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))
		for {
			within, count := d.StackIndex(d.StackDepth())
			if isKey := within == '{' && count%2 == 0; isKey || d.PeekKind() != '"' {
				if _, err := d.ReadToken(); err != nil {
					return
				}
				continue
			}
			value, err := d.ReadValue()
			end := int(d.InputOffset())
			if err != nil || !yield(string(d.StackPointer()), Span{end - len(value) + 1, end - 1}) {
				return
			}
		}
	}
}
