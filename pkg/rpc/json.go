package rpc

import (
	"bytes"
	"io"
)

// JSON is one encoded value in pieces. A large list is encoded on several cores
// and goes to the socket or to stdout without being joined or scanned again.
type JSON [][]byte

// Encoded is JSON that decodes into a T.
type Encoded[T any] JSON

// Len is the length in bytes.
func (j JSON) Len() (size int) {
	for _, piece := range j {
		size += len(piece)
	}
	return size
}

// Bytes joins the pieces.
func (j JSON) Bytes() []byte {
	if len(j) == 1 {
		return j[0]
	}
	return bytes.Join(j, nil)
}

// WriteTo implements io.WriterTo. A small value takes one write.
func (j JSON) WriteTo(w io.Writer) (written int64, err error) {
	if j.Len() < 64<<10 {
		j = JSON{j.Bytes()}
	}
	for _, piece := range j {
		n, err := w.Write(piece)
		written += int64(n)
		if err != nil {
			return written, err
		}
	}
	return written, nil
}
