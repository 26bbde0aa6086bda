package service

import (
	"cmp"
	"iter"
	"slices"
	"strings"

	"github.com/crumbs-tracker/crumbs/internal/index"
	"github.com/crumbs-tracker/crumbs/internal/store"
	"github.com/crumbs-tracker/crumbs/pkg/crumb"
)

// sorted returns the first issues of a query in the order that key names, or in its own for "". A limit of 0 is none.
func sorted(state *store.State, q index.Query, key string, reverse bool, limit int) ([]*index.Node, error) {
	order, err := parseSort(key, &q)
	if err != nil {
		return nil, err
	}
	return index.Take(order(state, func(reverse bool) iter.Seq[*index.Node] { return state.Select(q, reverse) }, reverse), limit), nil
}

// ordering does the part of a sort that the index keeps no order for.
type ordering func(state *store.State, selected func(reverse bool) iter.Seq[*index.Node], reverse bool) iter.Seq[*index.Node]

// parseSort gives q the order that key names, or leaves its own for "".
func parseSort(key string, q *index.Query) (ordering, error) {
	keys := []string{"priority", "impact", "created", "updated", "id"}
	key = strings.ToLower(key)
	if i := slices.Index(keys, key); i >= 0 {
		q.Order = []index.Order{index.ByPriority, index.ByPriority, index.ByCreated, index.ByUpdated, index.ByID}[i]
	} else if key != "" {
		return nil, crumb.OneOf("sort", key, keys)
	}
	return func(state *store.State, selected func(bool) iter.Seq[*index.Node], reverse bool) iter.Seq[*index.Node] {
		if key != "impact" {
			return selected(reverse)
		}
		nodes := slices.Collect(selected(false))
		nodes, _ = byImpact(nodes, state.Unblocks(nodes))
		if reverse {
			slices.Reverse(nodes)
		}
		return slices.Values(nodes)
	}, nil
}

// byImpact returns the issues with those that unblock the most first, and how many each does. Equals keep their order.
func byImpact(nodes []*index.Node, counts []int) (ordered []*index.Node, unblocks []int) {
	places := make([]int, len(nodes))
	for i := range places {
		places[i] = i
	}
	slices.SortFunc(places, func(a, b int) int { return cmp.Or(counts[b]-counts[a], a-b) })
	ordered, unblocks = make([]*index.Node, len(nodes)), make([]int, len(nodes))
	for i, place := range places {
		ordered[i], unblocks[i] = nodes[place], counts[place]
	}
	return ordered, unblocks
}
