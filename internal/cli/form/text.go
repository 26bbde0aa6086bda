package form

import (
	"reflect"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/crumbs-tracker/crumbs/pkg/crumb"
)

// The fields look like YAML, but a value is the rest of its line as it was typed. YAML
// would refuse "title: fix: login", and drop part of "title: Fix #12" or "title: !urgent fix".

const (
	fence  = "---"
	indent = "  "
	// block stands for a text that is on the indented lines below.
	block = "|"
)

// Text returns the form as a file.
func (f *Form) Text() string {
	lines := []string{fence}
	for field, value := range reflect.ValueOf(f).Elem().Fields() {
		key := field.Tag.Get("key")
		items, isList := reflect.TypeAssert[[]string](value)
		switch text := asText(value); {
		case key == "description":
		case key == "labels" && slices.Equal(splitLabels(strings.Join(items, ", ")), items) && !isOdd(strings.Join(items, "")):
			lines = append(lines, key+": "+strings.Join(items, ", "))
		case isList && len(items) > 0:
			lines = append(lines, key+":")
			for _, item := range items {
				lines = append(lines, indent+"- "+quote(item))
			}
		case strings.Contains(text, "\n") && !isOdd(strings.ReplaceAll(text, "\n", "")):
			lines = append(lines, key+": "+block, indent+strings.ReplaceAll(strings.Trim(text, "\n"), "\n", "\n"+indent))
		default:
			lines = append(lines, key+": "+quote(text))
		}
	}
	return strings.Join(append(lines, fence, "", f.Description, ""), "\n")
}

// isOdd reports whether text has a character that a file would not keep, or a screen not show.
func isOdd(text string) bool {
	return strings.ContainsFunc(text, func(r rune) bool { return unicode.IsControl(r) && r != '\t' })
}

// quote puts quotes around only what would not read back without them.
func quote(text string) string {
	if isOdd(text) || text == block || unquote(text) != text {
		return strconv.Quote(text)
	}
	return text
}

func unquote(typed string) string {
	typed = strings.TrimSpace(typed)
	if text, err := strconv.Unquote(typed); err == nil && typed[0] == '"' {
		return text
	}
	return typed
}

func splitLabels(typed string) (labels []string) {
	if strings.HasPrefix(typed, "[") && strings.HasSuffix(typed, "]") {
		typed = typed[1 : len(typed)-1]
	}
	for label := range strings.SplitSeq(typed, ",") {
		labels = append(labels, unquote(label))
	}
	return without(labels, []string{""})
}

// entry is a field as it stands in a file: what follows its colon, and the lines below it.
type entry struct {
	line  int
	rest  string
	below []string
}

// Parse reads a file that began as the Text of base. A field whose lines are as they were, or were taken out, keeps its value.
func Parse(text string, base Form) (Form, error) {
	before, _, _ := split(base.Text()) // Text gives a sound file
	entries, description, err := split(text)
	if err != nil {
		return base, err
	}
	f := base
	f.Description = description
	for field, value := range reflect.ValueOf(&f).Elem().Fields() {
		key := field.Tag.Get("key")
		switch e, was := entries[key], before[key]; {
		case e == nil || e.rest == was.rest && slices.Equal(e.below, was.below):
		case value.Kind() == reflect.String:
			value.SetString(e.text())
		default:
			value.Set(reflect.ValueOf(e.items(key == "labels")))
		}
	}
	return f, nil
}

// split returns a file's fields by key, and its description.
func split(text string) (entries map[string]*entry, description string, _ error) {
	lines := strings.Split(text, "\n")
	isFence := func(line string) bool { return strings.TrimRight(line, " \t") == fence }
	start := slices.IndexFunc(lines, func(line string) bool { return strings.TrimSpace(line) != "" })
	end := slices.IndexFunc(lines[start+1:], isFence) + start + 1
	if start < 0 || !isFence(lines[start]) || end == start {
		return nil, "", crumb.Errorf(crumb.Invalid, "the file must start with the fields, between two lines of %s", fence)
	}
	entries, last := map[string]*entry{}, (*entry)(nil)
	for i := start + 1; i < end; i++ {
		key, rest, hasColon := strings.Cut(lines[i], ":")
		switch isBelow := lines[i] == "" || strings.ContainsAny(lines[i][:1], " \t-"); {
		case isBelow && last != nil:
			last.below = append(last.below, lines[i])
		case strings.TrimSpace(lines[i]) == "":
		case !hasColon || !isKey(key):
			return nil, "", crumb.Errorf(crumb.Invalid, "line %d: %.40q is no field", i+1, key).
				WithHint("indent a text's further lines, and put the description after the second %s", fence)
		case entries[key] != nil:
			return nil, "", crumb.Errorf(crumb.Invalid, "line %d: %s is on line %d too", i+1, key, entries[key].line)
		default:
			last = &entry{line: i + 1, rest: strings.TrimSpace(rest)}
			entries[key] = last
		}
	}
	return entries, strings.Trim(strings.Join(lines[end+1:], "\n"), "\n"), nil
}

func isKey(key string) bool {
	return key != "description" && slices.ContainsFunc(reflect.VisibleFields(reflect.TypeFor[Form]()), func(f reflect.StructField) bool { return f.Tag.Get("key") == key })
}

func (e *entry) text() string {
	var lines []string
	if e.rest != block {
		lines = append(lines, unquote(e.rest))
	}
	for _, line := range e.below {
		lines = append(lines, strings.TrimPrefix(line, indent))
	}
	return strings.Trim(strings.Join(lines, "\n"), "\n")
}

// items has one for each line. Labels may also share the first.
func (e *entry) items(areLabels bool) []string {
	items := []string{unquote(e.rest)}
	if areLabels || e.rest == "[]" {
		items = splitLabels(e.rest)
	}
	for _, line := range e.below {
		items = append(items, unquote(strings.TrimPrefix(strings.TrimSpace(line)+" ", "- ")))
	}
	return without(items, []string{""})
}
