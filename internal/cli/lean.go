package cli

import (
	"reflect"
	"slices"
	"strings"

	"github.com/alecthomas/kong"
)

// parseLean parses args with a grammar of only the flags that they mention, and
// reports whether that worked. Kong's cost grows with its grammar, and all the
// flags of update would take a sixth of the run. If it fails, nothing has been
// set, and help and errors are left to the whole grammar.
func parseLean(args []string, targets ...any) bool {
	var (
		fields []reflect.StructField
		values []reflect.Value
	)
	for _, target := range targets {
		eachFlag(reflect.ValueOf(target).Elem(), func(field reflect.StructField, value reflect.Value) {
			if isMentioned(field, args) {
				fields = append(fields, reflect.StructField{Name: field.Name, Type: field.Type, Tag: field.Tag})
				values = append(values, value)
			}
		})
	}
	if len(fields) == 0 {
		return len(args) == 0
	}
	grammar := reflect.New(reflect.StructOf(fields))
	parser, err := kong.New(grammar.Interface(), append(parserOptions(), kong.Name("cr"), kong.NoDefaultHelp())...)
	if err == nil {
		err = parseChecked(parser, args)
	}
	if err != nil {
		return false
	}
	for i, value := range values {
		value.Set(grammar.Elem().Field(i))
	}
	return true
}

// eachFlag visits the fields that kong makes flags and arguments of, in its order.
func eachFlag(v reflect.Value, visit func(reflect.StructField, reflect.Value)) {
	for field, value := range v.Fields() {
		_, embedded := field.Tag.Lookup("embed")
		switch {
		case field.Tag.Get("kong") == "-":
		case field.Anonymous || embedded:
			eachFlag(value, visit)
		case field.IsExported():
			visit(field, value)
		}
	}
}

// isMentioned may say yes too often, but never for too few: a field that gets
// its value from anywhere but its flag is always kept.
func isMentioned(field reflect.StructField, args []string) bool {
	for _, key := range [...]string{"arg", "env", "default", "required"} {
		if _, ok := field.Tag.Lookup(key); ok {
			return true
		}
	}
	return slices.ContainsFunc(args, func(arg string) bool {
		if long, ok := strings.CutPrefix(arg, "--"); ok {
			long, _, _ = strings.Cut(long, "=")
			return strings.EqualFold(strings.ReplaceAll(long, "-", ""), field.Name) ||
				long == field.Tag.Get("name") && long != "" || long != "" && strings.Contains(field.Tag.Get("aliases"), long)
		}
		return strings.HasPrefix(arg, "-") && strings.ContainsAny(arg, field.Tag.Get("short"))
	})
}
