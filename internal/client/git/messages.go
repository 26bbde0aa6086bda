package git

import (
	"bytes"
	"errors"
	"fmt"
	"strings"
)

// messages collects git's stderr, less the lines that a carriage return overwrites.
type messages struct {
	text     []byte
	progress func(string)
}

func (m *messages) Write(p []byte) (int, error) {
	for _, c := range p {
		if start := len(m.text) - 1; start >= 0 && m.text[start] == '\r' && c != '\n' {
			start = bytes.LastIndexByte(m.text, '\n') + 1
			if m.progress != nil {
				m.progress(strings.TrimSpace(string(m.text[start:])))
			}
			m.text = m.text[:start]
		}
		m.text = append(m.text, c)
	}
	return len(p), nil
}

func (m *messages) explain(err error) error {
	var lines []string
	for line := range strings.Lines(string(m.text)) {
		if line = strings.TrimSpace(line); line != "" && !isChatter(line) {
			lines = append(lines, line)
		}
	}
	if len(lines) == 0 {
		return fmt.Errorf("git: %w", err)
	}
	return errors.New(strings.Join(lines, "\n"))
}

// isChatter picks out what is left of the progress display, and advice that is meant for code branches.
func isChatter(line string) bool {
	line = strings.TrimPrefix(line, "remote: ")
	return strings.HasSuffix(line, ", done.") || strings.Contains(line, "), pack-reused ") ||
		strings.HasPrefix(line, "Delta compression using ") || strings.HasPrefix(line, "hint:")
}
