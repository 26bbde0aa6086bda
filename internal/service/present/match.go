package present

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/crumbs-tracker/crumbs/internal/index"
	"github.com/crumbs-tracker/crumbs/pkg/crumb"
)

// Match returns the text around the first of the words that the id and title lack, or nil.
func Match(n *index.Node, words []string) (match *crumb.Match) {
	const before, after = 24, 160
	heading := strings.ToLower(n.ID + "\n" + n.Title)
	i := slices.IndexFunc(words, func(word string) bool { return !strings.Contains(heading, word) })
	if i < 0 {
		return nil
	}
	n.EachText(func(field, text string) {
		if match != nil {
			return
		}
		text = strings.Join(strings.Fields(text), " ")
		// A change of case keeps the number of characters, but not of bytes.
		if head, _, found := strings.Cut(strings.ToLower(text), words[i]); found {
			runes, at := []rune(text), utf8.RuneCountInString(head)
			match = &crumb.Match{Field: field, Text: string(runes[max(0, at-before):min(len(runes), at+after)])}
			if at > before {
				match.Text = "…" + match.Text
			}
			if at+after < len(runes) {
				match.Text += "…"
			}
		}
	})
	return match
}
