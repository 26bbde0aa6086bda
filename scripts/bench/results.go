package main

import (
	"cmp"
	"fmt"
	"os"
	"slices"
	"strings"
	"text/tabwriter"
)

// goal names an entry of goals.
type goal string

const (
	noGoal           goal = ""
	smallGoal        goal = "small"
	socketGoal       goal = "socket"
	largeGoal        goal = "large"
	surveyGoal       goal = "survey"
	directGoal       goal = "direct"
	cachedSmallGoal  goal = "cached"
	cachedWiderGoal  goal = "cached list"
	cachedWriteGoal  goal = "cached write"
	cachedMemoryGoal goal = "cached memory"
	buildGoal        goal = "cache build"
	peerCachedGoal   goal = "bd cached"
	peerGoal         goal = "bd"
	peerShowGoal     goal = "bd show"
	peerListGoal     goal = "bd list"
	appendGoal       goal = "append"
	notifyGoal       goal = "notify"
	memoryGoal       goal = "memory"
	peakGoal         goal = "peak"
	rewriteGoal      goal = "rewrites"
	filtersGoal      goal = "filters"
	stallGoal        goal = "stall"
	flatGoal         goal = "flat"
	idleGoal         goal = "idle"
	growthGoal       goal = "growth"
	importGoal       goal = "import"
	syncGoal         goal = "sync"
	taskGoal         goal = "task"
	checksGoal       goal = "checks"
	planGoal         goal = "plan"
	pickUpGoal       goal = "pick-up"
	boardGoal        goal = "board"
)

// target is what a goal asks: a ratio to the baseline of at most limit, or a speed-up of at least limit.
type target struct {
	goal   goal
	text   string
	limit  float64
	faster bool
}

func targets() []target {
	return []target{
		{smallGoal, "Daemon: a small answer or a write, against an empty program or one that appends and syncs", 2.5, false},
		{surveyGoal, "Daemon: `report --since 1w` and `ready --sort impact --limit 10`, against an empty program", 20, false},
		{largeGoal, "Daemon: a large answer, against direct", 1, false},
		{socketGoal, "Socket: `show` and `phase.last_verdict`, against a bare echo", 5, false},
		{cachedSmallGoal, "Direct: `show`, `phase last-verdict`, `next ID`, `ready --limit 10` and `stats`, against an empty program", 3, false},
		{cachedWiderGoal, "Direct: `ready --epic`, `prime`, `stuck` and `log --since 1h`, against the same", 4, false},
		{cachedWriteGoal, "Direct: `create`, `claim`, `phase complete`, `comment add` and `close`, against a program that appends and syncs", 3.5, false},
		{cachedMemoryGoal, "Direct: the memory of those reads, against 30 MB", 1, false},
		{buildGoal, "Direct: building the cache, against loading the logs", 3, false},
		{directGoal, "Direct: other reads, and daemon start, against a program that reads the logs", 3, false},
		{peerGoal, "Beside `bd`: every command that no row below names", 10, true},
		{peerCachedGoal, "Beside `bd`: the direct commands named above, at 10,000 issues", 100, true},
		{peerShowGoal, "Beside `bd`: `show` and writes through the daemon, at 10,000", 50, true},
		{peerListGoal, "Beside `bd`: `ready` and `list --all` through the daemon, at 10,000", 30, true},
		{growthGoal, "Time and memory for ten times the issues", 12, false},
		{appendGoal, "One appended event at 100,000 issues, against the same at 100", 2, false},
		{notifyGoal, "From an outside append to its notification, against `show` on the socket", 20, false},
		{stallGoal, "The slowest write and read beside a slow query, against that query", 0.25, false},
		{filtersGoal, "The CPU time of a write while 100 filters are awaited, against one", 2, false},
		{idleGoal, "An idle daemon's CPU time, against the time that passed", 0.005, false},
		{memoryGoal, "Daemon memory at rest, against twice the logs plus 20 MB", 1, false},
		{peakGoal, "Daemon memory while it sends a whole project, against the logs", 3, false},
		{flatGoal, "Daemon memory after a million requests, against before", 1.1, false},
		{rewriteGoal, "Daemon memory after 40 rewrites of `.beads`, against before", 1.5, false},
		{importGoal, "`import-beads`, against `cat`", 100, false},
		{syncGoal, "`sync` of one change, against `git fetch` plus `git push`", 2, false},
		{taskGoal, "`cr run`: one more task, against the bare git commands for it", 3, false},
		{checksGoal, "`cr run`: 16 tasks with 8 workers and a one-second check, against one second", 8, false},
		{planGoal, "`cr run`: a wide plan with agents that sleep, against the ideal schedule", 1.15, false},
		{pickUpGoal, "`cr run`: from new work to an idle worker's agent, against 100 ms", 1, false},
		{boardGoal, "[The board](board.md#speed), against the time that each figure is allowed", 1, false},
	}
}

func (g goal) target() target {
	all := targets()
	return all[slices.IndexFunc(all, func(t target) bool { return t.goal == g })]
}

func (t target) String() string {
	if t.faster {
		return "≥ " + times(t.limit) + " faster"
	}
	return "≤ " + times(t.limit)
}

// row is one figure beside its baseline.
type row struct {
	Section, Project, What, Via string
	Goal                        goal
	// Value and Base are in seconds, unless they are Bytes.
	Value, Base float64
	Bytes       bool
	Baseline    string
}

// row compares the medians of the given names.
func (m medians) row(g goal, project, what, via, value, base string) row {
	return row{Goal: g, Project: project, What: what, Via: via, Value: m[value], Baseline: base, Base: m[base]}
}

func (r row) isSpeedUp() bool { return r.Goal != noGoal && r.Goal.target().faster }

// strain is above 1 for a row that misses its goal.
func (r row) strain() float64 {
	if r.isSpeedUp() {
		return r.Value / r.Base * r.Goal.target().limit
	}
	return r.Value / r.Base / r.Goal.target().limit
}

func (r row) ratio() string {
	if r.isSpeedUp() {
		return times(r.Base/r.Value) + " faster"
	}
	return times(r.Value / r.Base)
}

func (r row) missed() bool { return r.Goal != noGoal && r.strain() > 1 }

func (r row) verdict() string {
	switch {
	case r.Goal == noGoal:
		return ""
	case r.missed():
		return "MISSED"
	}
	return "met"
}

func (r row) wanted() string {
	if r.Goal == noGoal {
		return ""
	}
	return r.Goal.target().String()
}

func (r row) amount(v float64) string {
	switch {
	case r.Bytes:
		return figure(v/1e6) + " MB"
	case v < 1e-3:
		return figure(v*1e6) + " µs"
	case v < 1:
		return figure(v*1e3) + " ms"
	}
	return figure(v) + " s"
}

// figure has three significant digits, or all those of a large number.
func figure(v float64) string {
	if v >= 99.95 {
		return thousands(int(v + 0.5))
	}
	return fmt.Sprintf("%.3g", v)
}

func times(v float64) string { return figure(v) + "×" }

// results are all that a run found.
type results struct {
	Machine         string
	Rows            []row
	Notes, Failures []string
}

func (b *bench) add(rows ...row) {
	for _, r := range rows {
		r.Section = b.section
		b.Rows = append(b.Rows, r)
		line := fmt.Sprintf("%-17s %-26s %-7s %9s  %-16s %9s  %13s  %-13s %s",
			r.Project, r.What, r.Via, r.amount(r.Value), r.Baseline, r.amount(r.Base), r.ratio(), r.wanted(), r.verdict())
		fmt.Println(strings.TrimSpace(line))
	}
}

func (r *results) where(keep func(row) bool) []row {
	return slices.DeleteFunc(slices.Clone(r.Rows), func(row row) bool { return !keep(row) })
}

// standing is how the rows of one goal did, from the best to the worst.
type standing struct {
	target
	rows []row
	met  int
}

func (s standing) median() row { return s.rows[len(s.rows)/2] }
func (s standing) worst() row  { return s.rows[len(s.rows)-1] }

func (r *results) standings() (all []standing) {
	for _, t := range targets() {
		s := standing{target: t, rows: r.where(func(row row) bool { return row.Goal == t.goal })}
		slices.SortFunc(s.rows, func(a, b row) int { return cmp.Compare(a.strain(), b.strain()) })
		for _, row := range s.rows {
			count(&s.met, !row.missed())
		}
		if len(s.rows) > 0 {
			all = append(all, s)
		}
	}
	return all
}

// goalTable has a line of cells for each goal that was measured, under a line of headings.
func (r *results) goalTable(name func(target) string) [][]string {
	table := [][]string{{"What", "Goal", "Median", "Worst", "Worst case", "Rows met"}}
	for _, s := range r.standings() {
		w := s.worst()
		table = append(table, []string{name(s.target), s.String(), s.median().marked(s.median().ratio()), w.marked(w.ratio()),
			fmt.Sprintf("%s, %s: %s", w.What, w.Project, w.amount(w.Value)), fmt.Sprintf("%d of %d", s.met, len(s.rows))})
	}
	return table
}

func (r *results) printGoals() {
	text := "\n== goals\n"
	for _, cells := range r.goalTable(func(t target) string { return string(t.goal) }) {
		text += strings.Join(cells, "\t") + "\n"
	}
	w := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
	_, _ = w.Write([]byte(text)) // there is nowhere else to say that output failed
	_ = w.Flush()
}
