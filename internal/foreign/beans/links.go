package beans

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/crumbs-tracker/crumbs/internal/foreign"
	"github.com/crumbs-tracker/crumbs/pkg/crumb"
)

// These are the ways in which one bean's file holds up another bean.

// link finds the blockers that beans do not name themselves. What a doubted
// issue holds up stays as it is, since the waiters' files say nothing of that.
func (c *converter) link(all []*bean) {
	for _, id := range c.folder.unread {
		for _, n := range c.store.Named(id) {
			c.doubted[n] = c.byID[id] == nil
		}
	}
	for _, b := range all {
		if n := c.ix.ByUID(b.UID); n != nil {
			last := foreign.LastImport(n.Lines())
			c.doubted[n] = last != nil && b.updated < foreign.HeadOf(last).Time
		}
	}
	for _, b := range all {
		if n := c.ix.ByUID(b.UID); n != nil {
			for _, e := range n.Edges() {
				if e.Type == crumb.Blocks && c.doubted[e.To] {
					c.implied[b] = append(c.implied[b], e.To.Ref())
				}
			}
		}
	}
	c.linkBlocking(all)
	c.linkArtifacts(all)
}

func (c *converter) holdUp(waiter, blocker *bean) {
	if !c.doubted[c.ix.ByUID(blocker.UID)] {
		c.implied[waiter] = append(c.implied[waiter], blocker.ref())
	}
}

// linkBlocking turns each "this blocks that" round.
func (c *converter) linkBlocking(all []*bean) {
	for _, b := range all {
		for _, id := range b.blocking {
			if waiter := c.meant(b, id); waiter != nil {
				c.holdUp(waiter, b)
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
				c.holdUp(b, some[i])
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

// finishedAbove returns the id of the ancestor for whose sake hmans/beans does not offer an open bean, or "".
func (c *converter) finishedAbove(b *bean) string {
	if c.folder.hmans == nil || b.fields.Status != crumb.Open {
		return ""
	}
	seen := map[string]bool{"": true}
	for id := b.parent; !seen[id]; {
		seen[id] = true
		status, parent := crumb.Open, ""
		if above := c.meant(b, id); above != nil {
			b, status, parent = above, above.fields.Status, above.parent
		}
		for _, n := range c.store.Named(id) {
			if last := foreign.LastImport(n.Lines()); c.doubted[n] && last != nil {
				was := foreign.HeadOf(last).Change
				status, parent = was.Status, was.Parent.ID
			}
		}
		if status.Finished() {
			return id
		}
		id = parent
	}
	return ""
}
