// Package render draws results as text: aligned and coloured on a terminal,
// and as plain tab-separated lines, id first, anywhere else.
//
// All text reaches the output through codec.Printable or CleanLine, so nothing that a user
// wrote can act as a control sequence. It knows nothing about where results come from.
package render

import (
	"bufio"
	"bytes"
	"fmt"
	"io"
	"os"
	"strings"
	"time"

	"golang.org/x/term"

	"github.com/crumbs-tracker/crumbs/internal/codec"
)

// Printer writes to standard output. Call Flush at the end.
type Printer struct {
	// Terminal is whether a person is looking.
	Terminal bool
	// DryRun makes it say what a write would do.
	DryRun bool

	// paged has the output while it is kept for the pager, and highlighted the words of a search.
	paged       *bytes.Buffer
	highlighted []string
	out         *bufio.Writer
	color       bool
	width       int
	now         time.Time
}

// New returns a printer that suits the file.
func New(f *os.File) *Printer {
	width, _, err := term.GetSize(int(f.Fd()))
	if err != nil {
		return &Printer{out: bufio.NewWriterSize(f, 32<<10), now: time.Now()}
	}
	if width <= 0 {
		width = 80
	}
	return NewTerminal(f, width, os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb", time.Now())
}

// NewTerminal returns a printer for a terminal of the given width.
func NewTerminal(w io.Writer, width int, color bool, now time.Time) *Printer {
	return &Printer{Terminal: true, out: bufio.NewWriter(w), color: color, width: max(width, 20), now: now}
}

// Flush writes what is buffered, and returns the first error of any write.
func (p *Printer) Flush() error {
	if err := p.out.Flush(); err != nil || p.paged == nil {
		return err
	}
	return p.showPaged()
}

// style is the parameters of a terminal's SGR sequence.
type style string

const (
	plain      style = ""
	bold       style = "1"
	dim        style = "2"
	red        style = "31"
	green      style = "32"
	yellow     style = "33"
	blue       style = "34"
	magenta    style = "35"
	cyan       style = "36"
	boldRed    style = "1;31"
	boldYellow style = "1;33"
)

// span is text in one style. Its text is cleaned when it is made.
type span struct {
	text  string
	style style
}

func (s style) of(text string) span { return span{CleanLine(text), s} }

func (s style) f(format string, args ...any) span { return s.of(fmt.Sprintf(format, args...)) }

// write and the rest leave errors to Flush, which bufio keeps the first of.
func (p *Printer) write(text string) { _, _ = p.out.WriteString(text) }

func (p *Printer) line(spans ...span) {
	for len(spans) > 0 && strings.Trim(spans[len(spans)-1].text, " ") == "" {
		spans = spans[:len(spans)-1] // the padding of empty columns
	}
	if p.highlighted != nil {
		spans = p.highlight(spans)
	}
	for _, s := range spans {
		if p.color && s.style != plain && s.text != "" {
			p.write("\x1b[" + string(s.style) + "m" + s.text + "\x1b[0m")
		} else {
			p.write(s.text)
		}
	}
	p.write("\n")
}

// Fields prints one line of tab-separated values.
func (p *Printer) Fields(values ...string) {
	for i, value := range values {
		if i > 0 {
			p.write("\t")
		}
		p.write(CleanLine(value))
	}
	p.write("\n")
}

// Line prints a sentence.
func (p *Printer) Line(format string, args ...any) { p.line(plain.f(format, args...)) }

// Text prints lines as they are, but for control characters.
func (p *Printer) Text(text string) { p.write(codec.Printable(text)) }

// Note prints a remark that only a person needs.
func (p *Printer) Note(format string, args ...any) {
	if p.Terminal {
		p.paragraph("", dim, dim.f(format, args...).text)
	}
}

// JSON prints an encoded value on one line. JSON lets through control
// characters that some terminals obey, so there they are escaped.
func (p *Printer) JSON(pieces [][]byte) {
	for _, piece := range pieces {
		if !p.Terminal {
			_, _ = p.out.Write(piece)
			continue
		}
		for _, r := range string(piece) {
			if r >= ' ' && codec.IsControl(r) {
				p.write(fmt.Sprintf(`\u%04x`, r))
			} else {
				_, _ = p.out.WriteRune(r)
			}
		}
	}
	p.write("\n")
}

// Complain prints an error or a warning: what and why, and under it what next.
func Complain(f *os.File, message, hint string) {
	p := New(f)
	p.Complaint(message, hint)
	_ = p.Flush() // there is nowhere left to report a failure
}

// Complaint is Complain on this printer.
func (p *Printer) Complaint(message, hint string) {
	const indent = "    "
	lead := cell{boldRed.of("cr:"), plain.of(" ")}
	for _, line := range p.lines(message, max(len(indent), lead.width())) {
		p.line(append(lead, span{text: line})...)
		lead = cell{{text: indent}}
	}
	hint = CleanLine(hint)
	if hint == "" {
		return
	}
	// A command that is broken over lines cannot be copied.
	if advice, command, ok := strings.Cut(hint, ": cr "); ok && p.Terminal && len(indent)+width(hint) > p.textWidth() {
		p.paragraph(indent, dim, advice+":")
		p.line(dim.of(indent + "cr " + command))
		return
	}
	p.paragraph(indent, dim, hint)
}
