package runner

import (
	"bytes"
	"strings"

	"github.com/crumbs-tracker/crumbs/internal/codec"
	"github.com/crumbs-tracker/crumbs/pkg/crumb"
)

// maxObject bounds a JSON object that is read for its figures. A larger one holds a tool's output, and no figures.
const maxObject = 4 << 20

// meter reads cost and tokens from an agent's output as it comes. A JSON value starts with a bracket at the
// start of a line, and may go on in indented lines. A list is read an object at a time, so it may be of any size.
type meter struct {
	usage crumb.Usage
	// isError is what the last result said.
	isError bool
	// session is the one that Claude Code last named, and counted how much of usage is that session's.
	session string
	counted crumb.Usage

	midLine bool
	value   value
}

// value is how far a JSON value has been read. The zero value is none.
type value struct {
	isOpen, isList bool
	// object is the one being read, and depth the number of its braces that are open.
	object              []byte
	depth               int
	inString, isEscaped bool
}

func (m *meter) Write(p []byte) (int, error) {
	for line := range bytes.Lines(p) {
		switch first := line[0]; {
		case m.midLine:
		case first == '{' || first == '[':
			m.value = value{isOpen: true, isList: first == '[', object: m.value.object}
		case !strings.ContainsRune(" \t\r\n}]", rune(first)):
			m.value.isOpen = false
		}
		m.midLine = line[len(line)-1] != '\n'
		for i := 0; i < len(line) && m.value.isOpen; i++ {
			if m.value.take(line[i]) {
				m.read(m.value.object)
			}
		}
	}
	return len(p), nil
}

// take reads on by one byte, and reports whether that ends an object.
func (v *value) take(c byte) bool {
	if v.depth == 0 {
		if c == '{' {
			v.object, v.depth = append(v.object[:0], c), 1
		}
		v.isOpen = strings.ContainsRune("{[, \t\r\n", rune(c))
		return false
	}
	fits := len(v.object) < maxObject
	if fits {
		v.object = append(v.object, c)
	}
	switch {
	case v.isEscaped:
		v.isEscaped = false
	case v.inString:
		v.isEscaped, v.inString = c == '\\', c != '"'
	case c == '"':
		v.inString = true
	case c == '{':
		v.depth++
	case c == '}':
		v.depth--
	}
	v.isOpen = v.isList || fits && v.depth > 0
	return fits && v.depth == 0
}

func (m *meter) read(object []byte) {
	if has := func(word string) bool { return bytes.Contains(object, []byte(word)) }; !has("tokens") && !has("cost") && !has("is_error") {
		return
	}
	var p printed
	_ = codec.Unmarshal(object, &p) // as far as it is an agent's
	m.count(&p)
}

func (m *meter) count(p *printed) {
	more := plus(crumb.Usage{}, p.usage())
	if p.Type == "result" {
		m.isError = p.IsError
	}
	// Each of a Claude Code session's results has its totals so far, or zeros after a crash.
	if p.Type == "result" && p.Session != "" {
		if p.Session != m.session {
			m.session, m.counted = strings.Clone(p.Session), crumb.Usage{}
		}
		more = crumb.Usage{CostUSD: max(0, more.CostUSD-m.counted.CostUSD), Tokens: max(0, more.Tokens-m.counted.Tokens)}
		m.counted = plus(m.counted, more)
	}
	m.usage = plus(m.usage, more)
}
