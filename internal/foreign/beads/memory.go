package beads

import (
	"bytes"
	"cmp"
	"slices"
	"strings"

	"github.com/crumbs-tracker/crumbs/internal/codec"
	"github.com/crumbs-tracker/crumbs/internal/event"
	"github.com/crumbs-tracker/crumbs/internal/index"
)

const memoryType = "memory"

// memoryOf converts a record that is not an issue. One that is no memory either is carried whole, and never shown.
// It returns nil for the header that says where an export came from, which would be untrue of the next one.
func memoryOf(line []byte) *event.MemoryEvent {
	var r struct {
		Type  string     `json:"_type"`
		Key   name       `json:"key"`
		Value string     `json:"value"`
		Rest  codec.Rest `json:",embed"`
	}
	if err := codec.UnmarshalKeeping(bytes.Clone(line), &r); err == nil && strings.EqualFold(r.Type, memoryType) && r.Value != "" {
		e := event.NewMemoryEvent(cmp.Or(string(r.Key), event.MemoryID(r.Value)))
		e.Text, e.Extra = r.Value, codec.Raw(r.Rest)
		return e
	}
	recordType := firstOf(line, "_type")
	if recordType == "" {
		return nil
	}
	var keys object
	_ = codec.Unmarshal(bytes.Clone(line), &keys) // it has a key, so it is an object
	delete(keys, "_type")
	// With its keys sorted, it is the same record whichever program wrote it last.
	whole := withKey(encode(keys, nil), "_type", []byte(recordType))
	e := event.NewMemoryEvent(event.MemoryID(recordType + cmp.Or(firstOf(line, "id", "key"), string(whole))))
	e.Extra = whole
	return e
}

// distinctMemories keeps the last memory under each key, as bd's import does. In any other
// record, an id may be that of an issue which it is about, so those that share one go by their content.
func distinctMemories(all []*event.MemoryEvent) []*event.MemoryEvent {
	counts := map[string]int{}
	for _, e := range all {
		counts[e.ID]++
	}
	for _, e := range all {
		if e.Text == "" && counts[e.ID] > 1 {
			e.ID = event.MemoryID(string(e.Extra))
		}
	}
	slices.Reverse(all)
	slices.SortStableFunc(all, func(a, b *event.MemoryEvent) int { return strings.Compare(a.ID, b.ID) })
	return slices.CompactFunc(all, func(a, b *event.MemoryEvent) bool { return a.ID == b.ID })
}

// ExportMemories returns the lines of a beads file that are not issues, in bd's order.
func ExportMemories(ix *index.Index) (lines []codec.Raw) {
	for _, id := range ix.MemoryIDs() {
		switch m := ix.Memory(id).Memory(); {
		case m.Shown():
			lines = append(lines, encode(struct {
				Type  string `json:"_type"`
				Key   string `json:"key"`
				Value string `json:"value"`
			}{memoryType, m.Name(), m.Text}, m.Extra))
		case !m.Removed && !IsIssue(m.Extra):
			lines = append(lines, m.Extra)
		}
	}
	slices.SortFunc(lines, func(a, b codec.Raw) int { return bytes.Compare(a, b) })
	return slices.CompactFunc(lines, func(a, b codec.Raw) bool { return bytes.Equal(a, b) })
}

// IsIssue reports whether a line of an export is an issue.
func IsIssue(line []byte) bool { return !bytes.HasPrefix(line, []byte(`{"_type":`)) }
