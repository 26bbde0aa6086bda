package beads

import (
	"bufio"
	"bytes"
	"cmp"
	"fmt"
	"io"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/crumbs-tracker/crumbs/internal/codec"
)

// Other programs and people write beads files too. What they have in another
// shape is rewritten here as bd has it, so that bd's own files pay nothing.

// asLines returns a file that is one JSON array, as bd list --json prints, with each element on the line where it starts.
func asLines(r io.Reader) (io.Reader, error) {
	buffered := bufio.NewReader(r)
	if start, _ := buffered.Peek(64); !bytes.HasPrefix(bytes.TrimSpace(start), []byte("[")) {
		return buffered, nil
	}
	var elements []codec.Raw
	data, err := io.ReadAll(buffered)
	if codec.Unmarshal(bytes.Clone(data), &elements) != nil {
		return bytes.NewReader(data), err // each line will say what is wrong with it
	}
	lines, behind := new(bytes.Buffer), 0
	for _, element := range elements {
		before, rest, _ := bytes.Cut(data, element)
		data, behind = rest, behind+bytes.Count(before, []byte("\n"))
		for ; behind > 0; behind-- {
			lines.WriteByte('\n')
		}
		line, _ := codec.Compact(element) // it was read as JSON
		lines.Write(append(line, '\n'))
		behind += bytes.Count(element, []byte("\n")) - 1
	}
	return lines, err
}

type object map[string]codec.Raw

// mender gives each value of a record the JSON type that its key takes, and notes where that took a guess.
type mender struct{ flaws []string }

// object returns nil for any other value.
func (m *mender) object(data []byte) codec.Raw {
	var o object
	if data[0] != '{' || codec.Unmarshal(bytes.Clone(data), &o) != nil {
		return nil
	}
	for _, key := range slices.Sorted(maps.Keys(o)) {
		switch value := o[key]; key {
		case "created_at", "updated_at", "closed_at", "due_at", "defer_until":
			o[key] = m.time(key, value)
		case "title", "description", "design", "notes", "status", "priority", "issue_type", "estimated_minutes", "close_reason", "external_ref",
			"_type", "type", "dep_type", "dependency_type", "text":
			o[key] = m.text(key, value)
		case "assignee", "author", "created_by", "parent", "issue_id", "depends_on_id":
			o[key] = m.name(key, value)
		case "labels", "depends_on", "acceptance_criteria":
			if value[0] != '"' {
				o[key] = each(value, func(item codec.Raw) codec.Raw { return m.name(key, item) })
			}
		case "dependencies":
			o[key] = each(value, func(item codec.Raw) codec.Raw { return m.entry("depends_on_id", item) })
		case "comments":
			o[key] = each(value, func(item codec.Raw) codec.Raw { return m.entry("text", item) })
		}
	}
	return encode(o, nil)
}

// entry takes a bare value for the one key that matters.
func (m *mender) entry(key string, value codec.Raw) codec.Raw {
	if mended := m.object(value); mended != nil {
		return mended
	}
	return withKey(nil, key, m.text(key, value))
}

// text keeps a list or an object as its JSON, so that nothing is lost.
func (m *mender) text(key string, value codec.Raw) codec.Raw {
	switch value[0] {
	case '"', 'n':
		return value
	case '{', '[':
		if len(value) == len("{}") {
			return codec.Raw("null")
		}
		m.flaws = append(m.flaws, fmt.Sprintf("%s %.40s is not text, and is kept as its JSON", key, value))
	}
	return encode(string(value), nil)
}

// name is text for a key whose value may be an object that stands for a label, a person or an issue.
func (m *mender) name(key string, value codec.Raw) codec.Raw {
	return m.text(key, codec.Raw(cmp.Or(firstOf(value, "depends_on_id", "name", "label", "login", "text", "id"), string(value))))
}

// time reads a number as Unix time: in seconds, or in milliseconds if that would be past the year 5000.
func (m *mender) time(key string, value codec.Raw) codec.Raw {
	number, err := strconv.ParseFloat(string(value), 64)
	switch {
	case err != nil || number != 0 && number < 1e8 || number >= 1e14:
		return m.text(key, value)
	case number == 0:
		return codec.Raw("null")
	case number < 1e11:
		number *= 1000
	}
	return encode(time.UnixMilli(int64(number)).UTC(), nil)
}

// each mends the items of a list, less any null. A lone value is a list of one.
func each(value codec.Raw, mend func(codec.Raw) codec.Raw) codec.Raw {
	var items, mended []codec.Raw
	if codec.Unmarshal(bytes.Clone(value), &items) != nil {
		items = []codec.Raw{value}
	}
	for _, item := range items {
		if !slices.Contains([]string{"null", `""`, "{}"}, string(item)) {
			mended = append(mended, mend(item))
		}
	}
	return encode(mended, nil)
}

// firstOf returns the JSON of the first of the keys that an object has, or "".
func firstOf(data []byte, keys ...string) string {
	var o object
	if len(data) > 0 && codec.Unmarshal(bytes.Clone(data), &o) == nil {
		for _, key := range keys {
			if value := string(o[key]); value != "" && value != "null" {
				return value
			}
		}
	}
	return ""
}

// orAlias returns value, or if that is empty the text that the keys not taken have under another name for it.
func orAlias(value string, rest codec.Rest, names ...string) string {
	if value == "" && len(rest) > 0 {
		_ = codec.UnmarshalString(firstOf(rest, names...), &value) // anything else stays among those keys
	}
	return value
}

// labels is a list that may be written as one string with commas.
type labels list

func (l *labels) UnmarshalJSON(data []byte) error {
	err := (*list)(l).UnmarshalJSON(data)
	if data[0] == '"' && len(*l) == 1 {
		*l = strings.Split((*l)[0], ",")
		for i := range *l {
			(*l)[i] = strings.TrimSpace((*l)[i])
		}
	}
	*l = slices.DeleteFunc(*l, func(label string) bool { return label == "" })
	return err
}
