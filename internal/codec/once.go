package codec

import (
	"bytes"
	"encoding/json"
)

// The fast library compiles each type when it first meets it, which takes a
// tenth of a short run of cr. For a value that is handled once, the standard
// library is done sooner.

// MarshalOnce is Marshal for a process that encodes one value of the type.
func MarshalOnce(v any) ([]byte, error) {
	var buf bytes.Buffer
	enc := json.NewEncoder(&buf)
	enc.SetEscapeHTML(false)
	err := enc.Encode(v)
	return bytes.TrimSuffix(buf.Bytes(), []byte("\n")), err
}

// UnmarshalOnce is Unmarshal for a process that decodes one value of the type.
func UnmarshalOnce(data []byte, v any) error {
	if len(data) > 8<<10 {
		return Unmarshal(data, v)
	}
	return json.Unmarshal(data, v)
}
