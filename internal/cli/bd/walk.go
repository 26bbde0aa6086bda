package bd

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"github.com/crumbs-tracker/crumbs/pkg/crumb"
)

// direction is down to what an issue depends on, or up to what depends on it.
type direction string

const (
	down direction = "down"
	up   direction = "up"
)

// linked is the issue at the far end of an edge.
type linked struct {
	issue
	Via    string `json:"dependency_type"`
	detail *crumb.Detail
}

// neighbours returns the issues at the far ends of d's edges, by priority. Its parent is below it, and its children above.
func (s *Shim) neighbours(ctx context.Context, d *crumb.Detail, way direction) ([]linked, error) {
	via := map[string][]string{}
	if way == down {
		for _, e := range slices.DeleteFunc(edgesFrom(d), func(e edge) bool { return crumb.IsExternal(e.To) }) {
			via[e.To] = append(via[e.To], e.Type)
		}
	} else {
		for _, e := range edgesTo(d) {
			via[e.From] = append(via[e.From], e.Type)
		}
	}
	if way == up && d.ChildrenTotal > 0 {
		q := new(basics).query()
		q.Parent = d.ID
		children, err := s.matching(ctx, q)
		if err != nil {
			return nil, err
		}
		for _, id := range idsOf(children) {
			via[id] = append(via[id], string(crumb.ParentChild))
		}
	}
	far, err := s.details(ctx, slices.Sorted(maps.Keys(via)))
	ends := []linked{}
	for i := range far {
		for _, depType := range via[far[i].ID] {
			ends = append(ends, linked{issueOf(&far[i].View), depType, &far[i]})
		}
	}
	slices.SortStableFunc(ends, func(x, y linked) int { return cmp.Compare(*x.Priority, *y.Priority) })
	return ends, err
}

// reached is an issue in a tree of dependencies.
type reached struct {
	issue
	Depth     int    `json:"depth"`
	From      string `json:"parent_id"`
	Truncated bool   `json:"truncated"`
	detail    *crumb.Detail
}

// reach returns the roots and all that their edges lead to within a depth, each once and nearest first.
func (s *Shim) reach(ctx context.Context, roots []crumb.Detail, way direction, depth int) (tree []reached, err error) {
	seen := map[string]bool{}
	add := func(d *crumb.Detail, level int, from string) {
		if !seen[d.ID] {
			seen[d.ID], tree = true, append(tree, reached{issueOf(&d.View), level, from, level == depth, d})
		}
	}
	for i := range roots {
		add(&roots[i], 0, roots[i].ID)
	}
	for i := 0; i < len(tree) && !tree[i].Truncated; i++ {
		ends, err := s.neighbours(ctx, tree[i].detail, way)
		if err != nil {
			return nil, err
		}
		for _, end := range ends {
			add(end.detail, tree[i].Depth+1, tree[i].ID)
		}
	}
	return tree, nil
}
