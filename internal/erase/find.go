// Package erase takes text out of log lines without moving a byte.
//
// An erased stretch is overwritten with asterisks, so offsets, hard links and
// other programs' appends stay sound, and the line stays JSON with the same
// keys, ids, times and enums. The package knows single lines, and does no I/O.
package erase

import (
	"iter"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/crumbs-tracker/crumbs/internal/codec"
)

// characters yields the span of each character of a JSON string. An escape is one, as is a surrogate pair.
func characters(line string, within codec.Span) iter.Seq[codec.Span] {
	return func(yield func(codec.Span) bool) {
		for at := within[0]; at < within[1]; {
			rest := line[at:within[1]]
			_, size := utf8.DecodeRuneInString(rest)
			switch {
			case rest[0] != '\\':
			case rest[1] != 'u':
				size = len(`\n`)
			case len(rest) >= 12 && rest[6:8] == `\u` && slices.Contains([]string{"d8", "d9", "da", "db"}, strings.ToLower(rest[2:4])):
				size = len(`\ud83d\ude00`)
			default:
				size = len(`\u0000`)
			}
			if !yield(codec.Span{at, at + size}) {
				return
			}
			at += size
		}
	}
}

// Decode returns the text that a stretch of a JSON string stands for.
func Decode(stretch string) (text string) {
	if !strings.Contains(stretch, `\`) || codec.UnmarshalString(`"`+stretch+`"`, &text) != nil {
		return stretch
	}
	return text
}

// Spellings returns the forms that a text takes inside a string or a plain file:
// as it is, with Windows' line endings, and as part of JSON that is itself held as text.
func Spellings(text string) []string {
	quoted, _ := codec.Marshal(text) // strings always encode
	return slices.Compact([]string{text, strings.ReplaceAll(text, "\n", "\r\n"), string(quoted[1 : len(quoted)-1])})
}

// Find returns where a line's strings hold one of the spellings, however they are escaped.
func Find(line string, spellings []string) (found []codec.Span) {
	if !strings.Contains(line, `\`) && !Mentions(line, spellings) {
		return nil
	}
	for _, at := range texts(line) {
		if !Mentions(Decode(line[at[0]:at[1]]), spellings) {
			continue
		}
		var (
			decoded strings.Builder
			source  []codec.Span // of each decoded byte
		)
		for c := range characters(line, at) {
			decoded.WriteString(Decode(line[c[0]:c[1]]))
			for len(source) < decoded.Len() {
				source = append(source, c)
			}
		}
		for match := range Matches(decoded.String(), spellings) {
			found = append(found, codec.Span{source[match[0]][0], source[match[1]-1][1]})
		}
	}
	return withoutMasked(line, found)
}

// All returns where a line has any text but its writer's name.
func All(line string) (found []codec.Span) {
	for pointer, at := range texts(line) {
		if pointer != "/actor" && pointer != "/author" {
			found = append(found, at)
		}
	}
	return withoutMasked(line, found)
}

// Mentions reports whether plain text holds one of the spellings.
func Mentions(text string, spellings []string) bool {
	return slices.ContainsFunc(spellings, func(spelling string) bool { return strings.Contains(text, spelling) })
}

// Matches yields where plain text holds one of the spellings.
func Matches(text string, spellings []string) iter.Seq[codec.Span] {
	return func(yield func(codec.Span) bool) {
		for _, spelling := range spellings {
			for at := 0; ; at += len(spelling) {
				i := strings.Index(text[at:], spelling)
				if i < 0 {
					break
				}
				at += i
				if !yield(codec.Span{at, at + len(spelling)}) {
					return
				}
			}
		}
	}
}
