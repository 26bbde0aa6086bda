package render

import "strings"

// Hang returns a label and, beside it, a text that is wrapped to fit 80 columns.
func Hang(label, text string) string {
	return label + strings.Join(wrap(text, 80-len(label)), "\n"+strings.Repeat(" ", len(label))) + "\n"
}
