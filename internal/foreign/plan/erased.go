package plan

import (
	"maps"
	"slices"
	"strings"
)

// An item that did not find its issue would come in as a new one, with the text
// that was erased. So the matcher reads the masked words of an issue as the plan has them.

// unmaskTitle gives an issue the title of the item that it was made from, if that was erased.
// intact holds the titles that issues have as they are.
func (m *matcher) unmaskTitle(e *earlier, intact map[string]bool) {
	if !e.Erased || !strings.Contains(e.Title, "*") {
		return
	}
	fitting := slices.DeleteFunc(slices.Clone(m.items), func(it *item) bool { return it.fields.Type != e.Type || !e.Hides(e.Title, it.fields.Title) })
	i := slices.IndexFunc(fitting, func(it *item) bool {
		return e.Node.UID == it.pathHash() || strings.HasSuffix(e.Node.UID, it.titleTag())
	})
	// A length alone is no sign, unless the uid cannot tell because it was made from another title.
	if i < 0 && (!isBlank(e.Title) || e.First != e.Last) {
		i = slices.IndexFunc(fitting, func(it *item) bool { return !intact[it.fields.Title] })
	}
	if i >= 0 {
		e.Title = fitting[i].fields.Title
	}
}

// unmask returns the trait of the plan's that a masked one stands for, or else the same.
func (m *matcher) unmask(e *earlier, trait string) string {
	// New work must not be taken for a deleted issue because of a length.
	if !e.Erased || !strings.Contains(trait, "*") || isBlank(trait) && !e.Node.Live() {
		return trait
	}
	for _, it := range m.items {
		for _, text := range slices.Sorted(maps.Keys(it.traits())) {
			if e.Hides(trait, text) {
				return text
			}
		}
	}
	return trait
}

func isBlank(text string) bool { return strings.Trim(text, "*") == "" }
