package plan

import (
	"slices"

	"github.com/crumbs-tracker/crumbs/internal/event"
	"github.com/crumbs-tracker/crumbs/pkg/crumb"
)

func most(shared, ours, theirs int) bool { return 2*shared > max(ours, theirs) }

// alike reports whether the item and the issue have most of their content in common, or have none.
func (m *matcher) alike(it *item, e *earlier) bool {
	ours, theirs := it.traits(), m.issueTraits(e)
	return most(shared(ours, theirs), len(ours), len(theirs)) || len(ours)+len(theirs) == 0
}

// traits are the pieces of an item's content, with the titles of all that it holds.
func (it *item) traits() map[string]bool {
	traits := it.texts()
	if it.parent != nil {
		traits = append(traits, it.planID)
	}
	for _, child := range it.children {
		traits = append(traits, child.fields.Title)
		for _, grandchild := range child.children {
			traits = append(traits, grandchild.fields.Title)
		}
	}
	return set(traits)
}

func (it *item) texts() []string {
	f := &it.fields
	return slices.Concat([]string{f.Description.Value, f.UserStory.Value, f.ExternalRef.Value}, f.AcceptanceCriteria.Value, f.Deliverables.Value)
}

func (m *matcher) issueTexts(e *earlier) []string {
	text := e.Text()
	texts := slices.Concat([]string{crumb.ValueOf(text.Description), crumb.ValueOf(text.UserStory), crumb.ValueOf(text.ExternalRef)}, text.AcceptanceCriteria, text.Deliverables)
	for i := range texts {
		texts[i] = m.unmask(e, texts[i])
	}
	return texts
}

func (m *matcher) issueTraits(e *earlier) map[string]bool {
	traits := m.issueTexts(e)
	// New work that takes over the id of finished work must not be born closed.
	if e.Parent != (event.Ref{}) && e.Node.Unfinished() {
		traits = append(traits, m.unmask(e, e.extra().PlanID))
	}
	for _, child := range m.children[e.Node.UID] {
		traits = append(traits, child.Title)
		for _, grandchild := range m.children[child.Node.UID] {
			traits = append(traits, grandchild.Title)
		}
	}
	return set(traits)
}

func set(texts []string) map[string]bool {
	members := make(map[string]bool, len(texts))
	for _, text := range texts {
		members[text] = true
	}
	delete(members, "")
	return members
}

// differences counts the traits that only one of the two has, there and in the namesakes that they hold.
func (m *matcher) differences(it *item, e *earlier) int {
	ours, theirs := it.traits(), m.issueTraits(e)
	// A plan id is a trait only of unfinished work, which must not be favoured here.
	delete(ours, it.planID)
	delete(theirs, it.planID)
	count := len(ours) + len(theirs) - 2*shared(ours, theirs)
	below := map[string]*earlier{}
	for _, child := range m.children[e.Node.UID] {
		below[child.Title] = child
	}
	for _, child := range it.children {
		if namesake := below[child.fields.Title]; namesake != nil {
			count += m.differences(child, namesake)
		}
	}
	return count
}

func shared(ours, theirs map[string]bool) (count int) {
	for trait := range ours {
		if theirs[trait] {
			count++
		}
	}
	return count
}
