package erase

import (
	"iter"
	"slices"
	"strings"
	"time"

	"github.com/crumbs-tracker/crumbs/internal/codec"
	"github.com/crumbs-tracker/crumbs/pkg/crumb"
)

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
