package form

import (
	"reflect"
	"slices"
	"strings"
)

// Marker starts the first of the lines that set off two versions of a text.
const Marker = "<<<<<<< yours"

// Lines merges two versions of a text, and reports whether it had to set off a part with markers.
type Lines func(mine, base, theirs string) (merged string, clashed bool)

// Merge returns theirs with the changes that lead from base to mine, and the fields in which
// the two clash. Each of those holds both versions.
func Merge(mine, base, theirs Form, lines Lines) (merged Form, clashes []string) {
	mine.Labels = slices.Concat(without(theirs.Labels, without(base.Labels, mine.Labels)), without(mine.Labels, slices.Concat(base.Labels, theirs.Labels)))
	base.Labels, merged = theirs.Labels, theirs
	for field, value := range reflect.ValueOf(&merged).Elem().Fields() {
		own := reflect.ValueOf(mine).FieldByIndex(field.Index)
		m, b, t := asText(own), asText(reflect.ValueOf(base).FieldByIndex(field.Index)), asText(value)
		if m == b || m == t {
			continue
		} else if t == b {
			value.Set(own)
			continue
		}
		text, clashed := lines(m, b, t)
		if value.Kind() == reflect.String {
			value.SetString(text)
		} else {
			value.Set(reflect.ValueOf(strings.Split(text, "\n")))
		}
		if clashed {
			clashes = append(clashes, field.Tag.Get("key"))
		}
	}
	return merged, clashes
}

func asText(value reflect.Value) string {
	if items, ok := reflect.TypeAssert[[]string](value); ok {
		return strings.Join(items, "\n")
	}
	return value.String()
}
