package service

import (
	"fmt"
	"strconv"
	"strings"
	"time"
	"unicode"

	"github.com/crumbs-tracker/crumbs/internal/index"
)

// someIDs names the first few issues, for a message.
func someIDs(nodes []*index.Node) string { return someOf(index.IDs(nodes)) }

func someOf(ids []string) string {
	const most = 5
	names := strings.Join(ids[:min(len(ids), most)], ", ")
	if len(ids) > most {
		names += fmt.Sprintf(" and %d more", len(ids)-most)
	}
	return names
}

// because adds a reason, if there is one, to a message.
func because(message, reason string) string {
	reason = strings.TrimSpace(reason)
	if reason != "" {
		return message + ": " + reason
	}
	return message
}

func times(count int) string {
	if count == 1 {
		return "once"
	}
	return strconv.Itoa(count) + " times"
}

// excerpt returns the start of a text, as one line of printing characters that ends soon after limit bytes.
func excerpt(text string, limit int) string {
	const joiner = '\u200d' // part of many emoji
	var out strings.Builder
	for _, r := range text {
		if out.Len() >= limit {
			out.WriteRune('…')
			break
		}
		if !unicode.IsPrint(r) && r != joiner {
			r = ' '
		}
		out.WriteRune(r)
	}
	return strings.TrimSpace(out.String())
}

// minute gives a time to the minute, in UTC: the daemon's zone need not be the caller's.
func minute(t time.Time) string { return t.UTC().Format("2006-01-02 15:04 UTC") }
