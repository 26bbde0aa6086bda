package codec

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"
)

// NoBreakSpace is what text that was copied from a web page may be indented with.
const NoBreakSpace = "\u00a0"

// YAMLFault words the YAML parser's error about a file. cause reads on from the file's name, and line is 0 if it is not known.
func YAMLFault(data []byte, err error) (line int, cause string) {
	cause = strings.TrimPrefix(strings.TrimPrefix(strings.Join(strings.Fields(err.Error()), " "), "yaml: "), "unmarshal errors: ")
	if _, err := fmt.Sscanf(cause, "line %d:", &line); err == nil {
		_, cause, _ = strings.Cut(cause, ": ")
	}
	// What editors and chat windows do to a file, the parser describes in terms that help nobody.
	number := 0
	for text := range strings.Lines(Shared(data)) {
		number++
		near, indent := max(number-line, line-number) <= 1, text[:len(text)-len(strings.TrimLeftFunc(text, unicode.IsSpace))]
		switch {
		case !utf8.ValidString(text) || strings.Contains(text, "\x00"):
			return number, "is not UTF-8 text; save it as UTF-8"
		case near && strings.HasPrefix(text, "```"):
			return number, "is not valid YAML (it has a Markdown code fence)"
		case near && strings.Contains(indent, "\t"):
			return number, "is not valid YAML (it is indented with a tab, where YAML takes only spaces)"
		case near && (strings.Contains(indent, NoBreakSpace) || strings.Contains(text, ":"+NoBreakSpace) || strings.Contains(text, "-"+NoBreakSpace)):
			return number, "is not valid YAML (it has a no-break space, where YAML takes only a plain one)"
		}
	}
	return line, "is not valid YAML (" + cause + ")"
}
