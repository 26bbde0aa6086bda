package beads

import (
	"slices"
	"strings"
	"unicode"

	"github.com/crumbs-tracker/crumbs/internal/codec"
	"github.com/crumbs-tracker/crumbs/internal/event"
	"github.com/crumbs-tracker/crumbs/pkg/crumb"
)

// PhaseOf returns the phase record that a "PHASE: COOK" comment stands for,
// unsigned and with no attempt, or nil for any other comment.
func PhaseOf(issue event.Ref, comment string) *event.PhaseEvent {
	comment = strings.TrimSpace(comment)
	const marker = "PHASE:"
	if len(comment) < len(marker) || !strings.EqualFold(comment[:len(marker)], marker) {
		return nil
	}
	phase, _, ok := leading(comment[len(marker):], crumb.Phases())
	if !ok {
		return nil
	}
	record := &event.PhaseEvent{IssueID: issue.ID, IssueUID: issue.UID, Phase: phase, Status: crumb.Completed}
	if status, _, ok := leading(field(comment, "Status"), crumb.PhaseStatuses()); ok {
		record.Status = status
	}
	var payload commentPayload
	switch phase {
	case crumb.Cook:
		payload.Intent = field(comment, "Intent")
	case crumb.Serve:
		payload.Verdict, payload.Summary = verdictOf(field(comment, "Verdict")), field(comment, "Summary")
	case crumb.Tidy:
		payload.CommitSHA = commitOf(field(comment, "Commit") + " " + field(comment, "Commits"))
	default:
	}
	if payload != (commentPayload{}) {
		record.Payload, _ = codec.Marshal(&payload) // strings always encode
	}
	return record
}

// commentPayload is the part of each phase's payload that a comment can fill.
type commentPayload struct {
	Intent    string        `json:"intent,omitempty"`
	Verdict   crumb.Verdict `json:"verdict,omitempty"`
	Summary   string        `json:"summary,omitempty"`
	CommitSHA string        `json:"commit_sha,omitempty"`
}

// field returns the rest of the first line that starts with the label and a colon.
func field(comment, label string) string {
	for line := range strings.Lines(comment) {
		if key, value, ok := strings.Cut(line, ":"); ok && strings.EqualFold(strings.Trim(key, " \t*-"), label) {
			return strings.TrimSpace(strings.TrimPrefix(value, "**"))
		}
	}
	return ""
}

// leading returns the choice that text starts with, and what follows it. Case
// does not matter, nor whether words are joined by a space, "_" or "-".
func leading[T ~string](text string, choices []T) (choice T, rest string, ok bool) {
	join := func(r rune) rune {
		if r == '_' || r == '-' {
			return ' '
		}
		return unicode.ToLower(r)
	}
	text, _, _ = strings.Cut(strings.TrimLeftFunc(text, func(r rune) bool { return !unicode.IsLetter(r) && r != '\n' }), "\n")
	text = strings.Map(join, text)
	for _, choice := range choices {
		rest, found := strings.CutPrefix(text, strings.Map(join, string(choice)))
		if found && strings.IndexFunc(rest, unicode.IsLetter) != 0 {
			return choice, rest, true
		}
	}
	return "", "", false
}

// verdictOf returns the verdict that text starts with, or "" if a second one
// follows at once, as in a template that was never filled in.
func verdictOf(text string) crumb.Verdict {
	verdict, rest, _ := leading(text, crumb.Verdicts())
	if _, _, second := leading(strings.TrimPrefix(rest, " or "), crumb.Verdicts()); second && !strings.HasPrefix(rest, " (") {
		return ""
	}
	return verdict
}

func commitOf(text string) string {
	words := strings.FieldsFunc(text, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	i := slices.IndexFunc(words, func(word string) bool { return len(word) >= 6 && strings.Trim(word, "0123456789abcdef") == "" })
	if i < 0 {
		return ""
	}
	return words[i]
}
