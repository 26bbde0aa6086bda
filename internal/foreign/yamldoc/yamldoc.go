// Package yamldoc reads YAML that people wrote into a plain tree.
//
// Every scalar stays the text that was typed, so that the id 3.10 is not the
// number 3.1. Aliases and merge keys are resolved, within the limits on a log
// line, so that no walk of the tree costs more than a file of that size would.
// The package knows nothing about issues.
package yamldoc

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"strconv"

	"go.yaml.in/yaml/v3"

	"github.com/crumbs-tracker/crumbs/internal/codec"
)

// Error is a fault in a document. Cause reads on from the name of the file.
type Error struct {
	// Line is 0 if the fault has no one place.
	Line  int
	Cause string
}

func (e *Error) Error() string { return e.Cause }

// Place names a line of a file as compilers do, or the whole file for line 0.
func Place(path string, line int) string {
	if line == 0 {
		return path
	}
	return path + ":" + strconv.Itoa(line)
}

// Describe gives an error from Load or Parse with the place that it is about.
func Describe(path string, err error) string {
	if fault, ok := errors.AsType[*Error](err); ok {
		return Place(path, fault.Line) + ": " + fault.Cause
	}
	if failure, ok := errors.AsType[*fs.PathError](err); ok {
		err = failure.Err
	}
	return fmt.Sprintf("%s: cannot be read (%v)", path, err)
}

// Load returns a file's text, with Unix line endings.
func Load(path string) ([]byte, error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	return Text(f)
}

// Text is Load for a file that is open.
func Text(r io.Reader) ([]byte, error) {
	data, err := io.ReadAll(io.LimitReader(codec.Text(r), codec.MaxBytes+1))
	if len(data) > codec.MaxBytes {
		return nil, &Error{Cause: codec.ErrTooLong.Error()}
	}
	return bytes.ReplaceAll(bytes.ReplaceAll(data, []byte("\r\n"), []byte("\n")), []byte("\r"), []byte("\n")), err
}

// maxSeparators bounds the values in a document. The parser takes hundreds of bytes
// for each, and can be neither limited nor stopped once it has begun.
const maxSeparators = 1_000_000

// Parse reads one document. An empty one is Null.
func Parse(data []byte) (*Value, error) {
	separators := 0
	for _, separator := range []string{"\n", ",", "[", "{", "- ", "? ", ": "} {
		separators += bytes.Count(data, []byte(separator))
	}
	if separators > maxSeparators {
		return nil, &Error{Cause: "has more than the limit of 1,000,000 lines, keys and items"}
	}
	decoder, root := yaml.NewDecoder(bytes.NewReader(data)), new(Value)
	for {
		var doc yaml.Node
		if err := decoder.Decode(&doc); errors.Is(err, io.EOF) {
			return root, nil
		} else if err != nil {
			line, cause := codec.YAMLFault(data, err)
			return nil, &Error{line, cause}
		}
		value, err := (&builder{anchors: map[*yaml.Node]*Value{}}).build(doc.Content[0], 1)
		switch {
		case err != nil:
			return nil, err
		case value.Kind == Null:
		case root.Kind != Null:
			return nil, &Error{doc.Line, "has a second YAML document, where one is expected"}
		default:
			root = value
		}
	}
}

// builder makes each anchored value once, and lets its aliases share it.
type builder struct{ anchors map[*yaml.Node]*Value }

func (b *builder) build(n *yaml.Node, depth int) (v *Value, err error) {
	if n.Kind == yaml.AliasNode {
		v = b.anchors[n.Alias]
		if v == nil {
			return nil, &Error{n.Line, "has an alias inside the value that it stands for"}
		}
	} else {
		v, err = b.fill(n, depth)
	}
	switch {
	case err != nil:
		return nil, err
	case depth+v.height > codec.MaxDepth:
		return nil, &Error{n.Line, codec.ErrTooDeep.Error()}
	case v.size > codec.MaxBytes:
		return nil, &Error{n.Line, codec.ErrTooLong.Error() + " once its aliases and nesting are written out"}
	case n.Anchor != "":
		b.anchors[n] = v
	}
	return v, nil
}

func (b *builder) fill(n *yaml.Node, depth int) (*Value, error) {
	v := &Value{Line: n.Line, size: 2 + len(n.Value), count: 1}
	children := make([]*Value, len(n.Content))
	for i, node := range n.Content {
		child, err := b.build(node, depth+1)
		if err != nil {
			return nil, err
		}
		// Each level indents all that is below it. The sums stop short of overflow.
		v.size, v.count = min(v.size+child.size+child.count, codec.MaxBytes+1), min(v.count+child.count, codec.MaxBytes)
		children[i], v.height = child, max(v.height, child.height+1)
	}
	switch tag := n.ShortTag(); {
	case n.Kind == yaml.SequenceNode:
		v.Kind, v.Items = List, children
	case n.Kind == yaml.MappingNode && v.size <= codec.MaxBytes:
		return v, v.setFields(n.Content, children)
	case tag != "!!null":
		v.Kind, v.Text, v.bare = Scalar, n.Value, tag == "!!int" || tag == "!!float" || tag == "!!bool"
		if n.Style == 0 && !v.bare {
			v.Comment = n.LineComment
		}
	}
	return v, nil
}

func (v *Value) setFields(nodes []*yaml.Node, pairs []*Value) error {
	v.Kind = Map
	var merged []*Value
	lines := make(map[string]int, len(pairs)/2)
	for i := 0; i < len(pairs); i += 2 {
		field := Field{pairs[i].Text, nodes[i].Line, pairs[i+1]}
		switch first, twice := lines[field.Name()]; {
		case nodes[i].ShortTag() == "!!merge":
			merged = append(merged, field.Value.List()...)
		case pairs[i].Kind > Scalar:
			return &Error{field.Line, "has a key that is not text"}
		case twice:
			return &Error{field.Line, fmt.Sprintf("has the key %.60q a second time, after line %d", field.Key, first)}
		default:
			v.Fields, lines[field.Name()] = append(v.Fields, field), field.Line
		}
	}
	for _, source := range merged {
		if source.Kind != Map {
			return &Error{source.Line, "merges a value that has no keys"}
		}
		for _, field := range source.Fields {
			if _, set := lines[field.Name()]; !set {
				v.Fields, lines[field.Name()] = append(v.Fields, field), field.Line
			}
		}
	}
	return nil
}
