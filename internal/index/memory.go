package index

import (
	"maps"
	"slices"

	"github.com/crumbs-tracker/crumbs/internal/erase"
	"github.com/crumbs-tracker/crumbs/internal/event"
)

// memories are the notes for the whole project. They are no nodes, so no query
// about issues can meet one. There are few, and each is replayed when it is asked for.
type memories struct {
	lines map[string][]event.Line
	// erasures are those that name no issue.
	erasures erase.Set
	// all has those lines and erasures, for saving.
	all []*event.Line
}

// notes returns the memories, which a resumed index reads back at their first use.
func (ix *Index) notes() *memories {
	if s := ix.saved; s != nil && !s.hasMemories {
		s.hasMemories = true
		ix.addSavedLines(ix.saved.read(memoriesKey))
	}
	return &ix.memories
}

// addUnknown takes in an erasure that names no issue, which is read as a line of no known kind.
func (ix *Index) addUnknown(h *event.Head) {
	if len(event.MaskingOf(h.Raw).Masks) > 0 && ix.notes().erasures.Add(h.Raw) {
		ix.memories.all = append(ix.memories.all, new(h.Line))
	}
}

func (ix *Index) addMemory(h *event.Head) {
	notes := ix.notes()
	if notes.lines == nil {
		notes.lines = map[string][]event.Line{}
	}
	ix.see(h.Hash)
	notes.lines[h.Issue.ID], notes.all = append(notes.lines[h.Issue.ID], h.Line), append(notes.all, new(h.Line))
}

// DropMemories forgets every memory line. Like Drop, it is for sources that replace records in place.
func (ix *Index) DropMemories() { ix.memories = memories{} }

// MemoryLines returns the lines of the memory with the given id, in order. The last one counts.
func (ix *Index) MemoryLines(id string) (lines []*event.Line) {
	byID := map[string]*event.Line{}
	for _, l := range ix.notes().lines[id] {
		ix.notes().erasures.Amend(&l)
		if twin := byID[l.ID]; twin == nil || twin.Raw < l.Raw {
			byID[l.ID] = &l
		}
	}
	return slices.SortedFunc(maps.Values(byID), event.Compare)
}

// MemoryIDs returns the id of every memory that has a line, sorted.
func (ix *Index) MemoryIDs() []string { return slices.Sorted(maps.Keys(ix.notes().lines)) }

// Memory returns the line that counts for a memory, which may be its removal, or nil.
func (ix *Index) Memory(id string) *event.Line {
	if lines := ix.MemoryLines(id); len(lines) > 0 {
		return lines[len(lines)-1]
	}
	return nil
}

// MemoryErasures are the erasures that may have taken text from a memory.
func (ix *Index) MemoryErasures() *erase.Set { return &ix.notes().erasures }

// WrittenTo returns the line with this event id, of the issue with this uid or the memory with this id. Line is nil if there is none.
func (ix *Index) WrittenTo(uid, eventID string) Written {
	if n := ix.ByUID(uid); n != nil {
		return Written{n, n.Line(eventID)}
	}
	for _, l := range ix.MemoryLines(uid) {
		if l.ID == eventID {
			return Written{Line: l}
		}
	}
	return Written{}
}

// landedMemories returns the memory lines whose event ids are wanted.
func (ix *Index) landedMemories(wanted map[string]int) (found []Written) {
	for id := range ix.notes().lines {
		for _, l := range ix.MemoryLines(id) {
			if _, ok := wanted[l.ID]; ok {
				found = append(found, Written{Line: l})
			}
		}
	}
	return found
}
