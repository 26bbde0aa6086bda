package plan

import (
	"cmp"
	"strings"
	"unicode"

	"github.com/crumbs-tracker/crumbs/internal/event"
	"github.com/crumbs-tracker/crumbs/pkg/crumb"
)

// linkArtifacts sets the paths of specs. One that was set before is kept, since
// the file may have been written by now, and no two items get the same.
func (p *Plan) linkArtifacts() {
	used := map[string]bool{}
	for _, it := range p.items {
		it.fields.TestSpec, it.fields.FeatureSpec = event.Opt[string]{}, event.Opt[string]{}
		if it.earlier != nil && it.tdd {
			it.fields.TestSpec = event.IfAny(crumb.ValueOf(it.earlier.Text().TestSpec))
		}
		if it.earlier != nil && it.bdd {
			it.fields.FeatureSpec = event.IfAny(crumb.ValueOf(it.earlier.Text().FeatureSpec))
		}
		used[it.fields.TestSpec.Value], used[it.fields.FeatureSpec.Value] = true, true
	}
	for _, it := range p.items {
		link := func(field *event.Opt[string], wanted bool, folder, extension string) {
			if !wanted || field.Set {
				return
			}
			name := cmp.Or(slug(it.fields.Title), it.ref.ID)
			if used[folder+name+extension] {
				name += "-" + it.ref.ID
			}
			*field, used[folder+name+extension] = event.To(folder+name+extension), true
		}
		link(&it.fields.TestSpec, it.tdd, "tests/specs/", ".md")
		link(&it.fields.FeatureSpec, it.bdd, "tests/features/", ".feature")
	}
}

// slug spells a title as Line Cook does in the names of spec files, short enough for any file system.
func slug(title string) string {
	const maxBytes = 180
	plain := strings.Map(func(r rune) rune {
		switch {
		case unicode.IsLetter(r) || unicode.IsNumber(r):
			return unicode.ToLower(r)
		case unicode.IsSpace(r) || r == '_' || r == '-':
			return ' '
		}
		return -1
	}, title)
	return strings.Join(strings.Fields(strings.ToValidUTF8(plain[:min(len(plain), maxBytes)], "")), "-")
}
