package service

import (
	"bytes"
	"reflect"
	"slices"
	"strings"
	"sync"

	"github.com/crumbs-tracker/crumbs/internal/codec"
	"github.com/crumbs-tracker/crumbs/internal/index"
	"github.com/crumbs-tracker/crumbs/internal/memory"
	"github.com/crumbs-tracker/crumbs/internal/parallel"
	"github.com/crumbs-tracker/crumbs/internal/service/present"
	"github.com/crumbs-tracker/crumbs/internal/store"
	"github.com/crumbs-tracker/crumbs/pkg/crumb"
	"github.com/crumbs-tracker/crumbs/pkg/rpc"
)

// projection encodes values of a struct type T, whole or trimmed to some fields.
type projection[T any] struct {
	// fields is nil for the whole.
	fields    []projectedField
	needsText bool
	// words are those of a search.
	words []string
}

type projectedField struct {
	key   string
	index []int
}

func project[T any](p rpc.Projection) (projection[T], error) {
	out := projection[T]{needsText: len(p.Fields) == 0}
	if len(p.Fields) == 0 {
		return out, nil
	}
	all := jsonFields(reflect.TypeFor[T]())
	for name := range strings.SplitSeq(strings.Join(p.Fields, ","), ",") {
		name = strings.TrimSpace(name)
		named := func(f projectedField) bool { return f.key == name }
		if i := slices.IndexFunc(all, named); i < 0 {
			keys := make([]string, len(all))
			for i, f := range all {
				keys[i] = f.key
			}
			return out, crumb.Errorf(crumb.Invalid, "there is no field %q", name).WithHint("the fields are %s", strings.Join(keys, ", "))
		} else if !slices.ContainsFunc(out.fields, named) {
			out.fields, out.needsText = append(out.fields, all[i]), out.needsText || present.NeedsText(name)
		}
	}
	return out, nil
}

// fieldCache holds the result of jsonFields for each type, and scratch the buffers that lists are encoded in.
var (
	fieldCache sync.Map
	scratch    = sync.Pool{New: func() any { return new(bytes.Buffer) }}
)

func jsonFields(t reflect.Type) (fields []projectedField) {
	if known, ok := fieldCache.Load(t); ok {
		return known.([]projectedField)
	}
	for _, f := range reflect.VisibleFields(t) {
		if !f.Anonymous {
			fields = append(fields, projectedField{strings.Split(f.Tag.Get("json"), ",")[0], f.Index})
		}
	}
	fieldCache.Store(t, fields)
	return fields
}

// names reports whether the caller asked for a field by name.
func (p projection[T]) names(key string) bool {
	return slices.ContainsFunc(p.fields, func(f projectedField) bool { return f.key == key })
}

// views returns what builds the view of any of the nodes.
func (p projection[T]) views(state *store.State, nodes []*index.Node) func(*index.Node) crumb.View {
	build := present.Outline
	if p.needsText {
		build = present.View
	}
	unblocks, withEdges, withMatch := p.unblocks(state, nodes), p.names("dependencies"), p.names("match")
	return func(n *index.Node) crumb.View {
		if len(nodes) > largeAnswer {
			state.GiveWay()
		}
		v := build(n, state.Workflows)
		v.Unblocks = unblocks[n]
		if withEdges {
			v.Dependencies = present.Dependencies(n)
		}
		if withMatch {
			v.Match = present.Match(n, p.words)
		}
		return v
	}
}

// unblocks counts for all the nodes at once, which shares the work, and only if that field is wanted.
func (p projection[T]) unblocks(state *store.State, nodes []*index.Node) map[*index.Node]int {
	if !p.names("unblocks") {
		return nil
	}
	counts := make(map[*index.Node]int, len(nodes))
	for i, count := range state.Unblocks(nodes) {
		counts[nodes[i]] = count
	}
	return counts
}

// append writes v to buf, followed by a comma.
func (p projection[T]) append(buf *bytes.Buffer, v *T) error {
	value := func(v any) error {
		err := codec.AppendFew(buf, v)
		if err == nil {
			buf.Bytes()[buf.Len()-1] = ','
		}
		return err
	}
	if p.fields == nil {
		return value(v)
	}
	buf.WriteByte('{')
	for _, f := range p.fields {
		buf.WriteByte('"')
		buf.WriteString(f.key)
		buf.WriteString(`":`)
		if err := value(reflect.ValueOf(v).Elem().FieldByIndex(f.index).Addr().Interface()); err != nil {
			return err
		}
	}
	buf.Truncate(buf.Len() - 1)
	buf.WriteString("},")
	return nil
}

// largeAnswer is about how many views it takes to outgrow the slack that a daemon keeps.
const largeAnswer = 500

// encodeEach encodes what build makes of each item, on all cores, with commas between.
func encodeEach[T, Item any](p projection[T], items []Item, build func(Item) T) (rpc.JSON, error) {
	var (
		failure error
		once    sync.Once
	)
	if len(items) > largeAnswer {
		defer memory.Answer()()
	}
	pieces := parallel.Relay(items, 128, func(items []Item) []byte {
		buf := scratch.Get().(*bytes.Buffer)
		defer scratch.Put(buf)
		buf.Reset()
		v := new(T)
		for _, item := range items {
			*v = build(item)
			if err := p.append(buf, v); err != nil {
				once.Do(func() { failure = err })
			}
		}
		return bytes.Clone(buf.Bytes())
	})
	if last := len(pieces) - 1; last >= 0 {
		pieces[last] = bytes.TrimSuffix(pieces[last], []byte(","))
	}
	return pieces, failure
}

func bracket(items rpc.JSON) rpc.JSON {
	return slices.Concat(rpc.JSON{[]byte("[")}, items, rpc.JSON{[]byte("]")})
}
