package beads

import (
	"cmp"
	"slices"

	"github.com/crumbs-tracker/crumbs/internal/event"
	"github.com/crumbs-tracker/crumbs/internal/foreign"
)

// choose returns the line that counts for each issue. Of
// several lines with one id the latest counts, unless another title and another
// time of creation show that they are two issues.
func choose(entries []*entry) (issues []*entry, byID map[string][]*entry) {
	byID = make(map[string][]*entry, len(entries))
	for _, e := range entries {
		byID[e.id] = append(byID[e.id], e)
	}
	for _, e := range entries {
		lines := byID[e.id]
		if lines[0].chosen {
			continue
		}
		copies := len(lines)
		if copies > 1 {
			lines = distinctIssues(lines)
			byID[e.id] = lines
		}
		for _, latest := range lines {
			if parent := foreign.DottedParent(e.id); !latest.namesParent && byID[parent] != nil {
				latest.impliedParent = parent
			}
			latest.repeated = copies > len(lines)
			latest.chosen, latest.rivalled, issues = true, len(lines) > 1, append(issues, latest)
		}
	}
	return issues, byID
}

// distinctIssues returns the latest line of each issue among lines with one id, oldest issue first.
func distinctIssues(lines []*entry) (latest []*entry) {
	slices.SortStableFunc(lines, func(a, b *entry) int { return cmp.Compare(a.created, b.created) })
	byTitle, byCreated := map[uint64]int{}, map[event.Time]int{}
	for _, e := range lines {
		i, same := byCreated[e.created]
		if !same {
			i, same = byTitle[e.title]
		}
		if !same {
			i, latest = len(latest), append(latest, e)
		}
		byCreated[e.created], byTitle[e.title] = i, i
		if cmp.Or(cmp.Compare(e.updated, latest[i].updated), e.number-latest[i].number) > 0 {
			latest[i] = e
		}
	}
	return latest
}
