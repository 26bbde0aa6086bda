package merge

import (
	"maps"
	"slices"
	"strings"

	"github.com/crumbs-tracker/crumbs/internal/codec"
	"github.com/crumbs-tracker/crumbs/internal/erase"
	"github.com/crumbs-tracker/crumbs/internal/event"
	"github.com/crumbs-tracker/crumbs/internal/foreign"
	"github.com/crumbs-tracker/crumbs/internal/index"
	"github.com/crumbs-tracker/crumbs/pkg/crumb"
)

// A source still has the text that was erased from the store. So a record is
// masked as its issue's lines were before it is compared with them, or added.

// masker takes out of new lines what was erased from one issue.
type masker struct {
	holes    []erase.Hole
	erasures erase.Set
	// whole is set for a deleted issue that has no text left.
	whole bool
	// spellings are those of the erased texts that were found again in the record.
	spellings []string
	// unfound is set if the issue may have lost other text, which only the holes can find.
	unfound bool
	// kept holds the strings that the lines still have.
	kept map[string]bool
}

// mask masks the record's lines. They keep their ids, as the stored ones did.
func (r *record) mask(n *index.Node, holes []erase.Hole) {
	m := masker{holes: holes, whole: n.Status == crumb.Tombstone, kept: map[string]bool{}}
	lines := n.Lines()
	for _, l := range lines {
		for _, at := range codec.Strings(l.Raw) {
			m.kept[l.Raw[at[0]:at[1]]] = true
		}
		if l.Kind == event.Erasure {
			m.erasures.Add(l.Raw)
		}
		if l.Kind == event.Mutation || l.Kind == event.Import {
			m.whole = m.whole && len(erase.All(l.Raw)) == 0
		}
	}
	for _, l := range lines {
		if !m.whole && strings.Contains(l.Raw, "*") {
			m.search(l, r)
		}
	}
	for _, l := range slices.Concat([]*line{&r.line}, r.edges, r.notes) {
		l.Raw = m.mask(l.Raw)
	}
}

// search looks in the record for what a stored line may have lost.
func (m *masker) search(l *event.Line, r *record) {
	switch {
	case l.Kind != event.Import:
		// The record's own notes and edges are known by their ids, and are not added again.
		m.unfound = m.unfound || !slices.ContainsFunc(slices.Concat(r.notes, r.edges), func(own *line) bool { return own.ID == l.ID })
	case !l.Hashed():
		texts := []string{erasedText(l, r.Raw)}
		if texts[0] == "" {
			// There may be several. If the source has lost one, the holes find the rest in strings that have not changed.
			m.unfound, texts = true, append(m.erasures.Recall(l, r.Raw, m.spellings), erasedText(withUnchanged(l, r.Raw), r.Raw))
		}
		for _, text := range texts {
			if text != "" && !slices.Contains(m.spellings, text) {
				m.spellings = append(m.spellings, erase.Spellings(text)...)
			}
		}
	}
}

// withUnchanged returns a masked line with each string that source has in the same place unmasked.
func withUnchanged(l *event.Line, source string) *event.Line {
	filled, places := []byte(l.Raw), maps.Collect(codec.Strings(source))
	for pointer, at := range codec.Strings(l.Raw) {
		if text := source[places[pointer][0]:places[pointer][1]]; foreign.Fits(l.Raw[at[0]:at[1]], text) {
			copy(filled[at[0]:at[1]], text)
		}
	}
	return &event.Line{Raw: string(filled), ID: l.ID}
}

func (m *masker) mask(raw string) string {
	if m.whole {
		return erase.Masked(raw, erase.All(raw))
	}
	raw = erase.Masked(raw, erase.Find(raw, m.spellings))
	masked := []byte(erase.Refill(raw, m.holes))
	// The hole that a whole label leaves fits any string of its length.
	for _, at := range codec.Strings(raw) {
		text, blank := raw[at[0]:at[1]], strings.Trim(string(masked[at[0]:at[1]]), "*") == ""
		if m.kept[text] || blank && !m.unfound {
			copy(masked[at[0]:], text)
		}
	}
	return string(masked)
}

// erasedText returns the one text that was erased from a converted line, if
// source has it anywhere. The line's id is a hash of what it said, and so tells
// the text from any other, even where the words around it have changed.
func erasedText(l *event.Line, source string) string {
	blanked, run := l.Preimage(), ""
	for stars := range strings.FieldsFuncSeq(blanked, func(r rune) bool { return r != '*' }) {
		run = max(run, stars)
	}
	if run == "" {
		return ""
	}
	filled, places := []byte(blanked), slices.Collect(erase.Matches(blanked, []string{run}))
	for _, within := range codec.Strings(source) {
		for at := within[0]; at+len(run) <= within[1]; at++ {
			text := source[at : at+len(run)]
			for _, place := range places {
				copy(filled[place[0]:], text)
			}
			if event.HashEventID(codec.Shared(filled)) == l.ID {
				return erase.Decode(text)
			}
		}
	}
	return ""
}

// imported reports whether an importer wrote a stored edge. A masked one has lost
// the proof, but an edge made in Crumbs has no text to mask other than its actor.
func (k known) imported(edge *line) bool {
	if hashed := edge.Hashed(); hashed || !k.erased {
		return hashed
	}
	body := edge.Body()
	return slices.Contains(body.Metadata, '*') || slices.Contains(body.Extra, '*') || erasedText(&edge.Line, k.unmasked) != ""
}
