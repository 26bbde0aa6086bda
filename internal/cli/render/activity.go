package render

import (
	"cmp"
	"os"
	"sync"

	"golang.org/x/term"
)

// Activity is one line on a terminal that says what a command is doing.
type Activity struct {
	file  *os.File
	width int
	mu    sync.Mutex
}

// NewActivity returns nil unless f is a terminal that can erase a line.
func NewActivity(f *os.File) *Activity {
	width, _, err := term.GetSize(int(f.Fd()))
	if err != nil || os.Getenv("TERM") == "dumb" {
		return nil
	}
	return &Activity{file: f, width: cmp.Or(width, 80)}
}

// Show replaces the line. "" erases it.
func (a *Activity) Show(text string) {
	if text != "" {
		text = truncate(CleanLine(text)+"… ", a.width-1)
	}
	a.mu.Lock()
	defer a.mu.Unlock()
	_, _ = a.file.WriteString("\r\x1b[K" + text) // nothing depends on its being seen
}
