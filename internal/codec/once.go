package codec

import (
	"bytes"
	"encoding/json"
	"sync/atomic"
)

// The fast library compiles each type when it first meets it, which takes a
// tenth of a short run of cr. For a value that is handled once, the standard
// library is done sooner.

// MarshalOnce is Marshal for a process that encodes one value of the type.
func MarshalOnce(v any) ([]byte, error) {
	var buf bytes.Buffer
	err := appendOnce(&buf, v)
	return bytes.TrimSuffix(buf.Bytes(), []byte("\n")), err
}

func appendOnce(buf *bytes.Buffer, v any) error {
	enc := json.NewEncoder(buf)
	enc.SetEscapeHTML(false)
	return enc.Encode(v)
}

// AppendFew is Append for a process that may encode only a few values in all. Its
// bytes may differ from one call to the next in how they escape, so it is not for what is hashed.
func AppendFew(buf *bytes.Buffer, v any) error {
	const few = 128
	if appended.Load() < few {
		appended.Add(1)
		return appendOnce(buf, v)
	}
	return Append(buf, v)
}

var appended atomic.Int32

// UnmarshalOnce is Unmarshal for a process that decodes one value of the type.
func UnmarshalOnce(data []byte, v any) error {
	if len(data) > 8<<10 {
		return Unmarshal(data, v)
	}
	return json.Unmarshal(data, v)
}
