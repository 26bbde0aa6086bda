package mcp

import (
	"context"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"

	"github.com/crumbs-tracker/crumbs/internal/codec"
	"github.com/crumbs-tracker/crumbs/pkg/crumb"
	"github.com/crumbs-tracker/crumbs/pkg/rpc"
)

// arguments are a tool's input, by the exact names given: the params' decoder would take "Verify" for "verify".
type arguments map[string]codec.Raw

func (a arguments) blank(name string) bool {
	text := string(a[name])
	return text == `""` || slices.Contains([]string{"[]", "{}"}, strings.Join(strings.Fields(text), ""))
}

// decode returns the method's params, and whether the list limit is the tool's own.
func (t tool) decode(ctx context.Context, input *jsonschema.Schema, text []byte) (params any, limited bool, err error) {
	given := arguments{}
	if len(text) > 0 && string(text) != "null" {
		if err := codec.Strict(text, &given); err != nil {
			return nil, false, crumb.Errorf(crumb.Invalid, "the input %v", err)
		}
	}
	// Gemini CLI adds this to every tool for its own scheduler, and passes it on.
	delete(given, "wait_for_previous")
	for name, value := range given {
		param := input.Properties[name]
		if param == nil && !slices.Contains(strings.Fields(gateParams), name) {
			return nil, false, crumb.Errorf(crumb.Invalid, "%s takes no %.60q", t.name(), name).WithHint("it takes: %s", strings.Join(input.PropertyOrder, ", "))
		} else if param != nil && param.Type == "integer" {
			given[name] = whole(value)
		}
	}
	maps.DeleteFunc(given, func(_ string, value codec.Raw) bool { return string(value) == "null" })
	if err := t.checkFilters(given); err != nil {
		return nil, false, err
	}
	t.dropBlanks(ctx, given)
	if t.fields != "" && given["fields"] == nil {
		given["fields"] = []byte(strconv.Quote(t.fields))
	}
	limited = input.Properties["limit"] != nil && given["limit"] == nil
	if limited {
		given["limit"] = []byte(strconv.Itoa(listLimit))
	}
	data, err := codec.Marshal(given)
	if err == nil {
		params, err = t.op.DecodeParams(data)
	}
	if err != nil {
		return nil, false, crumb.AsError(err).WithHint("see the tool's input schema")
	}
	return params, limited, nil
}

// whole respells a number such as 5.0, which to JSON Schema is an integer.
func whole(value codec.Raw) codec.Raw {
	if n, err := strconv.ParseFloat(string(value), 64); err == nil && n == math.Trunc(n) && math.Abs(n) < 1<<53 {
		return strconv.AppendInt(nil, int64(n), 10)
	}
	return value
}

// checkFilters refuses an empty filter where it chooses the issue to work on: dropped, it would let the call take any.
func (t tool) checkFilters(given arguments) error {
	claims := string(given["next"]) == "true" || string(given["resume"]) == "true"
	if prompts := t.op == rpc.Next.Op && (given["id"] == nil || given.blank("id")); !claims && !prompts {
		return nil
	}
	empty := slices.DeleteFunc(strings.Fields(criteria), func(name string) bool { return !given.blank(name) })
	if len(empty) > 0 {
		return crumb.Errorf(crumb.Invalid, "a filter is empty: %s", strings.Join(empty, ", ")).WithHint("give it a value; for no filter, leave it out or give null")
	}
	return nil
}

// dropBlanks drops the params that a model filled in with nothing. In update an empty value clears a
// field, unless the call has one for a field that cannot be cleared: then it too is only filling them in.
func (t tool) dropBlanks(ctx context.Context, given arguments) {
	clears := t.op == rpc.Update.Op
	if clears && slices.ContainsFunc([]string{"title", "type", "priority", "status"}, given.blank) {
		clears = false
		rpc.Warn(ctx, crumb.Warning{Message: "the empty values were taken as not given", Hint: "to clear a field, leave out title, type, priority and status or give them values"})
	}
	maps.DeleteFunc(given, func(name string, _ codec.Raw) bool {
		isField := name != "fields" && name != "depends_on" && slices.Contains(strings.Fields(content+gateParams), name)
		return given.blank(name) && (!clears || !isField)
	})
}
