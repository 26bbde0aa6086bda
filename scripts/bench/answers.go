package main

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/crumbs-tracker/crumbs/internal/codec"
	"github.com/crumbs-tracker/crumbs/internal/event"
	"github.com/crumbs-tracker/crumbs/pkg/crumb"
	"github.com/crumbs-tracker/crumbs/pkg/rpc"
)

// answers are what a tracker must say about a project. They are worked out
// here from the rules, with none of the product's code.
type answers struct {
	total, unfinished, blocked, closeEligible, rare int
	// labelled counts the issues with the label api, and closedBy those that are closed and assigned to agent-1.
	labelled, closedBy int
	// selfBlocked leaves out those that are blocked only through an ancestor, as bd does.
	selfBlocked int
	// next is the issue that claim --next takes.
	next string
	// ready holds ids, in order.
	ready []string
	// probe is the issue to ask about, and root the top of its tree. A real file has
	// no root, and of its answers only total, ready and blocked are known.
	probe, root *issue
	// family counts root with its descendants, and familyReady those of them that are ready.
	family, familyReady int
	// byImpact is ready, with what unblocks the most first.
	byImpact []string
	// held is the issue at the top that has the most unfinished work before it. remaining counts that work, and causes are its roots.
	held      *issue
	remaining int
	causes    []string
	// writes, filed and closed are the times of those. A beads file does not keep them all.
	writes, filed, closed []event.Time
}

func (g *generator) answers() *answers {
	a := &answers{total: len(g.issues), probe: g.probe, root: g.probe.top()}
	var ready []*issue
	for _, is := range g.issues {
		open, inFamily := is.status != crumb.Closed, is.top() == a.root
		isReady := is.status == crumb.Open && is.kind != crumb.Epic && !is.waits()
		if isReady {
			ready = append(ready, is)
		}
		count(&a.unfinished, open)
		count(&a.blocked, open && is.waits())
		count(&a.selfBlocked, is.hasBlocker())
		count(&a.closeEligible, open && is.children > 0 && is.openChildren == 0)
		count(&a.rare, is.rare)
		count(&a.labelled, is.label == "api")
		count(&a.closedBy, !open && is.assignee == "agent-1")
		count(&a.family, inFamily)
		count(&a.familyReady, inFamily && isReady && is != a.root)
	}
	slices.SortStableFunc(ready, func(a, b *issue) int { return cmp.Compare(a.priority, b.priority) })
	for _, is := range ready {
		a.ready = append(a.ready, is.ID)
		if a.next == "" && is.openChildren == 0 {
			a.next = is.ID
		}
	}
	g.findBottlenecks(a, ready)
	if !g.beads {
		a.writes = g.writes
		for _, is := range g.issues {
			a.filed, a.closed = append(a.filed, is.filed), append(a.closed, is.closed)
		}
	}
	return a
}

// findBottlenecks rests on this: an issue comes after its parent, and can wait only for the sibling before it.
func (g *generator) findBottlenecks(a *answers, ready []*issue) {
	// work counts what is unfinished of an issue and its descendants, behind the work of the siblings that wait for it, and ahead of those that it waits for.
	work, behind, ahead := map[*issue]int{}, map[*issue]int{}, map[*issue]int{}
	for _, is := range slices.Backward(g.issues) {
		if is.status != crumb.Closed {
			work[is]++
			work[is.parent] += work[is]
		}
		if is.hasBlocker() {
			behind[is.blocker] = work[is] + behind[is]
		}
	}
	unblocks := func(is *issue) (total int) {
		for ; is != nil; is = is.parent {
			total += behind[is]
		}
		return total
	}
	ready = slices.Clone(ready)
	slices.SortStableFunc(ready, func(a, b *issue) int { return unblocks(b) - unblocks(a) })
	a.byImpact, a.held = names(ready, func(is *issue) string { return is.ID }), a.root
	for _, is := range g.issues {
		if is.hasBlocker() {
			ahead[is] = work[is.blocker] + ahead[is.blocker]
		}
		if before := ahead[is] + work[is] - 1; is.parent == nil && before > a.remaining {
			a.held, a.remaining = is, before
		}
	}
	for _, is := range g.issues {
		if (is.top() == a.held || ahead[a.held] > 0) && is.status != crumb.Closed && is.openChildren == 0 && !is.waits() && unblocks(is) > 0 {
			a.causes = append(a.causes, is.ID)
		}
	}
}

// checkRecent compares a count with how many of the times fall within the last period. That has moved on since the question was asked.
func checkRecent(what string, got int, times []event.Time, period time.Duration) error {
	within := func(period time.Duration) (n int) {
		from := event.At(time.Now().Add(-period))
		for _, at := range times {
			count(&n, at >= from)
		}
		return n
	}
	if least, most := within(period), within(period+time.Minute); got < least || got > most {
		return fmt.Errorf("the answer should have %d to %d %s, and has %d", least, most, what, got)
	}
	return nil
}

func (a *answers) checkLog(out []byte) error {
	var entries []crumb.LogEntry
	err := codec.Unmarshal(out, &entries)
	return cmp.Or(err, checkRecent("writes", len(entries), a.writes, time.Hour))
}

const week = 7 * 24 * time.Hour

func (a *answers) checkAssignees(out []byte) error {
	var all []rpc.Assignee
	err := codec.Unmarshal(out, &all)
	got := 0
	if i := slices.IndexFunc(all, func(one rpc.Assignee) bool { return one.Name == "agent-1" }); i >= 0 {
		got = all[i].Closed
	}
	if err == nil && got != a.closedBy {
		err = fmt.Errorf("agent-1 should have closed %d, and has closed %d", a.closedBy, got)
	}
	return err
}

func (a *answers) checkTotals(out []byte) error {
	var totals struct{ Filed, Closed int }
	err := codec.Unmarshal(out, &totals)
	return cmp.Or(err, checkRecent("filed issues", totals.Filed, a.filed, week), checkRecent("closed issues", totals.Closed, a.closed, week))
}

func (a *answers) checkReport(out []byte) error {
	var r crumb.Recap
	err := codec.Unmarshal(out, &r)
	return cmp.Or(err, checkRecent("filed issues", len(r.Filed), a.filed, week), checkRecent("closed issues", len(r.Closed), a.closed, week))
}

func (a *answers) checkBlockers(out []byte) error {
	var h crumb.Holdups
	err := codec.Unmarshal(out, &h)
	roots := names(h.Roots, func(r crumb.Root) string { return r.ID })
	slices.Sort(roots)
	if err == nil && (h.Remaining != a.remaining || !slices.Equal(roots, slices.Sorted(slices.Values(a.causes)))) {
		err = fmt.Errorf("the answer should have %d remaining and the roots %.200s, and has %d and %.200s", a.remaining, fmt.Sprint(a.causes), h.Remaining, fmt.Sprint(roots))
	}
	return err
}

func count(n *int, when bool) {
	if when {
		*n++
	}
}

func (is *issue) top() *issue {
	for is.parent != nil {
		is = is.parent
	}
	return is
}

func (is *issue) hasBlocker() bool {
	return is.status != crumb.Closed && is.blocker != nil && is.blocker.status != crumb.Closed
}

// waits reports whether the issue or an ancestor has a blocker.
func (is *issue) waits() bool {
	for ; is != nil; is = is.parent {
		if is.hasBlocker() {
			return true
		}
	}
	return false
}
