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
	"time"
	"unicode/utf8"

	"github.com/crumbs-tracker/crumbs/internal/codec"
	"github.com/crumbs-tracker/crumbs/internal/event"
	"github.com/crumbs-tracker/crumbs/pkg/crumb"
)

const star = '*'

// isFixed reports whether the string at a JSON pointer is an id, a time or an enum, which no erasure touches.
func isFixed(pointer, value string) bool {
	path := strings.Split(strings.ToLower(pointer), "/")[1:]
	if len(path) == 0 {
		return false
	}
	switch key := path[len(path)-1]; path[0] {
	case "event_id", "event_type", "id", "uid", "order", "txn", "request", "masks", "lines", "commit", "claim", "lease", "stuck", "resolution", "new_id", "undoes",
		"created_at", "updated_at", "closed_at", "defer_until", "due_at", "timestamp",
		"status", "from_status", "issue_type", "priority", "parent", "parent_uid", "estimated_minutes", "attempts", "max_attempts",
		"from_id", "from_uid", "to_id", "to_uid", "type", "issue_id", "issue_uid", "phase":
		return true
	case "extra", "payload", "metadata":
		_, err := time.Parse(time.RFC3339, value)
		isOwn := len(path) == 3 && path[1] == "_beads" && (key == "as_of" || key == "edges")
		return err == nil && strings.HasSuffix(key, "_at") || isOwn || isEnum(key, value)
	}
	return false
}

// isEnum reports whether a value is one of the words that mean something under its key. Any other is free text.
func isEnum(key, value string) bool {
	var words string
	switch key {
	case "verdict":
		words = "approved needs_changes blocked skipped"
	case "severity":
		words = "critical high medium low major minor nit"
	case "category":
		words = "code project process"
	case "push_status":
		words = "success failed skipped"
	case "gate":
		words = "all_children any_children"
	case "ephemeral", "pinned", "is_template":
		words = "true false 1 0"
	case "_type":
		return value == "issue" || slices.Contains(crumb.DepTypes(), crumb.NormalDepType(value))
	}
	return slices.Contains(strings.Fields(words), strings.NewReplacer("-", "_", " ", "_").Replace(strings.ToLower(strings.TrimSpace(value))))
}

// texts yields the strings of a line that may be erased, each with its JSON pointer.
func texts(line string) iter.Seq2[string, codec.Span] {
	return func(yield func(string, codec.Span) bool) {
		for pointer, at := range codec.Strings(line) {
			if !isFixed(pointer, line[at[0]:at[1]]) && !yield(pointer, at) {
				return
			}
		}
	}
}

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

// Blot overwrites a stretch of plain bytes. Line breaks stay, so that a file keeps its lines.
func Blot(stretch []byte) {
	for i, c := range stretch {
		if c != '\n' {
			stretch[i] = star
		}
	}
}

// withoutMasked drops the ranges that are masked already, or are not within the line.
func withoutMasked(line string, ranges []codec.Span) []codec.Span {
	return slices.DeleteFunc(slices.Clone(ranges), func(r codec.Span) bool {
		return r[0] < 0 || r[0] > r[1] || r[1] > len(line) || strings.Trim(line[r[0]:r[1]], string(star)) == ""
	})
}

// Masked returns the line with the ranges overwritten. They may come from
// anywhere, so they are widened to whole characters and kept to what may be erased.
func Masked(line string, ranges []codec.Span) string {
	ranges = withoutMasked(line, ranges)
	if len(ranges) == 0 {
		return line
	}
	covered, masked := make([]bool, len(line)), []byte(line)
	for _, r := range ranges {
		for i := r[0]; i < r[1]; i++ {
			covered[i] = true
		}
	}
	for _, at := range texts(line) {
		for c := range characters(line, at) {
			if slices.Contains(covered[c[0]:c[1]], true) {
				Blot(masked[c[0]:c[1]])
			}
		}
	}
	return string(masked)
}

// ownID returns the event id that a line states, or "".
func ownID(log event.Log, line string) string {
	var ids struct {
		EventID string `json:"event_id"`
	}
	if log != event.Phases {
		_ = codec.UnmarshalString(line, &ids) // a damaged line is known by its hash
		return ids.EventID
	}
	var record struct {
		ID string `json:"id"`
	}
	_ = codec.UnmarshalString(line, &record)
	return record.ID
}
