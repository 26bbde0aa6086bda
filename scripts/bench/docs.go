package main

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
)

func (b *bench) describeMachine() string {
	ask := func(args ...string) string {
		out, _, _ := b.run(b.dir, args...) // what cannot be had is left out
		return strings.TrimSpace(string(out))
	}
	parts := []string{fmt.Sprintf("%d cores of %s", runtime.NumCPU(), cmp.Or(procValue("/proc/cpuinfo", "model name"), runtime.GOARCH))}
	if memory := procBytes("/proc/meminfo", "MemTotal"); memory > 0 {
		parts = append(parts, fmt.Sprintf("%.0f GiB of memory", memory/(1<<30)))
	}
	parts = append(parts, ask("uname", "-sr"), ask("findmnt", "--noheadings", "--output", "FSTYPE", "--target", b.dir),
		runtime.Version(), ask("git", "--version"), ask(b.cr(), "--version"))
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), "; ")
}

// writeDocs replaces what stands between each pair of markers in the page, and draws the chart.
func (r *results) writeDocs(dir string) error {
	path := filepath.Join(dir, "performance.md")
	data, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	page, tables := string(data), r.tables()
	// The runner's table and the board's stand alone, so that each can be measured alone.
	alone := false
	for _, name := range []string{"run", "board"} {
		if !alone && !slices.ContainsFunc(r.Rows, func(row row) bool { return row.Section != name }) {
			tables, alone = map[string]string{name: tables[name]}, true
		}
	}
	for name, text := range tables {
		begin, end := "<!-- begin "+name+" -->\n", "<!-- end "+name+" -->"
		before, rest, _ := strings.Cut(page, begin)
		_, after, found := strings.Cut(rest, end)
		if !found {
			return fmt.Errorf("%s lacks the lines %q and %q", path, strings.TrimSpace(begin), end)
		}
		page = before + begin + text + end + after
	}
	if err := os.WriteFile(path, []byte(page), 0o666); err != nil || alone {
		return err
	}
	return os.WriteFile(filepath.Join(dir, "performance.svg"), []byte(r.chart()), 0o666)
}

func (r *results) tables() map[string]string {
	in := func(sections ...string) []row {
		return r.where(func(row row) bool { return slices.Contains(sections, row.Section) })
	}
	// The page shows the commands that a loop runs most, and those that return the most.
	main := func(rows []row) []row {
		return slices.DeleteFunc(rows, func(row row) bool {
			return !slices.Contains([]string{"show", "phase last-verdict", "ready --limit 10", "ready", "list --all", "search", "audit",
				"create", "claim", "phase complete", "close", daemonStart, rewrite}, row.What)
		})
	}
	amount := func(row row) string { return row.amount(row.Value) }
	byProject := func(row row) string { return row.Project }
	byBoth := func(row row) string { return row.Via + ", " + row.Project }
	each := func(size string, rows []row) string {
		table := [][]string{{"What", size, "Figure", "Baseline", "Ratio", "Goal"}}
		for _, row := range rows {
			table = append(table, []string{row.What + ", " + row.Via, row.Project, amount(row), row.Baseline + ": " + row.amount(row.Base), row.marked(row.ratio()), row.wanted()})
		}
		return markdown(table)
	}
	notes := append([]string{"Measured on " + r.Machine + "."}, r.Notes...)
	if len(r.Failures) > 0 {
		notes = append(notes, fmt.Sprintf("**%d measurements failed, and their rows are missing.**", len(r.Failures)))
	}
	return map[string]string{
		"goals":    markdown(r.goalTable(func(t target) string { return t.text })) + "\n" + strings.Join(notes, "\n") + "\n",
		"commands": pivot(main(in("commands")), byBoth, amount),
		"shapes":   pivot(main(slices.DeleteFunc(in("shapes"), func(row row) bool { return row.Via != viaDaemon })), byProject, amount),
		"peer":     pivot(main(in("peer")), byBoth, func(row row) string { return times(row.Base/row.Value) + " (" + row.amount(row.Base) + ")" }),
		"other":    each("Issues", in("append", "notify", "load", "memory", "growth", "import", "sync")),
		"run":      each("Repository", in("run")) + "\n" + notes[0] + "\n",
		"board":    boardTable(in("board")) + "\n" + notes[0] + "\n",
	}
}

// marked sets the text of a row that missed its goal in bold.
func (r row) marked(text string) string {
	if r.missed() {
		return "**" + text + "**"
	}
	return text
}

// pivot makes a table with a line for each command, and the columns that the rows name.
func pivot(rows []row, column, cell func(row) string) string {
	slices.SortStableFunc(rows, func(a, b row) int { return slices.Index(vias(), a.Via) - slices.Index(vias(), b.Via) })
	heads := []string{"Command"}
	for _, r := range rows {
		if !slices.Contains(heads, column(r)) {
			heads = append(heads, column(r))
		}
	}
	table := [][]string{heads}
	for _, name := range commandNames() {
		cells := make([]string, len(heads))
		for _, r := range rows {
			if r.What == name {
				cells[0], cells[slices.Index(heads, column(r))] = "`"+name+"`", r.marked(cell(r))
			}
		}
		if cells[0] != "" {
			table = append(table, cells)
		}
	}
	return markdown(table)
}

func markdown(table [][]string) (text string) {
	if len(table) == 1 {
		return "Not measured.\n"
	}
	for i, cells := range table {
		text += "| " + strings.Join(cells, " | ") + " |\n"
		if i == 0 {
			text += strings.Repeat("|---", len(cells)) + "|\n"
		}
	}
	return text
}
