package plan

import (
	"cmp"
	"slices"

	"github.com/crumbs-tracker/crumbs/internal/event"
)

// stamp gives the items times of creation that rise in the plan's order. As many
// as can keep the time that they had, so that moving one item rewrites one issue.
func (p *Plan) stamp(now event.Time) {
	for _, it := range p.items {
		it.fields.CreatedAt = 0
	}
	for _, it := range longestRise(p.items) {
		it.fields.CreatedAt = it.earlier.CreatedAt
	}
	var before event.Time
	for start := 0; start < len(p.items); {
		end := start
		for end < len(p.items) && p.items[end].fields.CreatedAt == 0 {
			end++
		}
		// Where too many have been put into one gap, it takes in the items after it.
		for end < len(p.items) && before > 0 && p.items[end].fields.CreatedAt-before <= event.Time(end-start) {
			end++
		}
		count, step := event.Time(end-start), event.Microsecond
		switch {
		case end == len(p.items):
			before = max(before, now-count*step)
		case before == 0:
			before = p.items[end].fields.CreatedAt - (count+1)*step
		default:
			step = min(step, (p.items[end].fields.CreatedAt-before)/(count+1))
		}
		for _, it := range p.items[start:end] {
			before += step
			it.fields.CreatedAt = before
		}
		start = end + 1
		if end < len(p.items) {
			before = p.items[end].fields.CreatedAt
		}
	}
}

// longestRise returns the most items whose earlier times already rise, last first.
func longestRise(items []*item) (rise []*item) {
	// ends[n] is the item with the lowest time that ends a rise of n+1.
	var ends []*item
	follows := map[*item]*item{}
	for _, it := range items {
		if it.earlier == nil {
			continue
		}
		n, _ := slices.BinarySearchFunc(ends, it, func(a, b *item) int { return cmp.Compare(a.earlier.CreatedAt, b.earlier.CreatedAt) })
		if n > 0 {
			follows[it] = ends[n-1]
		}
		if n == len(ends) {
			ends = append(ends, nil)
		}
		ends[n] = it
	}
	if len(ends) > 0 {
		for it := ends[len(ends)-1]; it != nil; it = follows[it] {
			rise = append(rise, it)
		}
	}
	return rise
}
