package render

import (
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/clipperhouse/displaywidth"

	"github.com/crumbs-tracker/crumbs/internal/codec"
)

// CleanLine is codec.Printable for text that must stay on one line.
func CleanLine(text string) string {
	if !strings.ContainsFunc(text, func(r rune) bool { return r < ' ' || r > '~' }) {
		return text
	}
	return strings.NewReplacer("\n", " ", "\t", " ").Replace(codec.Printable(text))
}

func width(text string) int { return displaywidth.String(text) }

func truncate(text string, limit int) string { return displaywidth.TruncateString(text, limit, "…") }

// wrap breaks a line at spaces so that it fits, and keeps its indent, and that of a list item.
func wrap(line string, limit int) (lines []string) {
	line = strings.TrimRight(strings.ReplaceAll(line, "\t", "    "), " ")
	body := strings.TrimLeft(line, " ")
	hang := len(line) - len(body)
	if marker, _, _ := strings.Cut(body, " "); marker == "-" || marker == "*" || len(marker) > 1 && strings.TrimLeft(marker, "0123456789") == "." {
		hang += len(marker) + 1
	}
	current, used := line[:len(line)-len(body)], len(line)-len(body)
	for i, word := range strings.Split(body, " ") {
		size := width(word)
		if i > 0 && used+1+size > limit && used > hang {
			lines, current, used = append(lines, current), strings.Repeat(" ", hang), hang
		} else if i > 0 {
			current, used = current+" ", used+1
		}
		// Wide scripts are written without spaces, and break anywhere. A long path or URL stays whole.
		for wide := size > utf8.RuneCountInString(word); wide && used+size > limit && limit-used >= 2; {
			head := displaywidth.TruncateString(word, limit-used, "")
			lines, current, used = append(lines, current+head), strings.Repeat(" ", hang), hang
			word, size = word[len(head):], size-width(head)
		}
		current, used = current+word, used+size
	}
	return append(lines, current)
}

// Hang returns a label and, beside it, a text that is wrapped to fit 80 columns.
func Hang(label, text string) string {
	return label + strings.Join(wrap(text, 80-len(label)), "\n"+strings.Repeat(" ", len(label))) + "\n"
}

// textWidth is the width that prose is wrapped to. Longer lines are hard to read.
func (p *Printer) textWidth() int { return min(p.width, 100) }

// lines cleans text and splits it, on a terminal so that it fits after an indent.
func (p *Printer) lines(text string, indent int) (lines []string) {
	for line := range strings.SplitSeq(strings.TrimRight(codec.Printable(text), " \n"), "\n") {
		if p.Terminal {
			lines = append(lines, wrap(line, p.textWidth()-indent)...)
		} else {
			lines = append(lines, line)
		}
	}
	return lines
}

// paragraph prints text under an indent, wrapped on a terminal.
func (p *Printer) paragraph(indent string, s style, text string) {
	for _, line := range p.lines(text, len(indent)) {
		p.line(span{indent + line, s})
	}
}

// prose is paragraph for Markdown: headings stand out, and code is not wrapped, so that it can be copied.
func (p *Printer) prose(indent, text string) {
	inCode := false
	for line := range strings.SplitSeq(strings.TrimRight(codec.Printable(text), " \n"), "\n") {
		switch {
		case strings.HasPrefix(strings.TrimSpace(line), "```"):
			inCode = !inCode
			p.line(span{indent + line, dim})
		case inCode:
			p.line(span{indent + line, plain})
		case strings.HasPrefix(line, "#") && strings.HasPrefix(strings.TrimLeft(line, "#"), " "):
			p.paragraph(indent, bold, line)
		default:
			p.paragraph(indent, plain, line)
		}
	}
}

// when gives a time as a person would want it on a terminal, and in RFC 3339 elsewhere.
func (p *Printer) when(t time.Time) string {
	if !p.Terminal {
		return t.UTC().Format(time.RFC3339)
	}
	const day = 24 * time.Hour
	switch age := p.now.Sub(t); {
	case age.Abs() < time.Minute: // what this very command wrote is later than now
		return "just now"
	case age < 0 || age >= 14*day:
		return t.In(p.now.Location()).Format("2006-01-02 15:04")
	case age < time.Hour:
		return Count(int(age/time.Minute), "minute") + " ago"
	case age < day:
		return Count(int(age/time.Hour), "hour") + " ago"
	default:
		return Count(int(age/day), "day") + " ago"
	}
}

// Count gives a number with its noun, such as 1 day, 2 days or 2 memories.
func Count(n int, noun string) string {
	if stem, ok := strings.CutSuffix(noun, "y"); ok && !strings.HasSuffix(stem, "a") {
		return plural(n, noun, stem+"ies")
	}
	return plural(n, noun, noun+"s")
}

func plural(n int, one, many string) string {
	if n == 1 {
		return "1 " + one
	}
	return strconv.Itoa(n) + " " + many
}

const mostIDs = 5

// SomeIDs counts issues, and names the first few.
func SomeIDs(ids []string) string {
	count := Count(len(ids), "issue")
	if len(ids) > mostIDs {
		ids = append(ids[:mostIDs:mostIDs], "…")
	}
	return count + " (" + strings.Join(ids, ", ") + ")"
}

func (p *Printer) heading(text string) {
	p.line()
	p.line(bold.of(text))
}
