package index

import (
	"encoding/binary"

	"github.com/crumbs-tracker/crumbs/internal/event"
)

// The first byte of a key of a saved index says what it holds.
const (
	// childKey and dependentKey have two uids, and no value.
	childKey     = 'c'
	dependentKey = 'd'
	// seenKey has the hashes of event ids and of whole writes that start with some bits.
	seenKey = 'e'
	headKey = "h"
	nameKey = 'i'
	// memoriesKey has the lines of the memories.
	memoriesKey = "m"
	nodeKey     = 'n'
	// shelfKey has a shelf, a place on it and a uid, and no value.
	shelfKey = 's'
)

func linkKey(kind byte, to, from string) string { return string(kind) + to + "\x00" + from }

// record is a value being written. Numbers take as many bytes as they need.
type record []byte

func (r *record) number(values ...int64) {
	for _, v := range values {
		*r = binary.AppendVarint(*r, v)
	}
}

func (r *record) count(size int) { r.number(int64(size)) }

func (r *record) text(values ...string) {
	for _, v := range values {
		r.count(len(v))
		*r = append(*r, v...)
	}
}

func (r *record) flags(values ...bool) {
	var bits int64
	for i, set := range values {
		if set {
			bits |= 1 << i
		}
	}
	r.number(bits)
}

// node writes a link, which may be nil.
func (r *record) node(n *Node) {
	if n == nil {
		r.text("")
	} else {
		r.text(n.UID)
	}
}

func (r *record) nodes(all []*Node) {
	r.count(len(all))
	for _, n := range all {
		r.node(n)
	}
}

// line writes where a line is, or the line itself if it is in no log.
func (r *record) line(l *event.Line, whole bool) {
	r.number(int64(l.Kind.Log()), int64(l.Number))
	if whole {
		r.number(-1)
		r.text(l.Raw)
	} else {
		r.number(l.Offset, int64(len(l.Raw)))
	}
}

// reader is what is left of a record. Reading past its end panics, like any other sign of damage.
type reader string

func (r *reader) number() int64 {
	v, size := binary.Varint([]byte((*r)[:min(len(*r), binary.MaxVarintLen64)]))
	if size <= 0 {
		panic(errDamaged)
	}
	*r = (*r)[size:]
	return v
}

func (r *reader) count() int { return int(r.number()) }

func (r *reader) time() event.Time { return event.Time(r.number()) }

func (r *reader) text() string {
	size := r.count()
	text := (*r)[:size]
	*r = (*r)[size:]
	return string(text)
}

func (r *reader) flags(values ...*bool) {
	bits := r.number()
	for i, v := range values {
		*v = bits&(1<<i) != 0
	}
}

func (r *reader) node(ix *Index) *Node {
	if uid := r.text(); uid != "" {
		return ix.need(uid)
	}
	return nil
}

func (r *reader) nodes(ix *Index) (all []*Node) {
	for range r.count() {
		all = append(all, r.node(ix))
	}
	return all
}

// line reads a line back, and decodes it into h.
func (r *reader) line(ix *Index, h *event.Head) {
	log, number, offset := event.Log(r.number()), r.number(), r.number()
	var raw string
	if offset < 0 {
		raw = r.text()
	} else {
		raw = ix.saved.from.Line(log, offset, r.count())
	}
	ix.saved.check(ix.decoder.Decode(log, raw, h) == nil)
	h.Offset, h.Number = offset, int32(number)
}
