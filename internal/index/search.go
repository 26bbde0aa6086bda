package index

import (
	"encoding/binary"
	"slices"
	"strings"

	"github.com/crumbs-tracker/crumbs/internal/codec"
	"github.com/crumbs-tracker/crumbs/internal/event"
)

// Search returns the issues that q selects and that have all the words, in any case, in any of
// their texts. Unfinished issues come first, and then those with all the words in the id and title. limit 0 means all.
func (ix *Index) Search(words []string, q Query, limit int) (found []*Node) {
	var ranks [4][]*Node
	for i, n := range ix.mayHave(words) {
		q.pauseAt(i)
		if !q.selects(n, ix.now) {
			continue
		}
		rank := 0
		if !n.Unfinished() {
			rank = 2
		}
		if !hasAll(n.heading(), words) {
			rank++
		}
		ranks[rank] = append(ranks[rank], n)
	}
	take := func(n *Node) bool {
		found = append(found, n)
		return len(found) != limit
	}
	inText := func(n *Node) bool { return n.hasInText(words) }
	for rank, nodes := range ranks {
		q.Order.Sort(nodes)
		if rank%2 == 0 {
			slices.Values(nodes)(take)
		} else {
			eachPassing(nodes, inText, take, q.Pause)
		}
		if limit > 0 && len(found) == limit {
			break
		}
	}
	return found
}

// Words returns what a search looks for.
func Words(typed []string) []string { return strings.Fields(strings.ToLower(strings.Join(typed, " "))) }

func hasAll(text string, words []string) bool {
	return !slices.ContainsFunc(words, func(word string) bool { return !strings.Contains(text, word) })
}

func (n *Node) heading() string { return strings.ToLower(n.ID + "\n" + n.Title) }

func (n *Node) hasInText(words []string) bool {
	return n.mayMention(words) && hasAll(n.searchText(), words)
}

// EachText visits the texts, other than its id and title, in which a search looks for the issue.
func (n *Node) EachText(visit func(field, text string)) {
	new(n.Text()).Each(visit)
	visit("labels", strings.Join(n.Labels, " "))
	visit("assignee", n.Assignee)
	visit("close_reason", n.CloseReason)
	for _, comment := range n.LinesOf(event.Comment) {
		visit("comment", comment.Body().Text)
	}
}

func (n *Node) searchText() string {
	parts := []string{n.ID, n.Title}
	n.EachText(func(_, text string) {
		if text != "" {
			parts = append(parts, text)
		}
	})
	return strings.ToLower(strings.Join(parts, "\n"))
}

// mayMention looks for the words in the lines as they are stored, which
// rules out most issues at a fraction of the cost of decoding them. It vouches
// only for words of ASCII letters, digits, hyphens and dots.
func (n *Node) mayMention(words []string) bool {
	var buf [4096]byte
	folded := fold(buf[:0], n.ID)
	for l := n.lines; l != nil; l = l.next {
		if (changes|comments)&(1<<l.Kind) != 0 {
			folded = fold(folded, l.Raw)
		}
	}
	text := codec.Shared(folded)
	for _, word := range words {
		if isPlain(word) && !strings.Contains(text, word) {
			// As folded: an escape, or U+0130 or U+212A, whose lower case is ASCII.
			return strings.Contains(text, "|u") || strings.Contains(text, "\xe4\xb0") || strings.Contains(text, "\xe2\xa4\xaa")
		}
	}
	return true
}

func isPlain(word string) bool {
	return strings.Trim(word, "abcdefghijklmnopqrstuvwxyz0123456789-.") == ""
}

// fold appends s with bit 5 of every byte set, which puts ASCII letters in
// lower case and leaves digits, hyphens and dots as they are.
func fold(buf []byte, s string) []byte {
	start := len(buf)
	buf = append(buf, s...)
	rest := buf[start:]
	for ; len(rest) >= 8; rest = rest[8:] {
		binary.LittleEndian.PutUint64(rest, binary.LittleEndian.Uint64(rest)|0x2020202020202020)
	}
	for i := range rest {
		rest[i] |= 0x20
	}
	return buf
}
