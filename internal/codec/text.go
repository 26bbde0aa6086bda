package codec

import (
	"io"
	"os"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Text reads r as UTF-8, or as the encoding that its byte order mark names.
func Text(r io.Reader) io.Reader {
	return transform.NewReader(r, unicode.BOMOverride(transform.Nop))
}

// ReadFile reads a whole file through Text.
func ReadFile(path string) ([]byte, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	data, _, err = transform.Append(unicode.BOMOverride(transform.Nop), make([]byte, 0, len(data)), data)
	return data, err
}
