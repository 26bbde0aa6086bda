package mcp

import (
	"bytes"
	"encoding/json"
	"fmt"
	"slices"
)

// shorten drops the keys that hold null, "" or [], which are half of a view and
// tell a model nothing. It keeps the order of the rest, and counts the items of a list.
func shorten(value []byte) (short []byte, items int, err error) {
	if value[0] != '{' && value[0] != '[' {
		return value, 0, nil
	}
	decoder := json.NewDecoder(bytes.NewReader(value))
	_, _ = decoder.Token() // the bracket that was just seen
	var kept [][]byte
	for decoder.More() {
		var prefix []byte
		if value[0] == '{' {
			key, _ := decoder.Token() // Decode reports any error
			quoted, _ := json.Marshal(key)
			prefix = fmt.Appendf(nil, "%s:", quoted)
		}
		var member json.RawMessage
		if err := decoder.Decode(&member); err != nil {
			return nil, 0, err
		}
		if prefix != nil && slices.Contains([]string{"null", `""`, "[]"}, string(member)) {
			continue
		}
		if member, _, err = shorten(member); err != nil {
			return nil, 0, err
		}
		kept = append(kept, append(prefix, member...))
	}
	return slices.Concat(value[:1], bytes.Join(kept, []byte(",")), value[len(value)-1:]), len(kept), nil
}
