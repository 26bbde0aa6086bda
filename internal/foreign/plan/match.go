package plan

import (
	"cmp"
	"math"
	"slices"

	"github.com/crumbs-tracker/crumbs/internal/index"
	"github.com/crumbs-tracker/crumbs/pkg/crumb"
)

// An item is the issue of an earlier import if, in this order, it has
//
//  1. the same title under the same parent;
//  2. the same title elsewhere in the plan's epics: it was moved;
//  3. the same parent and most of the same content: it was retitled.
//
// Neither the file's name nor a plan id is enough, because Line Cook writes
// each new plan to menu-plan.yaml and starts again at phase-1. Nor is an epic's title: see lineage.go.

// extra is what an import line from a plan carries beyond the model.
type extra struct {
	PlanID string `json:"plan_id,omitempty"`
	// File is the one that a root belongs to.
	File string `json:"plan_file,omitempty"`
}

// matcher holds the issues that plans have made.
type matcher struct {
	*Plan
	// children has them by the uid of their parent in the plan, and the roots under "".
	children map[string][]*earlier
	taken    map[*earlier]bool
}

// label is what an item must share with an issue to be found by title.
type label struct {
	kind  crumb.Type
	title string
}

func byLabel(issues []*earlier) map[label][]*earlier {
	titled := map[label][]*earlier{}
	for _, e := range issues {
		titled[label{e.Type, e.Title}] = append(titled[label{e.Type, e.Title}], e)
	}
	return titled
}

// match sets each item's earlier, and returns the issues of the plan's epics that no item has now.
func (p *Plan) match(ix *index.Index) []*earlier {
	m, intact := matcher{p, map[string][]*earlier{}, map[*earlier]bool{}}, map[string]bool{}
	for n := range ix.All() {
		if e := earlierOf(n); e != nil {
			m.children[e.Parent.UID] = append(m.children[e.Parent.UID], e)
			intact[e.Title] = true
		}
	}
	for _, siblings := range m.children {
		for _, e := range siblings {
			m.unmaskTitle(e, intact)
		}
		slices.SortFunc(siblings, func(a, b *earlier) int {
			return cmp.Or(cmp.Compare(a.CreatedAt, b.CreatedAt), cmp.Compare(a.Node.UID, b.Node.UID))
		})
	}
	level := slices.DeleteFunc(slices.Clone(p.items), func(it *item) bool { return it.parent != nil })
	for _, it := range p.items {
		it.earlier, it.namesake = nil, nil
	}
	roots := m.ownRoots(level)
	m.rootsByTitle(level, roots)
	// Finished work under a new title is a template in use again, as for the next release.
	m.byContent(level, slices.DeleteFunc(roots, func(e *earlier) bool { return !m.hasWorkLeft(e) }))

	var pool []*earlier
	for _, root := range level {
		for _, child := range m.below(root) {
			pool = append(append(pool, child), m.children[child.Node.UID]...)
		}
	}
	m.descend(level, pool)
	return m.free(pool)
}

func (m *matcher) rootsByTitle(items []*item, roots []*earlier) {
	titled := byLabel(roots)
	for _, it := range items {
		namesakes := m.free(titled[label{it.fields.Type, it.fields.Title}])
		// A copy of the plan may have the very same epic.
		if slices.ContainsFunc(namesakes, func(e *earlier) bool { return e.file() == m.file }) {
			namesakes = slices.DeleteFunc(namesakes, func(e *earlier) bool { return m.isOther(e.file()) })
		}
		it.namesake = m.closest(it, namesakes)
		m.byTitle([]*item{it}, slices.DeleteFunc(namesakes, func(e *earlier) bool { return !m.continues(it, e) }))
	}
}

// descend matches all that is below the parents, a tier at a time.
func (m *matcher) descend(parents []*item, pool []*earlier) {
	for len(parents) > 0 {
		var next []*item
		for _, parent := range parents {
			m.byTitle(parent.children, m.below(parent))
			next = append(next, parent.children...)
		}
		// A task that sits directly under an epic must not take the issue of one that is still in its feature.
		for _, it := range next {
			m.byTitle(it.children, m.below(it))
		}
		m.byTitle(next, pool)
		for _, parent := range parents {
			m.byContent(parent.children, m.below(parent))
		}
		parents = next
	}
}

func (m *matcher) below(it *item) []*earlier {
	if it.earlier == nil {
		return nil
	}
	return m.children[it.earlier.Node.UID]
}

func (m *matcher) free(issues []*earlier) []*earlier {
	return slices.DeleteFunc(slices.Clone(issues), func(e *earlier) bool { return m.taken[e] })
}

func (m *matcher) byTitle(items []*item, issues []*earlier) {
	titled := byLabel(m.free(issues))
	for _, it := range items {
		if it.earlier != nil {
			continue
		}
		e := m.closest(it, titled[label{it.fields.Type, it.fields.Title}])
		if e == nil || m.taken[e] {
			continue
		}
		// A later feature's "Write tests" is new work, however like a finished one it is.
		if moved := it.parent != nil && (it.parent.earlier == nil || it.parent.earlier.Node.UID != e.Parent.UID); !moved || e.Node.Unfinished() || m.alike(it, e) {
			it.earlier, m.taken[e] = e, true
		}
	}
}

// closest picks among issues with the item's title. A sync brings together those that two clones made from different plans.
func (m *matcher) closest(it *item, issues []*earlier) (best *earlier) {
	if len(issues) == 0 {
		return nil
	}
	best = issues[len(issues)-1]
	// Namesakes under different parents are told apart by those.
	if len(issues) == 1 || slices.ContainsFunc(issues, func(e *earlier) bool { return e.Parent != best.Parent }) {
		return best
	}
	fewest := math.MaxInt
	for _, e := range issues {
		if count := m.differences(it, e); count <= fewest {
			best, fewest = e, count
		}
	}
	return best
}

func (m *matcher) byContent(items []*item, issues []*earlier) {
	if !slices.ContainsFunc(items, func(it *item) bool { return it.earlier == nil }) {
		return
	}
	// A trait that several issues have points at none of them, which keeps this linear.
	owner, sizes := map[string]*earlier{}, map[*earlier]int{}
	for _, e := range m.free(issues) {
		traits := m.issueTraits(e)
		for trait := range traits {
			if _, shared := owner[trait]; shared {
				owner[trait] = nil
			} else {
				owner[trait] = e
			}
		}
		sizes[e] = len(traits)
	}
	for _, it := range items {
		traits, votes := it.traits(), map[*earlier]int{}
		for trait := range traits {
			votes[owner[trait]]++
		}
		for e, count := range votes {
			if e != nil && it.earlier == nil && !m.taken[e] && e.Type == it.fields.Type && most(count, len(traits), sizes[e]) {
				it.earlier, m.taken[e] = e, true
			}
		}
	}
}
