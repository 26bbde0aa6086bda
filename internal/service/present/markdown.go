package present

import (
	"cmp"
	"fmt"
	"strings"
	"unicode"

	"github.com/crumbs-tracker/crumbs/internal/codec"
	"github.com/crumbs-tracker/crumbs/pkg/crumb"
)

// Markdown returns a report as text to paste elsewhere.
func Markdown(r *crumb.Recap) string {
	const minute = "2006-01-02 15:04"
	var text strings.Builder
	fmt.Fprintf(&text, "# From %s to %s UTC\n\n%s.\n", r.Since.Format(minute), r.Until.Format(minute), r.Summary())
	for _, section := range r.Sections() {
		fmt.Fprintf(&text, "\n## %s (%d)\n\n", section.Name, len(section.Issues))
		for _, issue := range section.Issues {
			fmt.Fprintf(&text, "- **%s** %s", escape(issue.ID), escape(issue.Title))
			if issue.Stuck != nil && section.Name == "Stuck" {
				fmt.Fprintf(&text, " (%s: %s)", issue.Stuck.Why, escape(issue.Stuck.Message))
			} else if issue.Resolution != "" && issue.Resolution != crumb.Done {
				fmt.Fprintf(&text, " (%s)", issue.Resolution)
			}
			text.WriteString("\n")
		}
	}
	if len(r.Epics) == 0 {
		return text.String()
	}
	text.WriteString("\n## By epic\n\n| Epic | Closed | In progress for | Cost | Tokens |\n|---|--:|--:|--:|--:|\n")
	row := func(name string, e crumb.Effort) {
		fmt.Fprintf(&text, "| %s | %d | %s | $%.2f | %d |\n", name, e.Closed, e.Time(), e.CostUSD, e.Tokens)
	}
	for _, e := range r.Epics {
		row(cmp.Or(strings.TrimSpace(escape(e.ID+" "+e.Title)), "In no epic"), e)
	}
	row("**Total**", r.Total)
	return text.String()
}

// escape keeps a user's text from becoming markup, a link or a mention.
func escape(text string) string {
	var out strings.Builder
	text = codec.Printable(text)
	for i, r := range text {
		switch {
		case unicode.IsSpace(r):
			out.WriteByte(' ')
		case strings.ContainsRune("\\`*_[]<>|~&$!#", r), r == ':' && strings.HasPrefix(text[i:], "://"), r == '.' && strings.HasSuffix(strings.ToLower(text[:i]), "www"):
			out.WriteString("\\" + string(r))
		case r == '@':
			out.WriteString("@&#8288;") // hosts look for mentions after they have taken out the escapes
		default:
			out.WriteRune(r)
		}
	}
	return out.String()
}
