package event

import (
	"encoding/binary"
	"encoding/hex"
	"math/rand/v2"
	"strings"

	"github.com/zeebo/xxh3"
)

// blankID stands in for a line's id while Batch.Add hashes the line.
const blankID = "0000000000000000"

// Preimage is what Batch.Add hashed, if it was left to give the line its id.
func (l *Line) Preimage() string { return strings.Replace(l.Raw, l.ID, blankID, 1) }

// Hashed reports whether the line's id is the hash that Batch.Add gives, as only an importer's is.
func (l *Line) Hashed() bool { return hashID(l.Preimage()) == l.ID }

// HashUID derives a uid from the parts that identify an issue in its source,
// so that every clone derives the same one.
func HashUID(parts ...string) string { return HashEventID(parts...)[:12] }

// HashEventID derives an event id from the parts that identify the event.
func HashEventID(parts ...string) string { return hashID(strings.Join(parts, "\x00")) }

// RandomID returns a new event id. Its first 12 characters make a uid.
func RandomID() string {
	var id [8]byte
	binary.BigEndian.PutUint64(id[:], rand.Uint64()) // seeded by the system, and cheaper to start than crypto/rand
	return hex.EncodeToString(id[:])
}

func hashID(content string) string {
	sum := xxh3.HashString128(content).Bytes()
	return hex.EncodeToString(sum[:8])
}

// HashID is the Hash of a line with the given event id.
func HashID(id string) uint64 { return xxh3.HashString(id) }
