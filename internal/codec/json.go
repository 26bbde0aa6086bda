// Package codec is the one place that names the JSON library and the text
// decoder, so that every reader and writer has the same options and limits.
// It knows nothing about issues.
package codec

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"reflect"
	"strings"
	"unsafe"

	json "github.com/goccy/go-json"
	"github.com/goccy/go-json/jsontext"
	jsonv2 "github.com/goccy/go-json/v2"
)

// Limits on one log line or one request.
const (
	MaxBytes = 16 << 20
	MaxDepth = 1000
)

// Errors for input past a limit.
var (
	ErrTooLong = errors.New("is longer than the limit of 16 MiB")
	ErrTooDeep = errors.New("is nested deeper than the limit of 1,000")
)

// Raw is JSON that stays encoded.
type Raw = json.RawMessage

// Marshal encodes v on one line, leaving <, > and & readable.
func Marshal(v any) ([]byte, error) {
	return json.MarshalWithOption(v, json.DisableHTMLEscape())
}

// Append encodes v onto the end of buf, and then a newline.
func Append(buf *bytes.Buffer, v any) error {
	return json.NewEncoder(buf).EncodeWithOption(v, json.DisableHTMLEscape())
}

// Unmarshal decodes data into v and ignores unknown keys. Strings in v may
// share memory with data, which must not change afterwards.
func Unmarshal(data []byte, v any) error {
	return explain(json.UnmarshalWithOption(data, v, json.DecodeNoCopyString()))
}

// UnmarshalString is Unmarshal for input that is already a string.
func UnmarshalString(data string, v any) error {
	return Unmarshal(unsafe.Slice(unsafe.StringData(data), len(data)), v)
}

// Rest collects, as one JSON object, the keys that the other fields of a struct
// do not take. Tag it `json:",embed"` and decode with UnmarshalKeeping.
type Rest = jsontext.Value

// UnmarshalKeeping is Unmarshal for a struct that has a Rest.
func UnmarshalKeeping(data []byte, v any) error {
	err := jsonv2.Unmarshal(data, v, jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))
	if err == nil {
		return nil
	}
	// The other decoder fails in the same way, in the terms that explain knows.
	return cmp.Or(Unmarshal(data, v), explain(err))
}

// Strict decodes data into v and refuses a key that v does not have.
func Strict(data []byte, v any) error {
	if err := Check(data); err != nil {
		return err
	}
	dec := json.NewDecoder(bytes.NewReader(data))
	dec.DisallowUnknownFields()
	return explain(dec.Decode(v))
}

// Check says why data is not one JSON value within the limits.
func Check(data []byte) error {
	if err := CheckLimits(data); err != nil || json.Valid(data) {
		return err
	}
	return Unmarshal(data, new(struct{}))
}

// CheckLimits refuses input that is too long or too deeply nested.
func CheckLimits(data []byte) error {
	if len(data) > MaxBytes {
		return ErrTooLong
	}
	if len(data) <= MaxDepth || bytes.Count(data, []byte("["))+bytes.Count(data, []byte("{")) <= MaxDepth {
		return nil
	}
	depth, quoted := 0, false
	for i := 0; i < len(data); i++ {
		switch c := data[i]; {
		case c == '"':
			quoted = !quoted
		case quoted && c == '\\':
			i++
		case quoted:
		case c == '[' || c == '{':
			depth++
			if depth > MaxDepth {
				return ErrTooDeep
			}
		case c == ']' || c == '}':
			depth--
		}
	}
	return nil
}

// Compact returns data without the white space between its tokens.
func Compact(data []byte) (Raw, error) {
	var buf bytes.Buffer
	err := json.Compact(&buf, data)
	return buf.Bytes(), explain(err)
}

// Shared returns b as a string without copying it. b must not change afterwards.
func Shared(b []byte) string { return unsafe.String(unsafe.SliceData(b), len(b)) }

// SyntaxError is input that is not JSON at all.
type SyntaxError struct{ Cause string }

func (e *SyntaxError) Error() string { return "is not JSON (" + e.Cause + ")" }

// explain rewords the library's errors, which speak of Go types, as predicates
// that can follow "a line that" or "the payload".
func explain(err error) error {
	if err == nil {
		return nil
	}
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		return &SyntaxError{strings.TrimPrefix(syntax.Error(), "json: ")}
	}
	if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		if mismatch.Field == "" {
			return fmt.Errorf("is a JSON %s, not %s", mismatch.Value, noun(mismatch.Type))
		}
		key := mismatch.Field[strings.LastIndexByte(mismatch.Field, '.')+1:]
		if strings.Trim(key, "0123456789") == "" { // a list's item has only its place for a name
			key = mismatch.Field
		}
		return fmt.Errorf("has a JSON %s for %q, which takes %s", mismatch.Value, key, noun(mismatch.Type))
	}
	if key, ok := strings.CutPrefix(err.Error(), "json: unknown field "); ok {
		return fmt.Errorf("has the unknown field %s", key)
	}
	return fmt.Errorf("has a bad value: %w", err)
}

func noun(t reflect.Type) string {
	switch t.Kind() {
	case reflect.Pointer:
		return noun(t.Elem())
	case reflect.String:
		return "a string"
	case reflect.Bool:
		return "true or false"
	case reflect.Slice:
		return "a list"
	case reflect.Struct, reflect.Map:
		return "an object"
	default:
		return "a whole number"
	}
}
