// Package schema describes the method table in JSON Schema, for the OpenRPC
// document and for MCP. All of it comes from the types and their help tags, so
// it cannot drift from what the methods accept. cr does not link it.
package schema

import (
	"maps"
	"reflect"
	"slices"
	"strings"
	"time"

	"github.com/google/jsonschema-go/jsonschema"

	"github.com/crumbs-tracker/crumbs/internal/codec"
	"github.com/crumbs-tracker/crumbs/pkg/crumb"
)

type known = map[reflect.Type]*jsonschema.Schema

// of returns the schema of t, with the given ones for the types inside it that they name.
func of(t reflect.Type, given known) *jsonschema.Schema {
	// These types choose their own JSON, which reflection cannot see.
	types := known{
		reflect.TypeFor[crumb.List]():     {Type: "array", Items: &jsonschema.Schema{Type: "string"}},
		reflect.TypeFor[crumb.Priority](): {Type: "integer", Minimum: new(0.0), Maximum: new(4.0)},
		reflect.TypeFor[crumb.Duration](): {Type: "string"},
		reflect.TypeFor[crumb.Since]():    {Type: "string"},
		reflect.TypeFor[crumb.Date]():     {Type: "string"},
		reflect.TypeFor[time.Time]():      {Type: "string", Format: "date-time"},
		reflect.TypeFor[codec.Raw]():      {Types: []string{"null", "object"}},
	}
	maps.Copy(types, given)
	s, err := jsonschema.ForType(t, &jsonschema.ForOptions{TypeSchemas: types})
	if err != nil {
		panic(err) // the table holds a type that has no JSON, which any test of it finds
	}
	return s
}

// Params returns the schema of a method's params.
func Params(t reflect.Type) *jsonschema.Schema {
	s := of(t, nil)
	for _, field := range reflect.VisibleFields(t) {
		name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
		param := s.Properties[name]
		if param == nil {
			continue
		}
		param.Description = field.Tag.Get("help")
		// A param is left out rather than null, and some models' APIs refuse a list of types.
		if i := slices.IndexFunc(param.Types, func(name string) bool { return name != "null" }); i >= 0 {
			param.Type, param.Types = param.Types[i], nil
		}
	}
	return s
}
