package schema

import (
	"encoding/json"
	"reflect"
	"slices"

	"github.com/google/jsonschema-go/jsonschema"

	"github.com/crumbs-tracker/crumbs/internal/build"
	"github.com/crumbs-tracker/crumbs/pkg/crumb"
	"github.com/crumbs-tracker/crumbs/pkg/rpc"
)

// Document is an OpenRPC document.
type Document struct {
	OpenRPC string `json:"openrpc"`
	Info    struct {
		Title       string `json:"title"`
		Description string `json:"description"`
		Version     string `json:"version"`
	} `json:"info"`
	Methods    []Method `json:"methods"`
	Components struct {
		Schemas map[string]*jsonschema.Schema `json:"schemas"`
	} `json:"components"`
}

// Method describes one method.
type Method struct {
	Name           string       `json:"name"`
	Summary        string       `json:"summary"`
	ParamStructure string       `json:"paramStructure"`
	Params         []Descriptor `json:"params"`
	Result         Descriptor   `json:"result"`
}

// Descriptor describes a param or a result.
type Descriptor struct {
	Name        string             `json:"name"`
	Description string             `json:"description,omitempty"`
	Required    bool               `json:"required,omitempty"`
	Schema      *jsonschema.Schema `json:"schema"`
}

// OpenRPC returns the document that describes every method of the socket.
func OpenRPC() ([]byte, error) { return Describe(slices.Concat(rpc.Ops(), rpc.DaemonOps())) }

// Describe returns the OpenRPC document of the given methods.
func Describe(ops []*rpc.Op) ([]byte, error) {
	doc := Document{OpenRPC: "1.3.2"}
	doc.Info.Title, doc.Info.Version = "Crumbs", build.Version()
	doc.Info.Description = "After subscribe or watch, the daemon sends notifications named changed, whose params are a Change. The data of an error is an Error."
	shared := doc.share()
	for _, op := range ops {
		method := Method{op.Name, op.Summary, "by-name", []Descriptor{}, Descriptor{Name: "result", Schema: of(op.Result, shared)}}
		params := Params(op.Params)
		// OpenRPC wants the required params first.
		for _, required := range []bool{true, false} {
			for _, name := range params.PropertyOrder {
				if param := *params.Properties[name]; slices.Contains(params.Required, name) == required {
					method.Params = append(method.Params, Descriptor{name, param.Description, required, &param})
					param.Description = ""
				}
			}
		}
		doc.Methods = append(doc.Methods, method)
	}
	return json.Marshal(&doc)
}

// share puts the large types among the components, and returns what refers to them.
func (doc *Document) share() known {
	doc.Components.Schemas = map[string]*jsonschema.Schema{}
	add := func(t reflect.Type) *jsonschema.Schema {
		s := of(t, nil)
		if _, trimmable := t.FieldByName("UID"); trimmable {
			s.Required = nil // the fields param can leave out any of them
		}
		doc.Components.Schemas[t.Name()] = s
		return &jsonschema.Schema{Ref: "#/components/schemas/" + t.Name()}
	}
	oneOrMany := func(item *jsonschema.Schema) *jsonschema.Schema {
		return &jsonschema.Schema{OneOf: []*jsonschema.Schema{item, {Type: "array", Items: item.CloneSchemas()}}}
	}
	view, detail := add(reflect.TypeFor[crumb.View]()), add(reflect.TypeFor[crumb.Detail]())
	branch := add(reflect.TypeFor[crumb.Branch]())
	add(reflect.TypeFor[crumb.Change]())
	add(reflect.TypeFor[crumb.Error]())
	return known{
		reflect.TypeFor[crumb.View]():                  view,
		reflect.TypeFor[crumb.Branch]():                branch,
		reflect.TypeFor[crumb.Row]():                   add(reflect.TypeFor[crumb.Row]()),
		reflect.TypeFor[rpc.OneOrMany[crumb.View]]():   oneOrMany(view),
		reflect.TypeFor[rpc.OneOrMany[crumb.Detail]](): oneOrMany(detail),
	}
}
