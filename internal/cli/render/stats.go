package render

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"

	"github.com/crumbs-tracker/crumbs/pkg/crumb"
)

// Progress prints how far an issue's children have come.
func (p *Printer) Progress(v crumb.View) {
	closed, pct := fmt.Sprintf("%d/%d", v.ChildrenClosed, v.ChildrenTotal), fmt.Sprintf("%d%%", v.ProgressPct)
	if !p.Terminal {
		p.Fields(v.ID, closed, pct, v.Title)
		return
	}
	p.line(p.fit(cell{icon(&v), plain.of(" "), cyan.of(v.ID), plain.of("  ")}, bold.of(v.Title), nil)...)
	if v.ChildrenTotal == 0 {
		p.Note("  It has no children.")
		return
	}
	p.line(slices.Concat(cell{plain.of("  ")}, bar(v.ChildrenClosed, v.ChildrenTotal, min(30, p.width/3)), cell{bold.of(" " + pct), dim.of("  " + closed + " closed")})...)
	if v.CloseEligible && !v.Status.Finished() {
		p.Note("  All done: cr close %s", v.ID)
	}
}

// Stats prints the counts of a project.
func (p *Printer) Stats(s crumb.Stats) {
	if !p.Terminal {
		p.Fields("total", strconv.Itoa(s.Total))
		p.Fields("ready", strconv.Itoa(s.Ready))
		p.Fields("blocked", strconv.Itoa(s.Blocked))
		p.Fields("stuck", strconv.Itoa(s.Stuck))
	} else {
		line := cell{bold.of(Count(s.Total, "issue")), green.f("  %d ready", s.Ready), red.f("  %d blocked", s.Blocked)}
		if s.Stuck > 0 {
			line = append(line, boldRed.f("  %d stuck", s.Stuck))
		}
		p.line(line...)
	}
	counts(p, "status", s.ByStatus, s.Total)
	counts(p, "type", s.ByType, s.Total)
}

func counts[K ~string](p *Printer, heading string, by map[K]int, total int) {
	var rows []row
	for _, key := range slices.SortedFunc(maps.Keys(by), func(a, b K) int { return cmp.Or(by[b]-by[a], cmp.Compare(a, b)) }) {
		if !p.Terminal {
			p.Fields(heading+":"+string(key), strconv.Itoa(by[key]))
			continue
		}
		number := fmt.Sprintf("%*d", len(strconv.Itoa(total)), by[key])
		rows = append(rows, row{cells: []cell{{plain.f("%-13s", key)}, {plain.of(number)}, bar(by[key], total, min(30, p.width/3))}})
	}
	if len(rows) > 0 {
		p.heading("By " + heading)
		p.table("  ", rows)
	}
}

// Labels prints labels with how many issues have each.
func (p *Printer) Labels(all []crumb.LabelCount) {
	if len(all) == 0 {
		p.Note("No labels.")
	}
	var rows []row
	for _, l := range all {
		if p.Terminal {
			rows = append(rows, row{cells: []cell{{plain.of(l.Label)}}, text: dim.of(Count(l.Count, "issue"))})
		} else {
			p.Fields(l.Label, strconv.Itoa(l.Count))
		}
	}
	p.table("", rows)
}

// Overview prints the first of what is stuck, in progress and ready.
func (p *Printer) Overview(stats crumb.Stats, stuck, started, ready []crumb.View) {
	p.line(bold.of(Count(stats.Total-stats.Closed, "unfinished issue")), dim.f(", %d blocked, %d closed", stats.Blocked, stats.Closed))
	list := func(name, command string, total int, views []crumb.View, draw func([]crumb.View)) {
		if total == 0 {
			return
		}
		p.heading(fmt.Sprintf("%s (%d)", name, total))
		draw(views)
		if total > len(views) {
			p.line(dim.f("… and %d more: cr %s", total-len(views), command))
		}
	}
	list("Stuck", "stuck", stats.Stuck, stuck, p.stuckIssues)
	list("In progress", "list -s in_progress", stats.InProgress, started, p.Issues)
	list("Ready", "ready", stats.Ready, ready, p.Issues)
	p.line()
	if stats.Total == 0 {
		p.line(dim.of(`File the first issue with: cr create "A title"`))
	} else {
		p.line(dim.of("What has happened: cr report"))
	}
	p.line(dim.of("All commands: cr --help"))
}
