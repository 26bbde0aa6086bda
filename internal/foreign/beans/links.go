package beans

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/crumbs-tracker/crumbs/pkg/crumb"
)

// These are the ways in which one bean's file holds up another bean.

// linkBlocking turns each "this blocks that" round.
func (c *converter) linkBlocking(all []*bean) {
	for _, b := range all {
		for _, id := range b.blocking {
			if waiter := c.meant(b, id); waiter != nil {
				c.implied[waiter] = append(c.implied[waiter], b.ref())
			} else if !b.fields.Status.Finished() {
				c.report(b, "it blocks %.60q, which is not among the beans that came in", id)
			}
		}
	}
}

// linkArtifacts follows bn: for each artifact that it requires, a bean waits for the first
// other bean by id that produces it, has the same parent or lack of one, and is not archived.
func (c *converter) linkArtifacts(all []*bean) {
	type artifact struct{ parent, name string }
	active := slices.DeleteFunc(slices.Clone(all), func(b *bean) bool { return b.archived() || len(b.produces)+len(b.requires) == 0 })
	slices.SortStableFunc(active, func(a, b *bean) int {
		return slices.CompareFunc(strings.Split(a.id, "."), strings.Split(b.id, "."), compareNumerals)
	})
	producers := map[artifact][]*bean{}
	for _, b := range active {
		for _, name := range b.produces {
			producers[artifact{b.parent, name}] = append(producers[artifact{b.parent, name}], b)
		}
	}
	for _, b := range active {
		for _, name := range b.requires {
			some := producers[artifact{b.parent, name}]
			if i := slices.IndexFunc(some, func(other *bean) bool { return other != b }); i >= 0 {
				c.implied[b] = append(c.implied[b], some[i].ref())
			}
		}
	}
}

func compareNumerals(a, b string) int {
	x, _ := strconv.Atoi(a) // words go first, by their letters
	y, _ := strconv.Atoi(b)
	return cmp.Or(cmp.Compare(x, y), strings.Compare(a, b))
}

func (b *bean) archived() bool { return strings.HasPrefix(b.file, "archive/") }

// finishedAbove returns the ancestor for whose sake hmans/beans does not offer an open bean, or nil.
func (c *converter) finishedAbove(b *bean) *bean {
	if c.folder.hmans == nil || b.fields.Status != crumb.Open {
		return nil
	}
	seen := map[*bean]bool{}
	for above := c.meant(b, b.parent); above != nil && !seen[above]; above = c.meant(above, above.parent) {
		if above.fields.Status.Finished() {
			return above
		}
		seen[above] = true
	}
	return nil
}
