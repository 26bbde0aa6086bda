package plan

import (
	"slices"
	"strconv"
	"strings"

	"github.com/crumbs-tracker/crumbs/internal/event"
	"github.com/crumbs-tracker/crumbs/internal/foreign"
	"github.com/crumbs-tracker/crumbs/internal/index"
)

// name gives each item its uid and id. Neither is random, so that two clones
// which import one plan make the same issues. Plans often share titles, so a uid also
// depends on all the words of the new part that the item is in: its epic, or what was added to one.
func (p *Plan) name(ix *index.Index, prefix string) {
	given, lastChild, digests := map[string]bool{}, map[*item]int{}, map[*item]string{}
	for _, it := range p.items {
		if it.earlier != nil {
			it.ref = foreign.HeadOf(it.earlier.line).Issue // a rename in Crumbs is no edit of the plan
			continue
		}
		top := it
		for top.parent != nil && top.parent.earlier == nil {
			top = top.parent
		}
		if digests[top] == "" {
			digests[top] = top.digest()
		}
		seed, under := it.pathHash(), ""
		if top.parent != nil {
			under = top.parent.ref.UID
		}
		it.ref = event.Ref{UID: it.uid(seed, under, digests[top])}
		// An issue that has since been moved or retitled may hold this uid.
		for ix.ByUID(it.ref.UID) != nil || given[it.ref.UID] {
			it.ref.UID = it.uid(it.ref.UID)
		}
		for ; it.ref.ID == "" || given[it.ref.ID] || ix.Taken(it.ref.ID); seed = event.HashUID(seed) {
			if it.parent == nil {
				number, _ := strconv.ParseInt(seed, 16, 64) // 12 hex digits
				it.ref.ID = ix.RootID(prefix, number)
			} else {
				it.ref.ID = nextChildID(ix, it.parent, lastChild)
			}
		}
		given[it.ref.UID], given[it.ref.ID] = true, true
	}
}

// uid hashes the parts, and ends in a tag by which the item finds its issue once the title has been erased there.
func (it *item) uid(parts ...string) string { return event.HashUID(parts...)[:9] + it.titleTag() }

func (it *item) titleTag() string { return event.HashUID(it.fields.Title)[:3] }

// pathHash is a hash of the titles from the epic down to the item.
func (it *item) pathHash() string {
	var path []string
	for ; it != nil; it = it.parent {
		path = slices.Insert(path, 0, it.fields.Title)
	}
	return event.HashUID(slices.Insert(path, 0, "plan")...)
}

// digest is a hash of the words of an item and of all that it holds. Order, priorities and dependencies are no part of it.
func (it *item) digest() string {
	var parts []string
	for _, child := range it.children {
		parts = append(parts, child.digest())
	}
	slices.Sort(parts)
	return event.HashEventID(slices.Concat([]string{it.fields.Title}, it.texts(), parts)...)
}

func nextChildID(ix *index.Index, parent *item, last map[*item]int) string {
	node := index.Draft(parent.ref.ID)
	if parent.earlier != nil {
		node = parent.earlier.Node
	}
	if _, counting := last[parent]; !counting {
		next, _ := strconv.Atoi(strings.TrimPrefix(ix.NextChildID(node), node.ID+"."))
		last[parent] = next - 1
	}
	last[parent]++
	return node.ID + "." + strconv.Itoa(last[parent])
}
