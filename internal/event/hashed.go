package event

import "strings"

// blankID stands in for a line's id while Batch.Add hashes the line.
const blankID = "0000000000000000"

// Preimage is what Batch.Add hashed, if it was left to give the line its id.
func (l *Line) Preimage() string { return strings.Replace(l.Raw, l.ID, blankID, 1) }

// Hashed reports whether the line's id is the hash that Batch.Add gives, as only an importer's is.
func (l *Line) Hashed() bool { return hashID(l.Preimage()) == l.ID }
