package merge

import (
	"slices"

	"github.com/crumbs-tracker/crumbs/internal/codec"
	"github.com/crumbs-tracker/crumbs/internal/erase"
	"github.com/crumbs-tracker/crumbs/internal/event"
	"github.com/crumbs-tracker/crumbs/internal/foreign"
)

func (d *draft) addMemories(src *foreign.Source) {
	var masked []string
	for _, id := range d.ix.MemoryIDs() {
		if l := d.ix.Memory(id); len(d.ix.MemoryErasures().Holes(l)) > 0 {
			masked = append(masked, gist(l.Memory()))
		}
	}
	for _, e := range src.Memories {
		d.addMemory(*e, src.Latest, masked)
	}
}

// addMemory takes a source's memory unless the store's has said that before. With no time to go by, that
// is an old copy or an echo of an export, which must undo neither an edit nor a forget.
func (d *draft) addMemory(e event.MemoryEvent, latest bool, masked []string) {
	lines := d.ix.MemoryLines(e.ID)
	if len(lines) > 0 {
		e.Order = lines[len(lines)-1].Order + 1
	}
	l := d.encode(&e, &line{Issue: event.Ref{ID: e.ID}})
	d.Found.count(l)
	said := l.Memory()
	erased := slices.ContainsFunc(lines, func(l *event.Line) bool { return len(d.ix.MemoryErasures().Holes(l)) > 0 })
	same := func(stored *event.Line) bool {
		was, is := gist(stored.Memory()), gist(said)
		return was == is || erased && foreign.Fits(was, is)
	}
	// A record that is known only by its content comes back under another id, once text is erased from it.
	if len(lines) == 0 && said.Text == "" && slices.ContainsFunc(masked, func(was string) bool { return foreign.Fits(was, gist(said)) }) {
		return
	}
	if slices.ContainsFunc(lines, same) {
		// A line with no time is an import, so the source may have gone back to an earlier text.
		if last := lines[len(lines)-1]; same(last) || last.Body().UpdatedAt != "" {
			return
		}
		if !latest {
			d.Undecided = append(d.Undecided, said.Name())
			return
		}
	}
	l.Raw = d.maskMemory(l.Raw, lines)
	d.add(l)
}

// gist is what two versions of a memory are compared by, as it is in their lines.
func gist(m event.MemoryBody) string {
	if m.Text == "" {
		return string(m.Extra)
	}
	text, _ := codec.Marshal(m.Text) // strings always encode
	return string(text)
}

// maskMemory takes out of a new line what was erased from the memory's earlier ones.
func (d *draft) maskMemory(raw string, earlier []*event.Line) string {
	m := masker{unfound: true}
	for _, l := range earlier {
		holes := d.ix.MemoryErasures().Holes(l)
		if len(holes) == 0 {
			continue
		}
		m.holes = append(m.holes, holes...)
		for _, text := range append(d.ix.MemoryErasures().Recall(l, raw, nil), erasedText(l, raw)) {
			if text != "" {
				m.spellings = append(m.spellings, erase.Spellings(text)...)
			}
		}
	}
	return m.mask(raw)
}
